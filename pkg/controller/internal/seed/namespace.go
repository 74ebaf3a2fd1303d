// Package seed reads and writes a shoot's control plane namespace for the length of one operation.
//
// It reads from the API server, not from a cache: memory then does not grow with the seed's Secrets, and
// nothing is decided on stale data. It writes only what differs.
package seed

import (
	"context"
	"fmt"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/managedresource"
)

// Namespace is a control plane namespace.
type Namespace struct {
	Client client.Client
	Name   string
	// Written lists the ManagedResources that this operation has created, changed or deleted.
	Written []string

	// A nil entry is an object that is known not to exist.
	resources map[string]*resourcesv1alpha1.ManagedResource
	secrets   map[string]*corev1.Secret
	// existing names all ManagedResources, whoever wrote them. It is nil before ListNames.
	existing sets.Set[string]
}

// Open reads this extension's ManagedResources and Secrets. Any others are read when they are asked for.
func Open(ctx context.Context, c client.Client, name string) (*Namespace, error) {
	var (
		resources resourcesv1alpha1.ManagedResourceList
		secrets   corev1.SecretList
	)
	for _, list := range []client.ObjectList{&resources, &secrets} {
		if err := c.List(ctx, list, client.InNamespace(name), client.MatchingLabels{managedresource.Label: managedresource.LabelValue}); err != nil {
			return nil, fmt.Errorf("listing the extension's objects: %w", err)
		}
	}
	return &Namespace{Client: c, Name: name, resources: byName(resources.Items), secrets: byName(secrets.Items)}, nil
}

// Resource returns a ManagedResource, or nil if it does not exist.
func (n *Namespace) Resource(ctx context.Context, name string) (*resourcesv1alpha1.ManagedResource, error) {
	if n.existing != nil && n.resources[name] == nil && !n.existing.Has(name) {
		return nil, nil
	}
	return lookUp(ctx, n, n.resources, name)
}

// ListNames spares Resource a request for each name that does not exist. That pays off where none is ours yet.
func (n *Namespace) ListNames(ctx context.Context) error {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(resourcesv1alpha1.SchemeGroupVersion.WithKind("ManagedResourceList"))
	if err := n.Client.List(ctx, list, client.InNamespace(n.Name)); err != nil {
		return fmt.Errorf("listing ManagedResources: %w", err)
	}
	n.existing = sets.KeySet(byName(list.Items))
	return nil
}

// Labelled returns a ManagedResource that this extension has written at some time, or nil. It costs no request.
func (n *Namespace) Labelled(name string) *resourcesv1alpha1.ManagedResource {
	return n.resources[name]
}

// SecretsOf returns those Secrets of a ManagedResource that exist.
func (n *Namespace) SecretsOf(ctx context.Context, resource *resourcesv1alpha1.ManagedResource) ([]*corev1.Secret, error) {
	var secrets []*corev1.Secret
	for _, ref := range resource.Spec.SecretRefs {
		secret, err := lookUp(ctx, n, n.secrets, ref.Name)
		if err != nil {
			return nil, err
		}
		if secret != nil {
			secrets = append(secrets, secret)
		}
	}
	return secrets, nil
}

// Objects returns the content of a ManagedResource. One that is gone, going or not whole has none to build on.
func (n *Namespace) Objects(ctx context.Context, name string) ([]*unstructured.Unstructured, error) {
	resource, err := n.Resource(ctx, name)
	if resource == nil || resource.DeletionTimestamp != nil {
		return nil, err
	}
	secrets, err := n.SecretsOf(ctx, resource)
	if err != nil || len(secrets) < len(resource.Spec.SecretRefs) {
		return nil, err
	}
	objects, _ := managedresource.Decode(secrets...)
	return objects, nil
}

// object is a pointer to a Kubernetes object of type T.
type object[T any] interface {
	*T
	client.Object
}

// Get returns an object, or nil if it does not exist.
func Get[T any, P object[T]](ctx context.Context, c client.Reader, namespace, name string) (*T, error) {
	found := new(T)
	err := c.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, P(found))
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading %T %s: %w", *found, name, err)
	}
	return found, nil
}

func lookUp[T any, P object[T]](ctx context.Context, n *Namespace, known map[string]*T, name string) (*T, error) {
	if found, ok := known[name]; ok {
		return found, nil
	}
	found, err := Get[T, P](ctx, n.Client, n.Name, name)
	if err == nil {
		known[name] = found
	}
	return found, err
}

func byName[T any, P object[T]](items []T) map[string]*T {
	index := make(map[string]*T, len(items))
	for i := range items {
		index[P(&items[i]).GetName()] = &items[i]
	}
	return index
}
