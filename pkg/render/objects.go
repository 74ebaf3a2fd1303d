package render

import (
	"slices"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
)

// ObjectsIn returns the objects of the named one among the ManagedResources, or none.
func ObjectsIn(resources []ManagedResource, name string) []component.Object {
	if i := slices.IndexFunc(resources, func(r ManagedResource) bool { return r.Name == name }); i >= 0 {
		return resources[i].Objects
	}
	return nil
}
