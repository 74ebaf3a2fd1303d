package desired

import (
	"cmp"
	"slices"
	"strings"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

// deployedImages reads the images in a shoot's ManagedResources, whoever wrote them. It decodes each at most once.
type deployedImages struct {
	stored  managedresource.Stored
	objects map[string][]component.Object
}

func newDeployedImages(stored managedresource.Stored) deployedImages {
	return deployedImages{stored: stored, objects: map[string][]component.Object{}}
}

// all returns the image of a name as each container holds it. They differ if the process ended between two writes.
func (d deployedImages) all(name string) (found []rollout.Image) {
	for _, resource := range resourcesOf(name) {
		if _, decoded := d.objects[resource]; !decoded {
			d.objects[resource] = d.stored.Objects(resource)
		}
		editImages(name, resource, d.objects[resource], func(image *rollout.Image) { found = append(found, *image) })
	}
	return found
}

// latest returns the image that was written last, which is one that the status does not name yet, if there is such a one.
// The status stands in for a ManagedResource that someone has deleted.
func (d deployedImages) latest(name string, recorded shootv1alpha1.Image) rollout.Image {
	latest := rollout.Image{Reference: recorded.Image, Executable: recorded.Executable}
	for _, image := range d.all(name) {
		if latest = image; image.Reference != recorded.Image {
			break
		}
	}
	return latest
}

// resourcesOf names the ManagedResources that hold the image of a name.
func resourcesOf(name string) (resources []string) {
	for _, container := range rollout.Containers[name] {
		resources = append(resources, container.ManagedResource)
	}
	return slices.Compact(resources)
}

// editImages lets edit read or change the image of a name wherever a ManagedResource's objects hold it.
// Nothing else in them changes.
func editImages(name, resource string, objects []component.Object, edit func(*rollout.Image)) {
	for _, object := range objects {
		switch typed := object.(type) {
		case *appsv1.Deployment:
			editContainers(name, rollout.Workload{ManagedResource: resource, Name: typed.Name}, typed.Spec.Template.Spec.Containers, edit)
		case *appsv1.DaemonSet:
			// A leftover is held only to be deleted.
			if typed.Annotations[resourcesv1alpha1.Ignore] == "" {
				editContainers(name, rollout.Workload{ManagedResource: resource, Name: typed.Name}, typed.Spec.Template.Spec.Containers, edit)
			}
		case *corev1.ConfigMap:
			if text, changed := editRecord(name, typed.Data[agentapi.RecordKey], edit); changed {
				typed.Data[agentapi.RecordKey] = text
			}
		}
	}
}

func editContainers(name string, workload rollout.Workload, containers []corev1.Container, edit func(*rollout.Image)) {
	for i := range containers {
		container := &containers[i]
		if !slices.Contains(rollout.Containers[name], rollout.Container{Workload: workload, Container: container.Name}) {
			continue
		}
		image, mountPoint := rollout.Image{Reference: container.Image}, ""
		if name == images.CloudNodeManagerWindows && len(container.Command) > 0 {
			mountPoint, image.Executable, _ = strings.Cut(container.Command[0], `\`)
			image.Executable = strings.ReplaceAll(image.Executable, `\`, "/")
		}
		edit(&image)
		if container.Image = image.Reference; mountPoint != "" && image.Executable != "" {
			container.Command[0] = mountPoint + `\` + strings.ReplaceAll(image.Executable, "/", `\`)
		}
	}
}

// editRecord does the same for the text of the agents' record.
func editRecord(name, text string, edit func(*rollout.Image)) (edited string, changed bool) {
	if name != images.CloudNodeManagerWindows || text == "" {
		return text, false
	}
	record, err := agentapi.ParseRecord(text)
	if err != nil || record.Mode != agentapi.ModeService {
		return text, false
	}
	before := rollout.Image{Reference: record.Image, Executable: record.Executable}
	image := before
	edit(&image)
	record.Image, record.Executable = image.Reference, cmp.Or(image.Executable, record.Executable)
	return record.Encode(), image != before
}
