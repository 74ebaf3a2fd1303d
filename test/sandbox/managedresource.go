package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	"github.com/gardener/gardener/pkg/utils/kubernetes/health"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// WaitApplied waits until the gardener-resource-managers have applied the named ManagedResources. Without names it waits
// for all ManagedResources in the namespace, and for at least one to exist.
func (s *Seed) WaitApplied(ctx context.Context, namespace string, names ...string) error {
	return s.waitForResources(ctx, CheckApplied, namespace, names)
}

// WaitHealthy is WaitApplied, and also waits until CheckHealthy returns nil, which needs nodes. Just after a change,
// gardener-resource-manager may still report the old workload's health from its cache. So after a change, wait for the
// pods themselves.
func (s *Seed) WaitHealthy(ctx context.Context, namespace string, names ...string) error {
	return s.waitForResources(ctx, CheckHealthy, namespace, names)
}

func (s *Seed) waitForResources(ctx context.Context, check func(*resourcesv1alpha1.ManagedResource) error, namespace string, names []string) error {
	return eventually(ctx, func(ctx context.Context) error {
		list := &resourcesv1alpha1.ManagedResourceList{}
		if err := s.Client.List(ctx, list, client.InNamespace(namespace)); err != nil {
			return err
		}
		if len(list.Items) == 0 {
			return fmt.Errorf("%s has no ManagedResource", namespace)
		}
		missing := slices.Clone(names)
		for _, resource := range list.Items {
			if len(names) > 0 && !slices.Contains(names, resource.Name) {
				continue
			}
			if err := check(&resource); err != nil {
				return err
			}
			missing = slices.DeleteFunc(missing, func(name string) bool { return name == resource.Name })
		}
		if len(missing) > 0 {
			return fmt.Errorf("%s lacks the ManagedResources %v", namespace, missing)
		}
		return nil
	})
}

// CheckApplied returns nil if the ManagedResource's current generation is applied, and else the reason.
func CheckApplied(resource *resourcesv1alpha1.ManagedResource) error {
	reason := "no resource manager has applied this generation"
	for _, condition := range resource.Status.Conditions {
		if condition.Type != resourcesv1alpha1.ResourcesApplied {
			continue
		}
		if condition.Status != gardencorev1beta1.ConditionTrue {
			reason = condition.Message
		} else if resource.Status.ObservedGeneration == resource.Generation {
			return nil
		}
	}
	return fmt.Errorf("ManagedResource %s/%s is not applied: %s", resource.Namespace, resource.Name, reason)
}

// CheckHealthy returns nil if the resource manager finds the ManagedResource applied, healthy and rolled out.
func CheckHealthy(resource *resourcesv1alpha1.ManagedResource) error {
	return errors.Join(health.CheckManagedResource(resource), health.CheckManagedResourceProgressing(resource))
}

// ManagedObjects returns what a ManagedResource holds, as Decode does.
func (s *Seed) ManagedObjects(ctx context.Context, namespace, name string) ([]client.Object, error) {
	resource := &resourcesv1alpha1.ManagedResource{}
	if err := s.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, resource); err != nil {
		return nil, err
	}
	var objects []client.Object
	for _, reference := range resource.Spec.SecretRefs {
		secret := &corev1.Secret{}
		if err := s.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: reference.Name}, secret); err != nil {
			return nil, err
		}
		decoded, err := ObjectsIn(secret)
		if err != nil {
			return nil, err
		}
		objects = append(objects, decoded...)
	}
	return objects, nil
}

// ObjectsIn returns what one Secret of a ManagedResource holds.
func ObjectsIn(secret *corev1.Secret) (objects []client.Object, _ error) {
	for _, key := range slices.Sorted(maps.Keys(secret.Data)) {
		decoded, err := decodeEntry(key, secret.Data[key])
		if err != nil {
			return nil, fmt.Errorf("key %s of Secret %s/%s: %w", key, secret.Namespace, secret.Name, err)
		}
		objects = append(objects, decoded...)
	}
	return objects, nil
}

func decodeEntry(key string, content []byte) (_ []client.Object, err error) {
	if strings.HasSuffix(key, resourcesv1alpha1.BrotliCompressionSuffix) {
		if content, err = io.ReadAll(brotli.NewReader(bytes.NewReader(content))); err != nil {
			return nil, err
		}
	}
	return Decode(content)
}

// Find returns the object of the given type and name, or nil: Find[*appsv1.Deployment](objects, "name").
func Find[T client.Object](objects []client.Object, name string) (found T) {
	for _, object := range objects {
		if typed, ok := object.(T); ok && object.GetName() == name {
			return typed
		}
	}
	return found
}
