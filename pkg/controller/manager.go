// Package controller holds what the ControlPlane and the Extension controller share.
package controller

import (
	"context"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// ConfigureManager sets the scheme, cache and client that the controllers rely on.
// Only the watched resources and the Clusters are cached, so that memory does not grow with the rest of the seed.
func ConfigureManager(options *manager.Options) error {
	options.Scheme = runtime.NewScheme()
	options.Cache.DefaultTransform = cache.TransformStripManagedFields()
	options.Cache.ByObject = map[client.Object]cache.ByObject{&extensionsv1alpha1.Cluster{}: {Transform: keepOnlyShoot}}
	options.NewClient = newClient

	builder := runtime.NewSchemeBuilder(
		appsv1.AddToScheme, coordinationv1.AddToScheme, corev1.AddToScheme, extensionsv1alpha1.AddToScheme, resourcesv1alpha1.AddToScheme,
	)
	return builder.AddToScheme(options.Scheme)
}

// keepOnlyShoot drops the CloudProfile and the Seed, which make up most of a Cluster and are never read.
func keepOnlyShoot(object any) (any, error) {
	if cluster, ok := object.(*extensionsv1alpha1.Cluster); ok {
		cluster.ManagedFields = nil
		cluster.Spec = extensionsv1alpha1.ClusterSpec{Shoot: cluster.Spec.Shoot}
	}
	return object, nil
}

// newClient reads from the API server. Gardener's reconcilers read a resource back right after they have
// removed its operation annotation, and would write twice if that came from a cache.
func newClient(config *rest.Config, options client.Options) (client.Client, error) {
	clusters := options.Cache.Reader
	options.Cache = nil
	live, err := client.New(config, options)
	return cachedClusters{Client: live, cache: clusters}, err
}

// cachedClusters reads a Cluster, which is large, from the cache, but never an outdated one. gardenlet updates it just
// before it asks for an operation, and succeeding on the previous Shoot would lose that change until the next one.
type cachedClusters struct {
	client.Client
	cache client.Reader
}

func (c cachedClusters) Get(ctx context.Context, key client.ObjectKey, object client.Object, opts ...client.GetOption) error {
	if cluster, ok := object.(*extensionsv1alpha1.Cluster); ok {
		current := &metav1.PartialObjectMetadata{}
		current.SetGroupVersionKind(extensionsv1alpha1.SchemeGroupVersion.WithKind(extensionsv1alpha1.ClusterResource))
		if err := c.Client.Get(ctx, key, current); err != nil {
			return err
		}
		if c.cache.Get(ctx, key, cluster) == nil && cluster.ResourceVersion == current.ResourceVersion {
			return nil
		}
	}
	return c.Client.Get(ctx, key, object, opts...)
}
