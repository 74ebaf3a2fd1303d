package diff

import (
	"fmt"
	"slices"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/cli/internal/export"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/guard"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/yamlfile"
)

// Seed is what is known of a seed.
type Seed struct {
	*export.Objects
	resources map[types.NamespacedName]*resourcesv1alpha1.ManagedResource
	// live is set when what is absent does not exist. From an export it may just have been left out.
	live bool
}

// Read takes a seed from exported objects.
func Read(documents []yamlfile.Document) (*Seed, error) {
	objects, err := export.Read(documents)
	if err != nil {
		return nil, err
	}
	seed := &Seed{Objects: objects}
	for _, doc := range documents {
		if doc.GroupVersionKind() != resourcesv1alpha1.SchemeGroupVersion.WithKind("ManagedResource") {
			continue
		}
		if err := export.Add(&seed.resources, doc); err != nil {
			return nil, err
		}
	}
	return seed, nil
}

// content is what a ManagedResource holds now.
type content struct {
	objects []*unstructured.Unstructured
	ours    bool
}

// contents reads those of the named ManagedResources that exist.
func (s *Seed) contents(namespace string, names ...string) (map[string]content, error) {
	contents := map[string]content{}
	for _, name := range names {
		resource := s.resources[types.NamespacedName{Namespace: namespace, Name: name}]
		if resource == nil {
			continue
		}
		var secrets []*corev1.Secret
		for _, ref := range resource.Spec.SecretRefs {
			if secret := s.Secrets[types.NamespacedName{Namespace: namespace, Name: ref.Name}]; secret != nil {
				secrets = append(secrets, secret)
			} else if !s.live {
				return nil, fmt.Errorf("ManagedResource %s: its Secret %s is not in the input. Export the namespace's Secrets too", name, ref.Name)
			}
		}
		objects, err := managedresource.Held(resource, secrets...)
		if err != nil {
			return nil, fmt.Errorf("ManagedResource %s: %w. Have its controller write it again", name, err)
		}
		ours := managedresource.Ours(resource)
		if ours {
			// What only the status lists goes because of an earlier write, as soon as the resource manager catches up.
			objects = slices.DeleteFunc(objects, guard.IsReference)
		}
		contents[name] = content{objects: objects, ours: ours}
	}
	return contents, nil
}
