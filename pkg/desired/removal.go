package desired

import (
	"slices"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/csi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// deleteControlPlane keeps the credentials fresh until the shoot's objects are gone. The cloud-controller-manager still
// has load balancers to remove, and the old credentials may have expired.
func deleteControlPlane(state State) (result, error) {
	removed := removeControlPlane(state)
	if removed.wait == "" {
		return removed, nil
	}
	kept, err := keepLastGood(state)
	return combine(kept, removed), err
}

// removeControlPlane needs no plan, so no bad input can block it. It goes from what depends on a controller to that
// controller: snapshots need the CSI drivers to release them, and the egress Services need the cloud-controller-manager.
//
// A migration leaves the shoot's objects in place, and the certificates for gardenlet to carry over.
func removeControlPlane(state State) result {
	migrating := state.Lifecycle.Operation == lifecycle.Migrate

	storage := removeFromShoot(state, Removal{render.StorageClasses, migrating}, Removal{render.ShootCRDs, migrating})
	if storage.wait != "" {
		return storage
	}
	rest := combine(
		removeWindows(state),
		// The webhooks point at this seed, so they go even when the shoot moves.
		removeFromShoot(state, Removal{Name: providerazure.ShootWebhooks}, Removal{render.Shoot, migrating}),
	)
	if rest.wait != "" {
		return combine(storage, rest)
	}

	seed := remove(state, Removal{Name: render.Seed}, Removal{Name: render.SeedConfiguration})
	seed.Revoke = slices.Concat([]string{ccm.Name, providerazure.RemedyController}, csi.Accounts())
	seed.Purge = true
	if !migrating {
		seed.Certificates = DeleteAllCertificates
	}
	return combine(storage, rest, seed)
}

func remove(state State, removals ...Removal) (removed result) {
	for _, removal := range removals {
		if state.Live(removal.Name) != nil {
			removed.Remove = append(removed.Remove, removal)
		}
	}
	return removed
}

// removeFromShoot also waits for the shoot's resource manager to let go of the ManagedResources.
func removeFromShoot(state State, removals ...Removal) result {
	removed := remove(state, removals...)
	for _, removal := range removals {
		removed = combine(removed, awaitRemoval(state, removal.Name))
	}
	return removed
}

// awaitRemoval does not wait for the resource manager of a hibernated shoot, and a deletion by force waits for nothing.
func awaitRemoval(state State, name string) result {
	resource := state.Resources[name]
	if resource == nil || len(resource.Finalizers) == 0 ||
		state.Lifecycle.Hibernation == lifecycle.Hibernated || state.Lifecycle.Operation == lifecycle.ForceDelete {
		return result{}
	}
	return waitFor("ManagedResource " + name + " to be deleted")
}
