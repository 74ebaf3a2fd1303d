package seed

import (
	"context"
	"fmt"
	"time"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	reconcilerutils "github.com/gardener/gardener/pkg/controllerutils/reconciler"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/seedsecret"
)

// Removal says how ManagedResources are deleted.
type Removal struct {
	// KeepObjects leaves their objects where they are.
	KeepObjects bool
	// Wait makes Remove ask for a requeue until they are gone.
	Wait bool
}

// Remove deletes ManagedResources and their Secrets. It never sleeps, so that a stuck shoot holds no worker.
func (n *Namespace) Remove(ctx context.Context, how Removal, names ...string) error {
	var pending *resourcesv1alpha1.ManagedResource
	for _, name := range names {
		resource, err := n.Resource(ctx, name)
		if err != nil {
			return err
		}
		if resource == nil {
			continue
		}
		if err := n.remove(ctx, resource, how.KeepObjects); err != nil {
			return fmt.Errorf("deleting ManagedResource %s: %w", name, err)
		}
		if pending == nil && len(resource.Finalizers) > 0 {
			pending = resource
		}
	}
	if pending != nil && how.Wait {
		return waitFor(pending, "to be deleted")
	}
	return nil
}

func (n *Namespace) remove(ctx context.Context, resource *resourcesv1alpha1.ManagedResource, keepObjects bool) error {
	if resource.DeletionTimestamp != nil {
		return nil
	}
	if keepObjects {
		patch := client.MergeFrom(resource.DeepCopy())
		resource.Spec.KeepObjects = new(true)
		if err := n.Client.Patch(ctx, resource, patch); err != nil {
			return client.IgnoreNotFound(err)
		}
	}
	// The Secrets go first: once the ManagedResource is gone, nothing names them.
	for _, ref := range resource.Spec.SecretRefs {
		if err := n.removeSecret(ctx, ref.Name); err != nil {
			return err
		}
	}
	n.Written = append(n.Written, resource.Name)
	resource.DeletionTimestamp = new(metav1.Now()) // so that a second call only waits
	return client.IgnoreNotFound(n.Client.Delete(ctx, resource))
}

// Revoke deletes the Secret that Grant wrote, if there is one.
func (n *Namespace) Revoke(ctx context.Context, account string) error {
	if name := seedsecret.AccessName(account); n.secrets[name] != nil {
		return n.removeSecret(ctx, name)
	}
	return nil
}

// RemoveSecrets deletes all of this extension's Secrets, and the access Secrets of the accounts whoever wrote them.
func (n *Namespace) RemoveSecrets(ctx context.Context, accounts ...string) error {
	for _, account := range accounts {
		if err := n.removeSecret(ctx, seedsecret.AccessName(account)); err != nil {
			return err
		}
	}
	for name, secret := range n.secrets {
		if secret != nil && secret.Labels[managedresource.Label] == managedresource.LabelValue {
			if err := n.removeSecret(ctx, name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (n *Namespace) removeSecret(ctx context.Context, name string) error {
	if err := n.Client.Delete(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: n.Name, Name: name}}); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("deleting Secret %s: %w", name, err)
	}
	n.secrets[name] = nil
	return nil
}

// Applied reports whether the resource manager has applied the ManagedResource's present content.
func Applied(resource *resourcesv1alpha1.ManagedResource) bool {
	condition := v1beta1helper.GetCondition(resource.Status.Conditions, resourcesv1alpha1.ResourcesApplied)
	return resource.Status.ObservedGeneration == resource.Generation && condition != nil && condition.Status == gardencorev1beta1.ConditionTrue
}

// waitFor asks for a requeue that comes more rarely the longer the ManagedResource has been terminating.
func waitFor(resource *resourcesv1alpha1.ManagedResource, what string) error {
	var waited time.Duration
	if resource.DeletionTimestamp != nil {
		waited = time.Since(resource.DeletionTimestamp.Time)
	}
	cause := fmt.Errorf("waiting for ManagedResource %s %s", resource.Name, what)
	return &reconcilerutils.RequeueAfterError{Cause: cause, RequeueAfter: min(max(waited/4, time.Second), 30*time.Second)}
}
