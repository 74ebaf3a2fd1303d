package export

import (
	"context"
	"sync"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"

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

// parallelShoots is how many shoots Fetch reads at a time. Each takes about twenty requests, one after the other.
const parallelShoots = 16

// Fetch reads one namespace of a live seed, or all for "". It asks for Secrets by name, and only for those it needs.
// It calls progress after each shoot, one call at a time.
func Fetch(ctx context.Context, client kubernetes.Interface, namespace string, progress func(done, total int)) (*Objects, error) {
	f := fetcher{client: client, objects: &Objects{Live: true}}
	if err := list(ctx, client, controlPlanes, namespace, metav1.ListOptions{}, &f.objects.ControlPlanes); err != nil {
		return nil, err
	}
	if err := f.verdicts(ctx); ignoreForbidden(err) != nil {
		return nil, err
	}

	var (
		shoots = f.objects.Azure("")
		lock   sync.Mutex
		done   int
	)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelShoots)
	for _, controlPlane := range shoots {
		group.Go(func() error {
			one := fetcher{client: client, objects: &Objects{}}
			if err := one.shoot(ctx, controlPlane); err != nil {
				return err
			}
			lock.Lock()
			defer lock.Unlock()
			f.addShoot(one.objects)
			done++
			progress(done, len(shoots))
			return nil
		})
	}
	return f.objects, group.Wait()
}

// FetchStatus reads what a live seed says about one namespace, or about all for "". It reads no Secret.
func FetchStatus(ctx context.Context, client kubernetes.Interface, namespace string) (*Objects, error) {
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

// fetcher is the reader's source for a live seed. It keeps each object that the reader asks for, so the result is the
// export that an operator could have made by hand.
type fetcher struct {
	client  kubernetes.Interface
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

// addShoot takes over what another fetcher has read about one shoot.
func (f fetcher) addShoot(shoot *Objects) {
	f.objects.Clusters.merge(shoot.Clusters)
	f.objects.Extensions.merge(shoot.Extensions)
	f.objects.Secrets.merge(shoot.Secrets)
	f.objects.Deployments.merge(shoot.Deployments)
	f.objects.DNSRecords.merge(shoot.DNSRecords)
	f.objects.ManagedResources.merge(shoot.ManagedResources)
}

// ignoreForbidden is for objects that only make the answer more exact. An account that may not read them still gets an answer.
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
