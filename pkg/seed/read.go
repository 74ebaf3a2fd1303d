// Package seed reads a shoot's State from its control plane namespace, and writes an Outcome there. It decides nothing.
//
// It reads from the API server, not from a cache: memory then does not grow with the seed's Secrets, and
// nothing is decided on stale data. It writes only what differs.
package seed

import (
	"context"
	"fmt"
	"maps"

	extensionscontroller "github.com/gardener/gardener/extensions/pkg/controller"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	secretsmanager "github.com/gardener/gardener/pkg/utils/secrets/manager"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/seed/reader"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/windows"
)

// Namespace is a control plane namespace, for the length of one decision.
type Namespace struct {
	Client  client.Client
	Cluster *extensionscontroller.Cluster
	Name    string
	// Written lists the ManagedResources that Apply has created, changed or deleted.
	Written []string

	// stored starts as what Read has found, and follows the writes.
	stored managedresource.Stored
	// secretsManager is set once it has had to run, and certificate names the Secret that it has provided.
	secretsManager secretsmanager.Interface
	certificate    string
}

// Read returns the State for a decision. It adds the Shoot and the costly inputs to the occasion.
func (n *Namespace) Read(ctx context.Context, occasion reader.Occasion) (desired.State, error) {
	occasion.Shoot, occasion.ClusterAnnotations = n.Cluster.Shoot, n.Cluster.ObjectMeta.Annotations
	occasion.Costly.ServerCertificate = func() (string, error) { return n.provideCertificate(ctx) }
	occasion.Costly.WindowsHosts = func() (windows.Hosts, error) { return askShoot(ctx, n, readHosts) }
	occasion.Costly.WindowsOrigins = func() (windows.Origins, error) { return askShoot(ctx, n, windowsOrigins) }

	state, err := reader.Read(ctx, source{client: n.Client, addOn: occasion.Operator.AddOn}, occasion)
	state.Observe = NewObserver(ctx, n.Client, n.Name, state.Resources, windows.DeployedMode(state.Stored))
	n.stored = managedresource.Stored{Resources: state.Resources, Secrets: maps.Clone(state.Secrets)}
	return state, err
}

// source reads from the seed's API server.
type source struct {
	client client.Reader
	addOn  bool
}

func (s source) Secret(ctx context.Context, key types.NamespacedName) (*corev1.Secret, error) {
	if s.addOn {
		return nil, nil // the add-on may not get Secrets by name, and Labelled has found all that it has written
	}
	return get[corev1.Secret](ctx, s.client, key)
}

func (s source) Deployment(ctx context.Context, key types.NamespacedName) (*appsv1.Deployment, error) {
	return get[appsv1.Deployment](ctx, s.client, key)
}

func (s source) DNSRecord(ctx context.Context, key types.NamespacedName) (*extensionsv1alpha1.DNSRecord, error) {
	return get[extensionsv1alpha1.DNSRecord](ctx, s.client, key)
}

func (s source) ManagedResource(ctx context.Context, key types.NamespacedName) (*resourcesv1alpha1.ManagedResource, error) {
	return get[resourcesv1alpha1.ManagedResource](ctx, s.client, key)
}

func (s source) Labelled(ctx context.Context, namespace string) (managedresource.Stored, error) {
	var (
		resources resourcesv1alpha1.ManagedResourceList
		secrets   corev1.SecretList
	)
	for _, list := range []client.ObjectList{&resources, &secrets} {
		if err := s.client.List(ctx, list, client.InNamespace(namespace), client.MatchingLabels{managedresource.Label: managedresource.LabelValue}); err != nil {
			return managedresource.Stored{}, fmt.Errorf("listing the extension's objects: %w", err)
		}
	}
	return managedresource.Stored{Resources: byName(resources.Items), Secrets: byName(secrets.Items)}, nil
}

// object is a pointer to a Kubernetes object of type T.
type object[T any] interface {
	*T
	client.Object
}

// get returns an object, or nil if it does not exist.
func get[T any, P object[T]](ctx context.Context, c client.Reader, key types.NamespacedName) (*T, error) {
	found := new(T)
	err := c.Get(ctx, key, P(found))
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading %T %s: %w", *found, key.Name, err)
	}
	return found, nil
}

func byName[T any, P object[T]](items []T) map[string]*T {
	index := make(map[string]*T, len(items))
	for i := range items {
		index[P(&items[i]).GetName()] = &items[i]
	}
	return index
}
