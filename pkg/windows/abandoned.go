package windows

import (
	"errors"
	"slices"
	"strings"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	"github.com/gardener/gardener/pkg/utils"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// A migration leaves the Windows objects in the shoot, and the new seed's gardener-resource-manager deletes only what it has
// applied itself. A variant that is no longer wanted is then abandoned. To delete it, the ManagedResource first adopts its
// objects and then drops them.

// ErrNoAccess says that the control plane namespace lacks the Secret with Gardener's access to the shoot. That happens in a new
// shoot, but also early in a restore.
var ErrNoAccess = errors.New("gardenlet has not written its kubeconfig for the shoot yet")

// Origins holds gardener-resource-manager's origin annotation for each of the Marks that exists in a shoot.
type Origins map[managedresource.ID]string

var hostProcessMark = systemID("apps", "DaemonSet", cnm.HostProcessName)

// Marks are the objects by which each variant is recognised in a shoot.
var Marks = map[managedresource.ID]shootv1alpha1.WindowsMode{
	hostProcessMark: shootv1alpha1.WindowsModeHostProcess,
	systemID("", "ServiceAccount", agentapi.ServiceAccount): shootv1alpha1.WindowsModeService,
	systemID("", "Secret", agentapi.TokenSecret):            shootv1alpha1.WindowsModeService,
}

func systemID(group, kind, name string) managedresource.ID {
	return managedresource.ID{Group: group, Kind: kind, Namespace: metav1.NamespaceSystem, Name: name}
}

func isOurs(origin string) bool {
	return strings.HasSuffix(origin, "/"+render.ShootWindows)
}

// annotationAdopting is "true" while the ManagedResource holds an abandoned variant. The pending task in the status is not
// enough: the status is written later, and is that of another resource after a change between add-on and owner mode.
const annotationAdopting = shootv1alpha1.GroupName + "/adopting"

// Adopting reports whether the ManagedResource holds an abandoned variant. It must not drop those objects before
// gardener-resource-manager has applied them.
func Adopting(stored managedresource.Stored) bool {
	resource := stored.Live(render.ShootWindows)
	return resource != nil && resource.Annotations[annotationAdopting] == "true"
}

// FindAbandoned returns the variants in the shoot that no ManagedResource manages. The search is over only once the shoot has
// answered, and has none.
func FindAbandoned(shoot Shoot) (modes []shootv1alpha1.WindowsMode, over bool) {
	origins, err := shoot.Origins()
	if err != nil {
		return nil, false
	}
	for mark, origin := range origins {
		deployed := isOurs(origin) || mark.Kind == "Secret" // The token requestor sets no origin on its Secret.
		if deployed && managedresource.Position(shoot.Stored.Resources[render.ShootWindows], mark) < 0 {
			modes = append(modes, Marks[mark])
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(modes))), len(modes) == 0
}

func tokenSecret() component.Object {
	return &corev1.Secret{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: agentapi.TokenSecret},
	}
}

// adoptable returns the leftovers that are not among the wanted objects. It annotates them so that gardener-resource-manager does
// not change their content.
func adoptable(leftovers, wanted []component.Object) (adopted []component.Object) {
	taken := managedresource.NewIndex(wanted)
	for _, object := range leftovers {
		id := managedresource.IDOf(object)
		if taken[id] != nil {
			continue
		}
		object = object.DeepCopyObject().(component.Object)
		object.SetAnnotations(utils.MergeStringMaps(object.GetAnnotations(), map[string]string{resourcesv1alpha1.Ignore: "true"}))
		adopted, taken[id] = append(adopted, object), object
	}
	return adopted
}
