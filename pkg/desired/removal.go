package desired

import (
	"slices"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/csi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// deleteControlPlane removes the control plane, and keeps updating the credentials until the shoot's objects are deleted. The
// cloud-controller-manager must still delete load balancers, and the old credentials may have expired.
func deleteControlPlane(state State) (result, error) {
	removed := removeControlPlane(state)
	if removed.wait == "" {
		return removed, nil
	}
	kept, err := keepLastGood(state)
	return combine(kept, removed), err
}

// removeControlPlane needs no plan, so invalid input cannot block it. It removes objects before the controllers that they depend
// on: the CSI drivers must release the snapshots, and the cloud-controller-manager the egress Services.
//
// A migration keeps the objects in the shoot. It also keeps the certificates, which gardenlet copies to the new seed.
func removeControlPlane(state State) result {
	migrating := state.Lifecycle.Operation == lifecycle.Migrate

	storage := removeFromShoot(state, Removal{render.StorageClasses, migrating}, Removal{render.ShootCRDs, migrating})
	if storage.wait != "" {
		return storage
	}
	rest := combine(
		removeWindows(state),
		// The webhooks point at this seed, so they are deleted in a migration too.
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

// removeFromShoot deletes ManagedResources, and waits until the shoot's gardener-resource-manager has finalized them.
func removeFromShoot(state State, removals ...Removal) result {
	removed := remove(state, removals...)
	for _, removal := range removals {
		removed = combine(removed, awaitRemoval(state, removal.Name))
	}
	return removed
}

// awaitRemoval waits until a ManagedResource is deleted. It does not wait in a hibernated shoot, whose gardener-resource-manager
// is stopped, or in a forced deletion.
func awaitRemoval(state State, name string) result {
	resource := state.Resources[name]
	if resource == nil || len(resource.Finalizers) == 0 ||
		state.Lifecycle.Hibernation == lifecycle.Hibernated || state.Lifecycle.Operation == lifecycle.ForceDelete {
		return result{}
	}
	return waitFor("ManagedResource " + name + " to be deleted")
}
