package export

import (
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Index holds the objects of one kind by namespace and name.
type Index[T any] map[types.NamespacedName]*T

// object is a pointer to a Kubernetes object of type T.
type object[T any] interface {
	*T
	metav1.Object
}

func keyOf(o metav1.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: o.GetNamespace(), Name: o.GetName()}
}

// add drops the object's managedFields, which would be most of the memory that an index takes.
func add[T any, P object[T]](index *Index[T], o P) {
	o.SetManagedFields(nil)
	index.merge(Index[T]{keyOf(o): o})
}

func (i *Index[T]) merge(other Index[T]) {
	if *i == nil {
		*i = Index[T]{}
	}
	maps.Copy(*i, other)
}
