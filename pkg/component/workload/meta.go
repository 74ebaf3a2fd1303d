// Package workload builds the pieces that all components share, the way Gardener's component checklist asks.
package workload

import (
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	"github.com/gardener/gardener/pkg/utils"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Meta returns the metadata of an object.
func Meta(namespace, name string, labels map[string]string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: labels}
}

// SystemMeta returns the metadata of an object in the shoot's kube-system namespace.
func SystemMeta(name string, labels map[string]string) metav1.ObjectMeta {
	return Meta(metav1.NamespaceSystem, name, labels)
}

// Annotate sets one annotation and returns the object.
func Annotate[T metav1.Object](object T, key, value string) T {
	object.SetAnnotations(utils.MergeStringMaps(object.GetAnnotations(), map[string]string{key: value}))
	return object
}

// Keep leaves the object in place when its ManagedResource drops it or is deleted.
func Keep[T metav1.Object](object T) T {
	return Annotate(object, resourcesv1alpha1.KeepObject, "true")
}
