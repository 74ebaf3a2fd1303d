package desired

import (
	"slices"
	"strings"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

// deployedImage is an image in a ManagedResource. Only the one for Windows has an executable.
type deployedImage struct {
	image, executable string
}

// running returns the image of a name that the shoot runs. The ManagedResources have the last word, because the process
// may have ended between their write and that of the status.
func (d *trials) running(name string) deployedImage {
	if d.deployed == nil {
		d.deployed = map[string]deployedImage{}
		for _, resource := range []string{render.ShootWindows, render.Shoot, render.Seed} {
			if !d.Foreign(resource) {
				d.readImages(resource, d.Objects(resource))
			}
		}
	}
	if found, ok := d.deployed[name]; ok {
		return found
	}
	return deployedImage{image: d.Status.Images[name].Image}
}

func (d *trials) readImages(resource string, objects []component.Object) {
	for name := range rollout.Containers {
		for _, container := range containersOf(name, resource, objects) {
			found := deployedImage{image: container.Image}
			if name == images.CloudNodeManagerWindows && len(container.Command) > 0 {
				_, path, _ := strings.Cut(container.Command[0], `\`)
				found.executable = strings.ReplaceAll(path, `\`, "/")
			}
			d.deployed[name] = found
		}
	}
	for _, object := range objects {
		if fields, ok := object.(runtime.Unstructured); ok && object.GetName() == agentapi.ConfigMap {
			text, _, _ := unstructured.NestedString(fields.UnstructuredContent(), "data", agentapi.RecordKey)
			if record, err := agentapi.ParseRecord(text); err == nil && record.Mode == agentapi.ModeService {
				d.deployed[images.CloudNodeManagerWindows] = deployedImage{record.Image, record.Executable}
			}
		}
	}
}

// revert puts the previous image back where the tried one runs, and changes nothing else.
func (d *trials) revert(name string, change *rollout.Change) {
	for _, resource := range []string{render.Seed, render.Shoot, render.ShootWindows} {
		if d.Foreign(resource) || d.Live(resource) == nil || !d.holds(resource, name) {
			continue
		}
		d.amend(resource, func(objects []component.Object) {
			for _, container := range containersOf(name, resource, objects) {
				if container.Image != change.To {
					continue
				}
				if container.Image = change.From; change.FromExecutable != "" && len(container.Command) > 0 {
					root, _, _ := strings.Cut(container.Command[0], `\`)
					container.Command[0] = root + `\` + strings.ReplaceAll(change.FromExecutable, "/", `\`)
				}
			}
		})
	}
}

// holds reports whether a ManagedResource is one that the image of a name runs from, and is not about to be removed.
func (d *trials) holds(resource, name string) bool {
	return slices.ContainsFunc(rollout.Containers[name], func(c rollout.Container) bool { return c.ManagedResource == resource }) &&
		!slices.ContainsFunc(d.out.Remove, func(r Removal) bool { return r.Name == resource })
}

// containersOf returns the containers among a ManagedResource's objects that run the image of a name.
func containersOf(name, resource string, objects []component.Object) (found []*corev1.Container) {
	for _, object := range objects {
		var pod *corev1.PodSpec
		switch workload := object.(type) {
		case *appsv1.Deployment:
			pod = &workload.Spec.Template.Spec
		case *appsv1.DaemonSet:
			pod = &workload.Spec.Template.Spec
		default:
			continue
		}
		for i := range pod.Containers {
			place := rollout.Container{Workload: rollout.Workload{ManagedResource: resource, Name: object.GetName()}, Container: pod.Containers[i].Name}
			if slices.Contains(rollout.Containers[name], place) && object.GetAnnotations()[resourcesv1alpha1.Ignore] == "" {
				found = append(found, &pod.Containers[i])
			}
		}
	}
	return found
}
