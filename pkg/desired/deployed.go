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

// deployedImages reads the images in a shoot's ManagedResources, whichever controller wrote them. It decodes each ManagedResource
// at most once.
type deployedImages struct {
	stored  managedresource.Stored
	objects map[string][]component.Object
}

func newDeployedImages(stored managedresource.Stored) deployedImages {
	return deployedImages{stored: stored, objects: map[string][]component.Object{}}
}

// all returns the named image once for each container that runs it. The references can differ if the process ended between the
// writes of two ManagedResources.
func (d deployedImages) all(name string) (found []rollout.Image) {
	for _, resource := range resourcesOf(name) {
		if _, decoded := d.objects[resource]; !decoded {
			d.objects[resource] = d.stored.Objects(resource)
		}
		editImages(name, resource, d.objects[resource], func(image *rollout.Image) { found = append(found, *image) })
	}
	return found
}

// latest returns the image that was written last. The status is written after the objects, so an image that differs from the
// recorded one is the newer. If someone has deleted the ManagedResource, it returns the recorded image.
func (d deployedImages) latest(name string, recorded shootv1alpha1.Image) rollout.Image {
	latest := rollout.Image{Reference: recorded.Image, Executable: recorded.Executable}
	for _, image := range d.all(name) {
		if latest = image; image.Reference != recorded.Image {
			break
		}
	}
	return latest
}

// resourcesOf lists the ManagedResources that contain the named image.
func resourcesOf(name string) (resources []string) {
	for _, container := range rollout.Containers[name] {
		resources = append(resources, container.ManagedResource)
	}
	return slices.Compact(resources)
}

// editImages calls edit for each use of the named image in a ManagedResource's objects. edit may read or change the image.
// Nothing else in the objects changes.
func editImages(name, resource string, objects []component.Object, edit func(*rollout.Image)) {
	for _, object := range objects {
		switch typed := object.(type) {
		case *appsv1.Deployment:
			editContainers(name, rollout.Workload{ManagedResource: resource, Name: typed.Name}, typed.Spec.Template.Spec.Containers, edit)
		case *appsv1.DaemonSet:
			// Skip an ignored DaemonSet. It is in the ManagedResource only so that it can be deleted.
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

// editRecord calls edit for the image in the record that the agents read, and returns the record's new text.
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
