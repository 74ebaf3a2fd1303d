package export

import (
	"context"
	"fmt"
	"maps"
	"slices"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/pager"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

var configMaps = corev1.SchemeGroupVersion.WithResource("configmaps")

// Ledger returns the seed's verdicts, or nil if there are none. Those of an earlier installation give way to the latest.
func (o *Objects) Ledger() (*rollout.Ledger, error) {
	if len(o.Verdicts) == 0 {
		return nil, nil
	}
	return rollout.Read(slices.MaxFunc(slices.Collect(maps.Values(o.Verdicts)), func(a, b *corev1.ConfigMap) int {
		return a.CreationTimestamp.Compare(b.CreationTimestamp.Time)
	}))
}

// Peer returns a shoot with the status of its ControlPlane, or for addOn of its Extension. Its Shoot is nil without a Cluster.
func (o *Objects) Peer(controlPlane *extensionsv1alpha1.ControlPlane, addOn bool) rollout.Peer {
	peer := rollout.Peer{Namespace: controlPlane.Namespace, Resources: map[string]*resourcesv1alpha1.ManagedResource{}}
	if cluster := o.Clusters[types.NamespacedName{Name: peer.Namespace}]; cluster != nil {
		peer.Shoot = cluster.Spec.Shoot
	}
	if extension := o.Extension(peer.Namespace); !addOn {
		peer.Status = desired.StatusOf(controlPlane)
	} else if extension != nil {
		peer.Status = desired.StatusOf(extension)
	}
	for _, name := range desired.ControlPlaneResources() {
		if resource := o.ManagedResources[types.NamespacedName{Namespace: peer.Namespace, Name: name}]; resource != nil {
			peer.Resources[name] = resource
		}
	}
	return peer
}

// Extension returns this extension's Extension in a namespace, or nil.
func (o *Objects) Extension(namespace string) *extensionsv1alpha1.Extension {
	return o.Extensions[types.NamespacedName{Namespace: namespace, Name: shootv1alpha1.ExtensionType}]
}

// FetchStatus reads what a live seed says about one namespace, or about all for "". It reads no Secret.
func FetchStatus(ctx context.Context, client dynamic.Interface, namespace string) (*Objects, error) {
	f := newFetcher(client)
	named := func(name string) metav1.ListOptions {
		return metav1.ListOptions{FieldSelector: "metadata.name=" + name}
	}
	type query struct {
		resource  schema.GroupVersionResource
		namespace string
		options   metav1.ListOptions
	}
	queries := []query{
		{controlPlanes, namespace, metav1.ListOptions{}},
		{extensions, namespace, named(shootv1alpha1.ExtensionType)},
		{deployments, namespace, named(ccm.Name)},
		{configMaps, "", metav1.ListOptions{LabelSelector: rollout.Label}},
		{clusters, "", metav1.ListOptions{Limit: 20}}, // each may hold a large CloudProfile
	}
	if namespace != "" {
		queries[len(queries)-1].options = named(namespace)
	}
	for _, name := range append(render.SharedNames(), render.ShootWindows) {
		queries = append(queries, query{managedResources, namespace, named(name)})
	}
	for _, q := range queries {
		if err := f.list(ctx, q.resource, q.namespace, q.options); err != nil {
			return nil, err
		}
	}
	return f.objects, nil
}

// list adds all that match to the export.
func (f *fetcher) list(ctx context.Context, resource schema.GroupVersionResource, namespace string, options metav1.ListOptions) error {
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return f.client.Resource(resource).Namespace(namespace).List(ctx, options)
	})
	if err := pages.EachListItem(ctx, options, func(item runtime.Object) error { return f.add(item.(*unstructured.Unstructured)) }); err != nil {
		return fmt.Errorf("listing %s: %w. Check that the kubeconfig is a seed's, and may list them", resource.Resource, err)
	}
	return nil
}
