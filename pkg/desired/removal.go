package desired

import (
	"slices"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/csi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// removeControlPlane needs no plan, so no bad input can block it. It goes from what depends on a controller to that
// controller: snapshots need the CSI drivers to release them, and the egress Services need the cloud-controller-manager.
//
// A migration leaves the shoot's objects in place, and the certificates for gardenlet to carry over.
func (d *decision) removeControlPlane() {
	keep := d.Operation == Migrate

	d.remove(Removal{render.StorageClasses, keep}, Removal{render.ShootCRDs, keep})
	if d.awaitRemoval(render.StorageClasses, render.ShootCRDs) {
		return
	}
	d.removeWindows()
	// The webhooks point at this seed, so they go even when the shoot moves.
	d.remove(Removal{Name: providerazure.ShootWebhooks}, Removal{render.Shoot, keep})
	if d.awaitRemoval(render.Shoot, render.ShootWindows, providerazure.ShootWebhooks) {
		return
	}

	d.out.Write = nil // the last good objects are needed no longer
	d.remove(Removal{Name: render.Seed}, Removal{Name: render.SeedConfiguration})
	d.out.Revoke = slices.Concat(d.out.Revoke, []string{ccm.Name, providerazure.RemedyController}, csi.Accounts())
	d.out.Purge = true
	if !keep {
		d.out.Certificates = DeleteAllCertificates
	}
}

func (d *decision) remove(removals ...Removal) {
	for _, removal := range removals {
		if d.live(removal.Name) != nil {
			d.out.Remove = append(d.out.Remove, removal)
		}
	}
}

// awaitRemoval reports whether the operation must wait for the shoot's resource manager to let go of a ManagedResource.
// Nothing waits for a sleeping one, and a deletion by force waits for nothing.
func (d *decision) awaitRemoval(names ...string) bool {
	if d.Asleep() || d.Operation == ForceDelete {
		return false
	}
	for _, name := range names {
		if resource := d.Resources[name]; resource != nil && len(resource.Finalizers) > 0 {
			d.wait("ManagedResource " + name + " to be deleted")
			return true
		}
	}
	return false
}
