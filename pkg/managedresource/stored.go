package managedresource

import (
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
)

// Stored holds, by name, ManagedResources of one control plane namespace, and Secrets that belong to them or to this extension.
type Stored struct {
	Resources map[string]*resourcesv1alpha1.ManagedResource
	Secrets   map[string]*corev1.Secret
}

// Live returns a ManagedResource, or nil if it is gone or being deleted.
func (s Stored) Live(name string) *resourcesv1alpha1.ManagedResource {
	if s.Terminating(name) {
		return nil
	}
	return s.Resources[name]
}

// Terminating reports whether a ManagedResource is being deleted.
func (s Stored) Terminating(name string) bool {
	return s.Resources[name] != nil && s.Resources[name].DeletionTimestamp != nil
}

// Foreign reports whether a ManagedResource exists and another controller was the last to write it.
func (s Stored) Foreign(name string) bool {
	return s.Resources[name] != nil && !Ours(s.Resources[name])
}

// Own returns a ManagedResource if it is live and this extension was the last to write it, and otherwise nil.
func (s Stored) Own(name string) *resourcesv1alpha1.ManagedResource {
	if s.Foreign(name) {
		return nil
	}
	return s.Live(name)
}

// SecretsOf returns those Secrets of a ManagedResource that exist.
func (s Stored) SecretsOf(resource *resourcesv1alpha1.ManagedResource) (secrets []*corev1.Secret) {
	for _, ref := range resource.Spec.SecretRefs {
		if secret := s.Secrets[ref.Name]; secret != nil {
			secrets = append(secrets, secret)
		}
	}
	return secrets
}

// Objects returns a copy of a ManagedResource's content. One that is gone, being deleted or not whole has none to build on.
func (s Stored) Objects(name string) []component.Object {
	resource := s.Live(name)
	if resource == nil || len(s.SecretsOf(resource)) < len(resource.Spec.SecretRefs) {
		return nil
	}
	objects, _ := Editable(s.SecretsOf(resource)...)
	return objects
}

// Deployment returns a copy of a Deployment in a ManagedResource, or nil.
func (s Stored) Deployment(resource, name string) *appsv1.Deployment {
	for _, object := range s.Objects(resource) {
		if deployment, ok := object.(*appsv1.Deployment); ok && deployment.Name == name {
			return deployment
		}
	}
	return nil
}
