package seed

import (
	"context"
	"fmt"
	"time"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	"github.com/gardener/gardener/pkg/resourcemanager/controller/garbagecollector/references"
	"github.com/gardener/gardener/pkg/utils"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/seedsecret"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// Write makes a ManagedResource hold the wanted objects, and marks it as this extension's.
func (n *Namespace) Write(ctx context.Context, wanted render.ManagedResource, annotations map[string]string) error {
	checksum := managedresource.Checksum(wanted.Objects)
	secret, err := n.ensureSecret(ctx, wanted.Name, wanted.Objects, checksum)
	if err != nil {
		return err
	}
	return n.edit(ctx, wanted.Name, func(resource *resourcesv1alpha1.ManagedResource) {
		resource.Spec = specOf(wanted)
		resource.Annotations = utils.MergeStringMaps(resource.Annotations, annotations)
		refer(resource, secret)
		claim(resource, secret, checksum)
	})
}

// Amend replaces the objects of an existing ManagedResource. One of another controller stays that controller's,
// so that the guard goes on protecting it.
func (n *Namespace) Amend(ctx context.Context, name string, objects []component.Object) error {
	checksum := managedresource.Checksum(objects)
	secret, err := n.ensureSecret(ctx, name, objects, checksum)
	if err != nil {
		return err
	}
	return n.edit(ctx, name, func(resource *resourcesv1alpha1.ManagedResource) {
		if managedresource.Ours(resource) {
			claim(resource, secret, checksum)
		} else {
			delete(resource.Annotations, managedresource.AnnotationSecret)
		}
		refer(resource, secret)
	})
}

// Reserve creates an empty ManagedResource for the shoot, which another controller fills, unless it exists.
func (n *Namespace) Reserve(ctx context.Context, name string) error {
	if existing, err := n.Resource(ctx, name); existing != nil || err != nil {
		return err
	}
	return n.edit(ctx, name, func(resource *resourcesv1alpha1.ManagedResource) {
		metav1.SetMetaDataLabel(&resource.ObjectMeta, managedresource.Label, managedresource.LabelValue)
		resource.Spec.SecretRefs = []corev1.LocalObjectReference{}
	})
}

func specOf(wanted render.ManagedResource) resourcesv1alpha1.ManagedResourceSpec {
	spec := resourcesv1alpha1.ManagedResourceSpec{KeepObjects: new(false)}
	if wanted.InSeed() {
		spec.Class = new(v1beta1constants.SeedResourceManagerClass)
	} else {
		spec.InjectLabels = map[string]string{v1beta1constants.ShootNoCleanup: "true"}
	}
	switch wanted.Name {
	case render.SeedConfiguration:
		// The resource manager leaves old cloud configs to its collector. This lets RemoveSecrets find them.
		spec.InjectLabels = map[string]string{managedresource.Label: managedresource.LabelValue}
	case render.StorageClasses:
		// Otherwise a class would stay the default after the shoot's owner has said that it should not.
		spec.ForceOverwriteAnnotations = new(true)
	}
	return spec
}

func refer(resource *resourcesv1alpha1.ManagedResource, secret string) {
	resource.Spec.SecretRefs = []corev1.LocalObjectReference{{Name: secret}}
	utilruntime.Must(references.InjectAnnotations(resource)) // keeps Gardener's garbage collector off the Secret
}

func claim(resource *resourcesv1alpha1.ManagedResource, secret, checksum string) {
	metav1.SetMetaDataLabel(&resource.ObjectMeta, managedresource.Label, managedresource.LabelValue)
	metav1.SetMetaDataAnnotation(&resource.ObjectMeta, managedresource.AnnotationSecret, secret)
	metav1.SetMetaDataAnnotation(&resource.ObjectMeta, managedresource.AnnotationChecksum, checksum)
}

// ensureSecret returns the name of a Secret that holds the objects. Gardener collects the previous one.
func (n *Namespace) ensureSecret(ctx context.Context, name string, objects []component.Object, checksum string) (string, error) {
	if resource := n.resources[name]; resource != nil && resource.Annotations[managedresource.AnnotationChecksum] == checksum {
		if secret := n.secrets[resource.Annotations[managedresource.AnnotationSecret]]; secret != nil && managedresource.Intact(name, secret) {
			return secret.Name, nil
		}
	}

	secret := managedresource.Secret(n.Name, name, objects)
	if existing := n.secrets[secret.Name]; existing != nil && managedresource.Intact(name, existing) {
		return secret.Name, nil
	}
	err := n.Client.Create(ctx, secret)
	if apierrors.IsAlreadyExists(err) {
		// It was tampered with, and may be immutable.
		if err = client.IgnoreNotFound(n.Client.Delete(ctx, secret)); err == nil {
			err = n.Client.Create(ctx, secret)
		}
	}
	if err != nil {
		return "", fmt.Errorf("writing the Secret of ManagedResource %s: %w", name, err)
	}
	n.secrets[secret.Name] = secret
	return secret.Name, nil
}

// edit creates or patches a ManagedResource, unless the change is none.
func (n *Namespace) edit(ctx context.Context, name string, change func(*resourcesv1alpha1.ManagedResource)) error {
	existing, err := n.Resource(ctx, name)
	if err != nil {
		return err
	}
	resource := &resourcesv1alpha1.ManagedResource{ObjectMeta: metav1.ObjectMeta{Namespace: n.Name, Name: name}}
	if existing == nil {
		change(resource)
		err = n.Client.Create(ctx, resource)
	} else {
		if existing.DeletionTimestamp != nil {
			return waitFor(existing, "to be deleted before it is created again")
		}
		before := &resourcesv1alpha1.ManagedResource{ObjectMeta: existing.ObjectMeta, Spec: existing.Spec}
		resource = before.DeepCopy()
		if change(resource); equality.Semantic.DeepEqual(before, resource) {
			return nil
		}
		// No optimistic lock: the resource manager writes the status all the time.
		err = n.Client.Patch(ctx, resource, client.MergeFrom(before))
	}
	if err != nil {
		return fmt.Errorf("writing ManagedResource %s: %w", name, err)
	}
	n.resources[name] = resource
	n.Written = append(n.Written, name)
	return nil
}

// Access describes a token of a shoot's ServiceAccount that Gardener's token requestor keeps fresh.
type Access struct {
	Account string
	// TargetSecret, if set, names the Secret in the shoot's kube-system that receives the token and the CA bundle.
	TargetSecret string
	Lifetime     time.Duration
}

// Grant writes the Secret that asks for the token. Unlike Gardener's AccessSecret, it sends no empty patch.
func (n *Namespace) Grant(ctx context.Context, access Access) error {
	wanted := &corev1.Secret{Type: corev1.SecretTypeOpaque, ObjectMeta: metav1.ObjectMeta{
		Namespace: n.Name,
		Name:      seedsecret.AccessName(access.Account),
		Labels: map[string]string{
			managedresource.Label:                    managedresource.LabelValue,
			resourcesv1alpha1.ResourceManagerPurpose: resourcesv1alpha1.LabelPurposeTokenRequest,
			resourcesv1alpha1.ResourceManagerClass:   resourcesv1alpha1.ResourceManagerClassShoot,
		},
		Annotations: map[string]string{
			resourcesv1alpha1.ServiceAccountName:      access.Account,
			resourcesv1alpha1.ServiceAccountNamespace: metav1.NamespaceSystem,
		},
	}}
	if access.TargetSecret != "" {
		wanted.Annotations[resourcesv1alpha1.TokenRequestorTargetSecretName] = access.TargetSecret
		wanted.Annotations[resourcesv1alpha1.TokenRequestorTargetSecretNamespace] = metav1.NamespaceSystem
		wanted.Annotations[resourcesv1alpha1.ServiceAccountInjectCABundle] = "true"
		wanted.Annotations[resourcesv1alpha1.ServiceAccountTokenExpirationDuration] = access.Lifetime.String()
	}

	var err error
	existing := n.secrets[wanted.Name]
	if existing == nil {
		err = n.Client.Create(ctx, wanted.DeepCopy())
	}
	edited := existing != nil && (!hasAll(existing.Labels, wanted.Labels) || !hasAll(existing.Annotations, wanted.Annotations))
	if edited || apierrors.IsAlreadyExists(err) {
		// A merge patch leaves the token in place.
		err = n.Client.Patch(ctx, wanted, client.Merge)
	}
	if err != nil {
		return fmt.Errorf("writing Secret %s: %w", wanted.Name, err)
	}
	return nil
}

func hasAll(have, want map[string]string) bool {
	for key, value := range want {
		if have[key] != value {
			return false
		}
	}
	return true
}
