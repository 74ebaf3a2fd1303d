package takeover

import (
	"fmt"
	"slices"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// StillMissing returns the objects that were lost in a migration and are in none of the deployed ManagedResources.
func StillMissing(lost []managedresource.ID, deployed []render.ManagedResource) []managedresource.ID {
	missing := slices.Clone(lost)
	for _, resource := range deployed {
		index := managedresource.NewIndex(resource.Objects)
		missing = slices.DeleteFunc(missing, func(id managedresource.ID) bool {
			_, found := index.Find(id)
			return found
		})
	}
	return missing
}

// DescribeMissing returns the warning for a migrated shoot that lacks objects which it had on its previous seed.
func DescribeMissing(missing []managedresource.ID) string {
	// Prefer workloads as examples, because their names show best what is missing.
	named := slices.DeleteFunc(slices.Clone(missing), func(id managedresource.ID) bool { return id.Group != "apps" })
	if len(named) == 0 {
		named = missing
	}
	return fmt.Sprintf("the shoot was moved here although it could not be taken over. This extension does not deploy %d objects that it had, such as %v. "+
		"Those in the seed are gone, and nothing maintains those in the shoot. Hand the seed back to gardener-extension-provider-azure, "+
		"or upgrade the shoot to a version for which this extension deploys them. If they are not needed, remove the ControlPlane's status.state, which lists them all.",
		len(missing), named[:min(len(named), 10)])
}
