package desired

import (
	"slices"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/takeover"
)

// removeClusterAdmin adds the next step against provider-azure's cluster-admin binding to a write of the shoot's ManagedResource.
func removeClusterAdmin(state State, write Write) result {
	next := takeover.NextClusterAdmin(state.Stored, state.Lifecycle)
	write.Annotations = map[string]string{takeover.AnnotationClusterAdmin: string(next)}
	if next == takeover.ClusterAdminRemoved {
		return combine(writing(write), setPending(shootv1alpha1.TaskRemoveClusterAdmin, false))
	}
	write.Leftovers = []component.Object{takeover.EmptiedClusterAdminBinding()}
	return combine(writing(write), setPending(shootv1alpha1.TaskRemoveClusterAdmin, true), followUpIfAwake(state))
}

// followClusterAdmin drops the emptied binding once the shoot has it so, and changes nothing else.
func followClusterAdmin(state State) result {
	if takeover.ClusterAdminOf(state.Stored) != takeover.ClusterAdminEmptied {
		return setPending(shootv1alpha1.TaskRemoveClusterAdmin, false)
	}
	if takeover.NextClusterAdmin(state.Stored, state.Lifecycle) == takeover.ClusterAdminEmptied {
		return combine(setPending(shootv1alpha1.TaskRemoveClusterAdmin, true), followUpIfAwake(state))
	}

	binding := managedresource.IDOf(takeover.EmptiedClusterAdminBinding())
	objects := slices.DeleteFunc(state.Objects(render.Shoot), func(object component.Object) bool { return managedresource.IDOf(object) == binding })
	if len(objects) == 0 {
		return result{} // the content is not whole, and the next reconcile writes it anew
	}
	return removeClusterAdmin(state, Write{ManagedResource: render.ManagedResource{Name: render.Shoot, Objects: objects}, Amend: true})
}
