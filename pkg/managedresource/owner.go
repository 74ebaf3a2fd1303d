package managedresource

import (
	"strconv"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
)

const (
	// Label finds this extension's ManagedResources and Secrets with one request each.
	Label = shootv1alpha1.GroupName + "/managed"
	// LabelValue is the only value of Label.
	LabelValue = "true"

	// AnnotationSecret names the Secret that this extension last put into a ManagedResource. Other controllers
	// leave labels and annotations alone but replace that Secret, so this tells who wrote last.
	AnnotationSecret = shootv1alpha1.GroupName + "/secret"
	// AnnotationChecksum is the Checksum of the objects in that Secret.
	AnnotationChecksum = shootv1alpha1.GroupName + "/checksum"
)

// Ours reports whether this extension was the last to write the ManagedResource's content.
func Ours(resource *resourcesv1alpha1.ManagedResource) bool {
	refs := resource.Spec.SecretRefs
	return len(refs) == 1 && refs[0].Name == resource.Annotations[AnnotationSecret]
}

// Displaced reports whether someone else has replaced content that this extension wrote.
func Displaced(resource *resourcesv1alpha1.ManagedResource) bool {
	return resource.Annotations[AnnotationSecret] != "" && !Ours(resource)
}

// Applied reports whether the resource manager has applied the ManagedResource's present content.
func Applied(resource *resourcesv1alpha1.ManagedResource) bool {
	condition := v1beta1helper.GetCondition(resource.Status.Conditions, resourcesv1alpha1.ResourcesApplied)
	return resource.Status.ObservedGeneration == resource.Generation && condition != nil && condition.Status == gardencorev1beta1.ConditionTrue
}

// Ignored reports whether the resource manager is told to skip the ManagedResource, or skipped it the last time. Its
// conditions then say that it is applied and healthy, whatever its objects do.
func Ignored(resource *resourcesv1alpha1.ManagedResource) bool {
	annotated, _ := strconv.ParseBool(resource.Annotations[resourcesv1alpha1.Ignore])
	applied := v1beta1helper.GetCondition(resource.Status.Conditions, resourcesv1alpha1.ResourcesApplied)
	return annotated || (applied != nil && applied.Reason == resourcesv1alpha1.ConditionManagedResourceIgnored)
}

// Held returns all that a ManagedResource is responsible for: the objects in its Secrets, and by reference those
// that only its status lists. The resource manager has applied these and has not caught up with the Secrets.
func Held(resource *resourcesv1alpha1.ManagedResource, secrets ...*corev1.Secret) ([]*unstructured.Unstructured, error) {
	held, err := Decode(secrets...)
	if err != nil {
		return nil, err
	}
	known := Index{}
	for _, object := range held {
		id := IDOf(object)
		known[id] = object
		id.Namespace = "" // the resource manager drops a namespace on a cluster-scoped kind
		known[id] = object
	}
	for _, ref := range resource.Status.Resources {
		object := &unstructured.Unstructured{}
		object.SetGroupVersionKind(ref.GroupVersionKind())
		object.SetNamespace(ref.Namespace)
		object.SetName(ref.Name)
		if known[IDOf(object)] == nil {
			held = append(held, object)
		}
	}
	return held, nil
}
