// Package windows maintains the ManagedResource with a shoot's Windows variant. It has a single caller:
// the ControlPlane controller where that is enabled, otherwise the Extension controller.
package windows

import (
	"context"
	"slices"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnmservice"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/controller/internal/seed"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// Annotations on the ManagedResource, which say what it holds.
const (
	annotationMode = shootv1alpha1.GroupName + "/windows-mode"
	// annotationRetiring is "true" while it holds the record that turns the Windows service off.
	annotationRetiring = shootv1alpha1.GroupName + "/retiring-service"
)

// Apply makes the shoot run the wanted variant, or none if that is nil.
//
// Leaving Service mode takes two steps, because agents remove the service only when they read that it is off:
// first that record is applied, then the ManagedResource lets go of it. In between, Apply reports retiring,
// and should be called again.
func Apply(ctx context.Context, namespace *seed.Namespace, wanted *plan.Windows) (retiring bool, err error) {
	resource := render.ManagedResource{Name: render.ShootWindows}
	annotations := map[string]string{annotationMode: "", annotationRetiring: "false"}
	if wanted != nil {
		resource = render.Windows(wanted)
		annotations[annotationMode] = string(wanted.Mode)
	}

	if wanted != nil && wanted.Mode == shootv1alpha1.WindowsModeService {
		if err := namespace.Write(ctx, resource, annotations); err != nil {
			return false, err
		}
		return false, namespace.Grant(ctx, seed.Access{
			Account:      cnmservice.AgentAccount,
			TargetSecret: cnmservice.TokenSecret,
			Lifetime:     cnmservice.TokenLifetime,
		})
	}

	// This comes first, or the token requestor would bring back the token Secret that the next write deletes.
	if err := namespace.Revoke(ctx, cnmservice.AgentAccount); err != nil {
		return false, err
	}
	existing := namespace.Labelled(render.ShootWindows)
	retiring = existing != nil && existing.DeletionTimestamp == nil &&
		(deployedMode(namespace) == shootv1alpha1.WindowsModeService || (existing.Annotations[annotationRetiring] == "true" && !seed.Applied(existing)))

	switch {
	case retiring:
		resource.Objects = slices.Concat(resource.Objects, render.WindowsServiceOff().Objects)
		annotations[annotationRetiring] = "true"
		return true, namespace.Write(ctx, resource, annotations)
	case wanted != nil:
		return false, namespace.Write(ctx, resource, annotations)
	case existing != nil:
		return false, Remove(ctx, namespace, seed.Removal{})
	default:
		return false, nil
	}
}

// Remove deletes the Windows variant without telling the agents, as befits a shoot that is leaving the seed.
func Remove(ctx context.Context, namespace *seed.Namespace, how seed.Removal) error {
	if err := namespace.Revoke(ctx, cnmservice.AgentAccount); err != nil {
		return err
	}
	return namespace.Remove(ctx, how, render.ShootWindows)
}

func deployedMode(namespace *seed.Namespace) shootv1alpha1.WindowsMode {
	if resource := namespace.Labelled(render.ShootWindows); resource != nil {
		return shootv1alpha1.WindowsMode(resource.Annotations[annotationMode])
	}
	return ""
}
