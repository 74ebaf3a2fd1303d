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

// removeClusterAdmin extends a write of the shoot's ManagedResource by the next step in removing provider-azure's cluster-admin
// binding.
func removeClusterAdmin(state State, write Write) result {
	next := takeover.NextClusterAdmin(state.Stored, isNew(state))
	write.Annotations = map[string]string{takeover.AnnotationClusterAdmin: string(next)}
	if next == takeover.ClusterAdminRemoved {
		return combine(writing(write), setPending(shootv1alpha1.TaskRemoveClusterAdmin, false))
	}
	write.Leftovers = []component.Object{takeover.EmptiedClusterAdminBinding()}
	return combine(writing(write), setPending(shootv1alpha1.TaskRemoveClusterAdmin, true), followUpIfAwake(state))
}

// isNew reports whether nothing has ever been deployed to the shoot. A shoot whose restore was refused looks new too, and only
// its pending task shows that it came from another seed.
func isNew(state State) bool {
	restored := state.Lifecycle.Stage == lifecycle.Restoring || state.isPending(shootv1alpha1.TaskAdoptWindows)
	return state.Resources[render.Shoot] == nil && state.Status.Kubernetes == "" && !restored
}

// followClusterAdmin drops the emptied binding from the ManagedResource once gardener-resource-manager has applied it. It changes
// no other object.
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
		return result{} // The stored content is incomplete. The next reconcile writes it again.
	}
	return removeClusterAdmin(state, Write{ManagedResource: render.ManagedResource{Name: render.Shoot, Objects: objects}, Amend: true})
}
