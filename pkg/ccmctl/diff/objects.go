// Package diff tells an operator what this extension would do to a shoot's objects, without doing it.
package diff

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	apiequality "k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/takeover"
)

// Action is what happens to an object.
type Action string

// The actions.
const (
	Created Action = "created"
	Changed Action = "changed"
	Deleted Action = "deleted"
	// Released is for an object that leaves the ManagedResource, but stays in the cluster because it is marked keep-object.
	Released Action = "released"
)

// Change is what happens to one object.
type Change struct {
	ManagedResource string `json:"managedResource"`
	Kind            string `json:"kind"`
	Namespace       string `json:"namespace,omitempty"`
	Name            string `json:"name"`
	Action          Action `json:"action"`
	// Replaces names the predecessor of a Secret that is named after its content. Fields are relative to it.
	Replaces  string `json:"replaces,omitempty"`
	Restarted bool   `json:"restarted,omitempty"`
	// Images lists every new image, and Downgrades those of them that are older.
	Images     []Move `json:"images,omitempty"`
	Downgrades []Move `json:"downgrades,omitempty"`
	// Routes is "on" or "off" when the cloud-controller-manager starts or stops writing routes.
	Routes string  `json:"routes,omitempty"`
	Fields []Field `json:"fields,omitempty"`
}

// contentHash ends the name of an object that is named after its content.
var contentHash = regexp.MustCompile(`-[0-9a-f]{8}$`)

// Objects returns the changes from what a ManagedResource holds to what it should hold, by kind and name.
func Objects(resource takeover.Resource) []Change {
	var changes []Change
	record := func(object component.Object, change Change) {
		id := managedresource.IDOf(object)
		change.ManagedResource, change.Kind, change.Namespace, change.Name = resource.Name, id.Kind, id.Namespace, id.Name
		changes = append(changes, change)
	}

	wanted := managedresource.NewIndex(resource.Wanted)
	kept := map[managedresource.ID]*unstructured.Unstructured{}
	dropped := map[managedresource.ID]*unstructured.Unstructured{}
	for _, held := range resource.Held {
		if successor, found := wanted.Find(managedresource.IDOf(held)); found {
			kept[managedresource.IDOf(successor)] = held
			continue
		}
		if !takeover.IsReference(held) {
			dropped[withoutHash(held)] = held
		}
		if held.GetAnnotations()[resourcesv1alpha1.KeepObject] == "true" {
			record(held, Change{Action: Released})
		} else {
			record(held, Change{Action: Deleted})
		}
	}

	for _, object := range resource.Wanted {
		if held, found := kept[managedresource.IDOf(object)]; found {
			if change := update(held, Unstructured(object)); change.Restarted || len(change.Fields) > 0 {
				record(object, change)
			}
		} else if predecessor, found := dropped[withoutHash(object)]; found {
			fields := slices.DeleteFunc(Fields(predecessor, Unstructured(object)), func(f Field) bool { return f.Path == "metadata.name" })
			record(object, Change{Action: Created, Replaces: predecessor.GetName(), Fields: fields})
		} else {
			images, _ := moves(&unstructured.Unstructured{}, Unstructured(object))
			record(object, Change{Action: Created, Images: images})
		}
	}

	slices.SortFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Namespace, b.Namespace))
	})
	return changes
}

// Unstructured returns the fields of a typed object.
func Unstructured(object component.Object) *unstructured.Unstructured {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	utilruntime.Must(err) // an API type always converts
	return &unstructured.Unstructured{Object: content}
}

func withoutHash(object component.Object) managedresource.ID {
	id := managedresource.IDOf(object)
	id.Name = contentHash.ReplaceAllString(id.Name, "")
	return id
}

func update(held, wanted *unstructured.Unstructured) Change {
	// Most objects stay as they are, and this is far cheaper than to compare them setting by setting.
	if reflect.DeepEqual(held.Object, wanted.Object) {
		return Change{}
	}
	change := Change{Action: Changed, Fields: Fields(held, wanted), Routes: routes(held, wanted)}
	change.Images, change.Downgrades = moves(held, wanted)
	if before, after := podTemplate(held), podTemplate(wanted); before != nil && after != nil {
		// The typed templates are compared, because even a new order of flags replaces the pods.
		change.Restarted = hasPods(held) && hasPods(wanted) && !apiequality.Semantic.DeepEqual(before, after)
	}
	return change
}

func podTemplate(object *unstructured.Unstructured) *corev1.PodTemplateSpec {
	fields, found, _ := unstructured.NestedMap(object.Object, "spec", "template")
	template := &corev1.PodTemplateSpec{}
	if !found || runtime.DefaultUnstructuredConverter.FromUnstructured(fields, template) != nil {
		return nil
	}
	return template
}

func hasPods(workload *unstructured.Unstructured) bool {
	replicas, _, _ := unstructured.NestedFieldNoCopy(workload.Object, "spec", "replicas")
	return text(replicas) != "0"
}
