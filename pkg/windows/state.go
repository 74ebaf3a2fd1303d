// Package windows decides how a shoot gets from the Windows variant that it has to the one that it should have. It has no client.
package windows

import (
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// State is what the Windows ManagedResource holds. docs/development/design.md has the diagram.
type State string

const (
	// Off is a shoot without the ManagedResource, or whose ManagedResource holds only leftovers.
	Off State = "Off"
	// HostProcess is a shoot with the DaemonSet of hostProcess pods.
	HostProcess State = "HostProcess"
	// Service is a shoot whose record tells the agents to run the Windows service.
	Service State = "Service"
	// RetiringService is a shoot whose ManagedResource holds the record that tells the agents to remove the service.
	// gardener-resource-manager has not applied it yet.
	RetiringService State = "RetiringService"
	// ServiceRetired is a shoot in which that record is applied, so the ManagedResource can drop it.
	ServiceRetired State = "ServiceRetired"
	// Terminating is a shoot whose ManagedResource is being deleted. Nothing can be written until that is gone.
	Terminating State = "Terminating"
)

// The State is stored in these annotations of the ManagedResource, so that it changes in one write with the content.
const (
	annotationMode     = shootv1alpha1.GroupName + "/windows-mode"
	annotationRetiring = shootv1alpha1.GroupName + "/retiring-service"
)

// StateOf reads the State from the ManagedResources of a shoot.
func StateOf(stored managedresource.Stored) State {
	resource := stored.Resources[render.ShootWindows]
	if resource == nil {
		return Off
	}
	retiring := resource.Annotations[annotationRetiring] == "true"
	switch {
	case stored.Terminating(render.ShootWindows):
		return Terminating
	case retiring && managedresource.Applied(resource):
		return ServiceRetired
	case retiring:
		return RetiringService
	default:
		return stateIn(DeployedMode(stored))
	}
}

// DeployedMode returns the mode whose objects the ManagedResource holds, or "". In a change from Service to HostProcess it
// already returns HostProcess while the service is being retired.
func DeployedMode(stored managedresource.Stored) shootv1alpha1.WindowsMode {
	if resource := stored.Live(render.ShootWindows); resource != nil {
		return shootv1alpha1.WindowsMode(resource.Annotations[annotationMode])
	}
	return ""
}

// LeavesService reports whether the shoot is in the middle of turning Service mode off.
func (s State) LeavesService() bool {
	return s == RetiringService || s == ServiceRetired
}

// Next returns the next State on the way to the wanted mode. An empty mode turns Windows off.
//
// Agents remove the service only when their record says that it is off. That record must therefore reach the shoot before the
// ManagedResource drops it.
func (s State) Next(wanted shootv1alpha1.WindowsMode) State {
	switch {
	case s == Terminating:
		return Terminating
	case wanted != shootv1alpha1.WindowsModeService && (s == Service || s == RetiringService):
		return RetiringService
	default:
		return stateIn(wanted)
	}
}

func stateIn(mode shootv1alpha1.WindowsMode) State {
	switch mode {
	case shootv1alpha1.WindowsModeHostProcess:
		return HostProcess
	case shootv1alpha1.WindowsModeService:
		return Service
	default:
		return Off
	}
}
