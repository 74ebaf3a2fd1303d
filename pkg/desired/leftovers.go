package desired

import (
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
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnmservice"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan/placeholder"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// A migration leaves the Windows objects in the shoot, and the new seed's resource manager deletes only what it has
// applied itself. So a variant that is no longer wanted must be adopted before it can be dropped.

var hostProcessMark = systemID("apps", "DaemonSet", cnm.HostProcessName)

// WindowsMarks are the objects by which each variant is recognised in a shoot.
var WindowsMarks = map[managedresource.ID]shootv1alpha1.WindowsMode{
	hostProcessMark: shootv1alpha1.WindowsModeHostProcess,
	systemID("", "ServiceAccount", agentapi.ServiceAccount): shootv1alpha1.WindowsModeService,
	systemID("", "Secret", cnmservice.TokenSecret):          shootv1alpha1.WindowsModeService,
}

func systemID(group, kind, name string) managedresource.ID {
	return managedresource.ID{Group: group, Kind: kind, Namespace: metav1.NamespaceSystem, Name: name}
}

func isOurs(origin string) bool {
	return strings.HasSuffix(origin, "/"+render.ShootWindows)
}

// findLeftovers returns the variants in the shoot that no ManagedResource answers for.
// It ends TaskAdoptWindows once the shoot has said that there are none.
func (d *decision) findLeftovers() []shootv1alpha1.WindowsMode {
	if d.askShoot() != "" {
		return nil
	}
	var modes []shootv1alpha1.WindowsMode
	for mark, origin := range d.InShoot.Origins {
		// The token requestor sets no origin.
		if (isOurs(origin) || mark.Kind == "Secret") && managedresource.Position(d.Resources[render.ShootWindows], mark) < 0 {
			modes = append(modes, WindowsMarks[mark])
		}
	}
	d.setPending(shootv1alpha1.TaskAdoptWindows, len(modes) > 0)
	return slices.Compact(slices.Sorted(slices.Values(modes)))
}

// objectsOf returns what the shoot would get in a Windows mode with no further settings.
func (d *decision) objectsOf(mode shootv1alpha1.WindowsMode) []component.Object {
	shoot := d.Input.Shoot.DeepCopy()
	shoot.Spec.Extensions = placeholder.WindowsEntries(mode)

	_, variant, _ := d.planWindowsFor(d.Operator, shoot)
	if variant == nil {
		return nil
	}
	return render.Windows(variant).Objects
}

func tokenSecret() component.Object {
	return &corev1.Secret{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: cnmservice.TokenSecret},
	}
}

// adoptable returns the leftovers that are not wanted anyway, marked so that the resource manager leaves their content alone.
func adoptable(leftovers, wanted []component.Object) (adopted []component.Object) {
	taken := managedresource.NewIndex(wanted)
	for _, object := range leftovers {
		if id := managedresource.IDOf(object); taken[id] == nil {
			object = object.DeepCopyObject().(component.Object)
			object.SetAnnotations(utils.MergeStringMaps(object.GetAnnotations(), map[string]string{resourcesv1alpha1.Ignore: "true"}))
			adopted, taken[id] = append(adopted, object), object
		}
	}
	return adopted
}
