package managedresource

import (
	"cmp"
	"path"
	"slices"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
)

// ID tells objects apart as the resource manager does: the API version plays no part.
type ID struct {
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// IDOf identifies an object whose TypeMeta is set.
func IDOf(object component.Object) ID {
	gvk := object.GetObjectKind().GroupVersionKind()
	return ID{Group: gvk.Group, Kind: gvk.Kind, Namespace: object.GetNamespace(), Name: object.GetName()}
}

func (id ID) String() string {
	return id.Kind + " " + path.Join(id.Namespace, id.Name)
}

// Compare orders by kind, namespace and name.
func (id ID) Compare(other ID) int {
	return cmp.Or(
		cmp.Compare(id.Kind, other.Kind), cmp.Compare(id.Namespace, other.Namespace),
		cmp.Compare(id.Name, other.Name), cmp.Compare(id.Group, other.Group),
	)
}

// Position returns an object's place among those that the resource manager has applied for a ManagedResource, or -1.
func Position(resource *resourcesv1alpha1.ManagedResource, id ID) int {
	if resource == nil {
		return -1
	}
	return slices.IndexFunc(resource.Status.Resources, func(ref resourcesv1alpha1.ObjectReference) bool {
		return id == ID{Group: ref.GroupVersionKind().Group, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name}
	})
}

// Index holds objects of this extension's, which have a namespace exactly if their kind has.
type Index map[ID]component.Object

// NewIndex indexes objects whose TypeMeta is set.
func NewIndex(objects []component.Object) Index {
	index := make(Index, len(objects))
	for _, object := range objects {
		index[IDOf(object)] = object
	}
	return index
}

// Find returns the object that another controller's manifest names. Like the resource manager, it ignores
// a namespace on a cluster-scoped kind.
func (index Index) Find(id ID) (component.Object, bool) {
	if object, found := index[id]; found {
		return object, true
	}
	id.Namespace = ""
	object, found := index[id]
	return object, found
}
