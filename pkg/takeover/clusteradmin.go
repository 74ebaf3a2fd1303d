package takeover

import (
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// ClusterAdmin is the progress in removing provider-azure's binding that makes the cloud-controller-manager cluster-admin. The
// binding is annotated with keep-object, so just dropping it from the ManagedResource would leave it in the shoot.
type ClusterAdmin string

const (
	// ClusterAdminBound means that the shoot may still have the binding.
	ClusterAdminBound ClusterAdmin = ""
	// ClusterAdminEmptied means that the ManagedResource holds the binding without subjects and without keep-object, until
	// gardener-resource-manager has applied that.
	ClusterAdminEmptied ClusterAdmin = "Emptied"
	// ClusterAdminRemoved means that the ManagedResource has dropped the binding, so gardener-resource-manager deletes it.
	ClusterAdminRemoved ClusterAdmin = "Removed"
)

// AnnotationClusterAdmin holds the ClusterAdmin on the shoot's ManagedResource, so that it changes in one write with the content.
const AnnotationClusterAdmin = shootv1alpha1.GroupName + "/cluster-admin-binding"

// ClusterAdminOf returns the present state. After a hand-back the binding is there again, whatever the annotation says.
func ClusterAdminOf(stored managedresource.Stored) ClusterAdmin {
	if own := stored.Own(render.Shoot); own != nil {
		return ClusterAdmin(own.Annotations[AnnotationClusterAdmin])
	}
	return ClusterAdminBound
}

// NextClusterAdmin returns the state that the next write of the shoot's ManagedResource should have.
// A shoot that is new has never had the binding.
func NextClusterAdmin(stored managedresource.Stored, isNew bool) ClusterAdmin {
	resource := stored.Resources[render.Shoot]
	switch present := ClusterAdminOf(stored); {
	case isNew, present == ClusterAdminRemoved:
		return ClusterAdminRemoved
	case present == ClusterAdminEmptied && managedresource.Applied(resource) && !managedresource.Ignored(resource):
		return ClusterAdminRemoved
	default:
		return ClusterAdminEmptied
	}
}

// EmptiedClusterAdminBinding returns the binding for the state ClusterAdminEmptied. It keeps its role, which is immutable.
func EmptiedClusterAdminBinding() component.Object {
	return &rbacv1.ClusterRoleBinding{
		TypeMeta:   metav1.TypeMeta{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: "ClusterRoleBinding"},
		ObjectMeta: metav1.ObjectMeta{Name: providerazure.ClusterAdminBinding, Annotations: map[string]string{resourcesv1alpha1.KeepObject: "false"}},
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: "cluster-admin"},
	}
}
