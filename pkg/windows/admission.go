package windows

import (
	"slices"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnmservice"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/workload"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// In earlier releases, a shoot without a list of nodes let every kubelet read the agents' token. The extension admits the hosts
// of such a shoot once, and only then ends that access. Until then gardener-resource-manager is told to ignore the RoleBinding.
// It therefore stays as it is, even on a new seed that does not know its old subjects.

// protectOldAccess takes the objects of Service mode without a list of nodes. While hosts may still depend on the access for all
// kubelets, it marks the RoleBinding as ignored. If again is set, the caller should follow up soon.
func protectOldAccess(shoot Shoot, objects []component.Object) (protected []component.Object, again bool) {
	if stored := shoot.Stored.Objects(render.ShootWindows); listedHosts(stored) != nil && !keepsOldAccess(stored) {
		return objects, false
	}
	if life := shoot.Lifecycle; life.Hibernation != lifecycle.Hibernated && !life.LeavesSeed() {
		switch hosts, err := askForHosts(shoot); {
		case err != nil:
			again = true
		case !hosts.OpenToAll, canAdmit(life) && len(hosts.toAdmit()) == 0:
			return objects, false
		default:
			again = canAdmit(life)
		}
	}

	binding := listedHosts(objects)
	protected = slices.Clone(objects)
	protected[slices.Index(objects, component.Object(binding))] = workload.Annotate(binding.DeepCopy(), resourcesv1alpha1.Ignore, "true")
	return protected, again
}

// canAdmit reports whether the shoot's hosts can be admitted now. A shoot that is waking up must wait for its next reconcile,
// because its hosts have no Nodes until their kubelets restart.
func canAdmit(life lifecycle.Lifecycle) bool {
	return !life.LeavesSeed() && (life.Hibernation == lifecycle.Awake || life.Hibernation == lifecycle.Hibernating)
}

func keepsOldAccess(objects []component.Object) bool {
	binding := listedHosts(objects)
	return binding != nil && (cnmservice.OpenToAll(binding) || binding.Annotations[resourcesv1alpha1.Ignore] == "true")
}

func listedHosts(objects []component.Object) *rbacv1.RoleBinding {
	for _, object := range objects {
		if binding, ok := object.(*rbacv1.RoleBinding); ok && binding.Name == cnmservice.ListedHosts {
			return binding
		}
	}
	return nil
}

// toAdmit names the hosts that must be admitted before the access for all kubelets ends.
func (h Hosts) toAdmit() []string {
	if !h.OpenToAll {
		return nil
	}
	return without(h.joinedByHand(func(node *corev1.Node) bool { return node.Annotations[agentapi.ReportAnnotation] != "" }), h.Admitted)
}

// admissions returns the RoleBinding of the admitted hosts, for use as a leftover. Deleting it ends all admissions.
func admissions() component.Object {
	binding := cnmservice.Admissions()
	binding.SetGroupVersionKind(rbacv1.SchemeGroupVersion.WithKind("RoleBinding"))
	return binding
}
