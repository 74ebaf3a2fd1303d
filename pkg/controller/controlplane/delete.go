package controlplane

import (
	"context"
	"slices"

	extensionscontroller "github.com/gardener/gardener/extensions/pkg/controller"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/go-logr/logr"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/csi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/controller/internal/seed"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/controller/internal/windows"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/guard"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// Delete needs no plan, so no bad input can block it.
func (a *actuator) Delete(ctx context.Context, log logr.Logger, cp *extensionsv1alpha1.ControlPlane, cluster *extensionscontroller.Cluster) error {
	o, err := a.read(ctx, log, cp, cluster)
	if err != nil {
		return err
	}
	// The cloud-controller-manager still has load balancers to remove, and the old credentials may have expired.
	if err := o.keepLastGood(ctx); err != nil {
		return err
	}
	return o.delete(ctx, seed.Removal{Wait: !o.asleep})
}

// ForceDelete waits for nothing. gardenlet removes the finalizers that remain.
func (a *actuator) ForceDelete(ctx context.Context, log logr.Logger, cp *extensionsv1alpha1.ControlPlane, cluster *extensionscontroller.Cluster) error {
	o, err := a.read(ctx, log, cp, cluster)
	if err != nil {
		return err
	}
	return o.delete(ctx, seed.Removal{})
}

// Migrate leaves the shoot's objects in place, and the certificates for gardenlet to carry over.
func (a *actuator) Migrate(ctx context.Context, log logr.Logger, cp *extensionsv1alpha1.ControlPlane, cluster *extensionscontroller.Cluster) error {
	o, err := a.read(ctx, log, cp, cluster)
	if err != nil {
		return err
	}
	return o.removeResources(ctx, seed.Removal{KeepObjects: true, Wait: !o.asleep})
}

func (o *operation) delete(ctx context.Context, inShoot seed.Removal) error {
	if err := o.removeResources(ctx, inShoot); err != nil {
		return err
	}
	return o.deleteCertificates(ctx)
}

// removeResources goes from what depends on a controller to that controller: snapshots need the CSI drivers
// to release them, and the egress Services need the cloud-controller-manager.
func (o *operation) removeResources(ctx context.Context, inShoot seed.Removal) error {
	if err := o.namespace.Remove(ctx, inShoot, render.StorageClasses, render.ShootCRDs); err != nil {
		return err
	}
	if err := windows.Remove(ctx, o.namespace, seed.Removal{KeepObjects: inShoot.KeepObjects}); err != nil {
		return err
	}
	// The webhooks point at this seed, so they go even when the shoot moves.
	if err := o.namespace.Remove(ctx, seed.Removal{}, shootWebhooks); err != nil {
		return err
	}
	if err := o.namespace.Remove(ctx, inShoot, render.Shoot, render.ShootWindows, shootWebhooks); err != nil {
		return err
	}
	if err := o.namespace.Remove(ctx, seed.Removal{}, render.Seed, render.SeedConfiguration); err != nil {
		return err
	}
	return o.namespace.RemoveSecrets(ctx, slices.Concat([]string{ccm.Name, guard.RemedyController}, csi.Accounts())...)
}
