package desired

import (
	"slices"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/takeover"
)

// removeClusterAdmin adds the next step against provider-azure's cluster-admin binding to a write of the shoot's ManagedResource.
func removeClusterAdmin(state State, write Write) result {
	next := takeover.NextClusterAdmin(state.Stored, isNew(state))
	write.Annotations = map[string]string{takeover.AnnotationClusterAdmin: string(next)}
	if next == takeover.ClusterAdminRemoved {
		return combine(writing(write), setPending(shootv1alpha1.TaskRemoveClusterAdmin, false))
	}
	write.Leftovers = []component.Object{takeover.EmptiedClusterAdminBinding()}
	return combine(writing(write), setPending(shootv1alpha1.TaskRemoveClusterAdmin, true), followUpIfAwake(state))
}

// isNew reports whether nothing has ever been deployed to the shoot. A restore that was refused has left only a pending task.
func isNew(state State) bool {
	restored := state.Lifecycle.Stage == lifecycle.Restoring || state.isPending(shootv1alpha1.TaskAdoptWindows)
	return state.Resources[render.Shoot] == nil && state.Status.Kubernetes == "" && !restored
}

// followClusterAdmin drops the emptied binding once the shoot has it so, and changes nothing else.
func followClusterAdmin(state State) result {
	if takeover.ClusterAdminOf(state.Stored) != takeover.ClusterAdminEmptied {
		return setPending(shootv1alpha1.TaskRemoveClusterAdmin, false)
	}
	if takeover.NextClusterAdmin(state.Stored, isNew(state)) == takeover.ClusterAdminEmptied {
		return combine(setPending(shootv1alpha1.TaskRemoveClusterAdmin, true), followUpIfAwake(state))
	}

	binding := managedresource.IDOf(takeover.EmptiedClusterAdminBinding())
	objects := slices.DeleteFunc(state.Objects(render.Shoot), func(object component.Object) bool { return managedresource.IDOf(object) == binding })
	if len(objects) == 0 {
		return result{} // the content is not whole, and the next reconcile writes it anew
	}
	return removeClusterAdmin(state, Write{ManagedResource: render.ManagedResource{Name: render.Shoot, Objects: objects}, Amend: true})
}
