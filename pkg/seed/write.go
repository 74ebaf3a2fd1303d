package seed

import (
	"context"
	"fmt"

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
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/seedsecret"
)

// write makes a ManagedResource hold the wanted content, and marks it as this extension's.
// One of another controller that is only amended stays that controller's, so that the guard goes on protecting it.
func (n *Namespace) write(ctx context.Context, wanted desired.Write) error {
	secret, err := n.ensureSecret(ctx, wanted.Name, wanted.Content(), wanted.Checksum)
	if err != nil {
		return err
	}
	return n.edit(ctx, wanted.Name, func(resource *resourcesv1alpha1.ManagedResource) {
		if !wanted.Amend {
			resource.Spec = specOf(wanted.ManagedResource)
		}
		resource.Annotations = utils.MergeStringMaps(resource.Annotations, wanted.Annotations)
		if !wanted.Amend || managedresource.Ours(resource) {
			claim(resource, secret, wanted.Checksum)
		} else {
			delete(resource.Annotations, managedresource.AnnotationSecret)
		}
		refer(resource, secret)
	})
}

func (n *Namespace) reserve(ctx context.Context, name string) error {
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
		// The resource manager leaves old cloud configs to its collector. This lets a purge find them.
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
	if resource := n.stored.Resources[name]; resource != nil && resource.Annotations[managedresource.AnnotationChecksum] == checksum {
		if secret := n.stored.Secrets[resource.Annotations[managedresource.AnnotationSecret]]; secret != nil && managedresource.Intact(name, secret) {
			return secret.Name, nil
		}
	}

	secret := managedresource.Secret(n.Name, name, objects)
	if existing := n.stored.Secrets[secret.Name]; existing != nil && managedresource.Intact(name, existing) {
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
	n.stored.Secrets[secret.Name] = secret
	return secret.Name, nil
}

// edit creates or patches a ManagedResource, unless the change is none.
func (n *Namespace) edit(ctx context.Context, name string, change func(*resourcesv1alpha1.ManagedResource)) error {
	var err error
	existing := n.stored.Resources[name]
	resource := &resourcesv1alpha1.ManagedResource{ObjectMeta: metav1.ObjectMeta{Namespace: n.Name, Name: name}}
	if existing == nil {
		change(resource)
		err = n.Client.Create(ctx, resource)
	} else {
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
	n.Written = append(n.Written, name)
	return nil
}

// grant writes the Secret that asks for the token. Unlike Gardener's AccessSecret, it sends no empty patch.
func (n *Namespace) grant(ctx context.Context, access desired.Access) error {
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
	existing := n.stored.Secrets[wanted.Name]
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
