package export

import (
	"context"
	"fmt"
	"path"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/pager"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

var (
	clusters         = extensionsv1alpha1.SchemeGroupVersion.WithResource("clusters")
	controlPlanes    = extensionsv1alpha1.SchemeGroupVersion.WithResource("controlplanes")
	dnsRecords       = extensionsv1alpha1.SchemeGroupVersion.WithResource("dnsrecords")
	extensions       = extensionsv1alpha1.SchemeGroupVersion.WithResource("extensions")
	deployments      = appsv1.SchemeGroupVersion.WithResource("deployments")
	managedResources = resourcesv1alpha1.SchemeGroupVersion.WithResource("managedresources")
	configMaps       = corev1.SchemeGroupVersion.WithResource("configmaps")
	secrets          = corev1.SchemeGroupVersion.WithResource("secrets")
)

// Fetch reads one namespace of a live seed, or all for "". It asks for Secrets by name, and only for those it needs.
func Fetch(ctx context.Context, client dynamic.Interface, namespace string) (*Objects, error) {
	f := fetcher{client: client, objects: &Objects{Live: true}}
	if err := list(ctx, client, controlPlanes, namespace, metav1.ListOptions{}, &f.objects.ControlPlanes); err != nil {
		return nil, err
	}
	if err := f.verdicts(ctx); ignoreForbidden(err) != nil {
		return nil, err
	}
	for _, controlPlane := range f.objects.Azure() {
		if err := f.shoot(ctx, controlPlane); err != nil {
			return nil, err
		}
	}
	return f.objects, nil
}

// FetchStatus reads what a live seed says about one namespace, or about all for "". It reads no Secret.
func FetchStatus(ctx context.Context, client dynamic.Interface, namespace string) (*Objects, error) {
	f := fetcher{client: client, objects: &Objects{Live: true}}
	named := func(name string) metav1.ListOptions {
		return metav1.ListOptions{FieldSelector: "metadata.name=" + name}
	}
	someClusters := metav1.ListOptions{Limit: 20} // each may hold a large CloudProfile
	if namespace != "" {
		someClusters = named(namespace)
	}

	queries := []func() error{
		func() error {
			return list(ctx, client, controlPlanes, namespace, metav1.ListOptions{}, &f.objects.ControlPlanes)
		},
		func() error {
			return list(ctx, client, extensions, namespace, named(shootv1alpha1.ExtensionType), &f.objects.Extensions)
		},
		func() error {
			return list(ctx, client, deployments, namespace, named(ccm.Name), &f.objects.Deployments)
		},
		func() error { return f.verdicts(ctx) },
		func() error { return list(ctx, client, clusters, "", someClusters, &f.objects.Clusters) },
	}
	for _, name := range append(render.SharedNames(), render.ShootWindows) {
		queries = append(queries, func() error {
			return list(ctx, client, managedResources, namespace, named(name), &f.objects.ManagedResources)
		})
	}
	for _, query := range queries {
		if err := query(); err != nil {
			return nil, err
		}
	}
	return f.objects, nil
}

// fetcher makes the export that an operator could have made by hand. As the reader's source, it keeps what it is asked for.
type fetcher struct {
	client  dynamic.Interface
	objects *Objects
}

func (f fetcher) verdicts(ctx context.Context) error {
	return list(ctx, f.client, configMaps, "", metav1.ListOptions{LabelSelector: rollout.Label}, &f.objects.Verdicts)
}

// shoot fetches all that a decision about one shoot depends on, in either mode.
func (f fetcher) shoot(ctx context.Context, controlPlane *extensionsv1alpha1.ControlPlane) error {
	cluster, err := get(ctx, f.client, clusters, types.NamespacedName{Name: controlPlane.Namespace}, &f.objects.Clusters)
	if cluster == nil || cluster.Spec.Shoot == nil {
		return err
	}
	extension := types.NamespacedName{Namespace: controlPlane.Namespace, Name: shootv1alpha1.ExtensionType}
	if _, err := get(ctx, f.client, extensions, extension, &f.objects.Extensions); ignoreForbidden(err) != nil {
		return err
	}
	for _, addOn := range []bool{false, true} {
		if _, err := f.objects.read(ctx, f, plan.Operator{AddOn: addOn}, controlPlane); err != nil {
			return err
		}
	}
	return nil
}

// ignoreForbidden is for objects that only sharpen the answer, so that an account which may not read them still gets one.
func ignoreForbidden(err error) error {
	if apierrors.IsForbidden(err) {
		return nil
	}
	return err
}

func (f fetcher) Secret(ctx context.Context, key types.NamespacedName) (*corev1.Secret, error) {
	return get(ctx, f.client, secrets, key, &f.objects.Secrets)
}

func (f fetcher) Deployment(ctx context.Context, key types.NamespacedName) (*appsv1.Deployment, error) {
	deployment, err := get(ctx, f.client, deployments, key, &f.objects.Deployments)
	return deployment, ignoreForbidden(err)
}

func (f fetcher) DNSRecord(ctx context.Context, key types.NamespacedName) (*extensionsv1alpha1.DNSRecord, error) {
	return get(ctx, f.client, dnsRecords, key, &f.objects.DNSRecords)
}

func (f fetcher) ManagedResource(ctx context.Context, key types.NamespacedName) (*resourcesv1alpha1.ManagedResource, error) {
	return get(ctx, f.client, managedResources, key, &f.objects.ManagedResources)
}

func (fetcher) Labelled(context.Context, string) (managedresource.Stored, error) {
	return managedresource.Stored{}, nil
}

// get returns an object, or nil if it does not exist. It asks the seed only for one that is not in the index yet.
func get[T any](ctx context.Context, client dynamic.Interface, resource schema.GroupVersionResource, key types.NamespacedName, index *map[types.NamespacedName]*T) (*T, error) {
	if known := (*index)[key]; known != nil {
		return known, nil
	}
	object, err := client.Resource(resource).Namespace(key.Namespace).Get(ctx, key.Name, metav1.GetOptions{})
	if err == nil {
		err = add(index, object)
	}
	if err != nil && !apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("reading %s %s: %w", resource.Resource, path.Join(key.Namespace, key.Name), err)
	}
	return (*index)[key], nil
}

// list adds all that match to the index.
func list[T any](ctx context.Context, client dynamic.Interface, resource schema.GroupVersionResource, namespace string, options metav1.ListOptions, index *map[types.NamespacedName]*T) error {
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return client.Resource(resource).Namespace(namespace).List(ctx, options)
	})
	err := pages.EachListItem(ctx, options, func(item runtime.Object) error { return add(index, item.(*unstructured.Unstructured)) })
	if err != nil {
		return fmt.Errorf("listing %s: %w. Check that the kubeconfig is a seed's, and may list them", resource.Resource, err)
	}
	return nil
}

func add[T any](index *map[types.NamespacedName]*T, object *unstructured.Unstructured) error {
	object.SetManagedFields(nil) // they would be most of what is kept
	typed := new(T)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, typed); err != nil {
		return err
	}
	if *index == nil {
		*index = map[types.NamespacedName]*T{}
	}
	(*index)[types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}] = typed
	return nil
}
