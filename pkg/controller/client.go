package controller

import (
	"context"
	"reflect"
	"time"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// longestLag is how long the cache may take to see a write. Any longer, and a reconcile is at worst repeated.
const longestLag = time.Minute

// seedClient reads the watched resources from the cache, and everything else from the API server.
type seedClient struct {
	client.Client
	cache client.Reader
	// patched holds, by UID, the answer to the last patch of each watched resource.
	patched *cache.Expiring
}

func newClient(config *rest.Config, options client.Options) (client.Client, error) {
	reader := options.Cache.Reader
	options.Cache = nil
	live, err := client.New(config, options)
	return &seedClient{Client: live, cache: reader, patched: cache.NewExpiring()}, err
}

func watched(object client.Object) bool {
	switch object.(type) {
	case *extensionsv1alpha1.ControlPlane, *extensionsv1alpha1.Extension:
		return true
	default:
		return false
	}
}

func (c *seedClient) Get(ctx context.Context, key client.ObjectKey, object client.Object, opts ...client.GetOption) error {
	if cluster, ok := object.(*extensionsv1alpha1.Cluster); ok {
		return c.getCluster(ctx, key, cluster)
	}
	if watched(object) {
		return c.getWatched(ctx, key, object)
	}
	return c.Client.Get(ctx, key, object, opts...)
}

// getCluster takes a Cluster, which is large, from the cache, but never an outdated one. gardenlet updates it just
// before it asks for an operation, and succeeding on the previous Shoot would lose that change until the next one.
func (c *seedClient) getCluster(ctx context.Context, key client.ObjectKey, cluster *extensionsv1alpha1.Cluster) error {
	current := &metav1.PartialObjectMetadata{}
	current.SetGroupVersionKind(clusterKind)
	if err := c.Client.Get(ctx, key, current); err != nil {
		return err
	}
	if c.cache.Get(ctx, key, cluster) == nil && cluster.ResourceVersion == current.ResourceVersion {
		return nil
	}
	return c.Client.Get(ctx, key, cluster)
}

// getWatched sees this process's own patches before the cache does. A resource would otherwise seem to have its
// operation annotation still, or to lack the outcome of its last operation.
func (c *seedClient) getWatched(ctx context.Context, key client.ObjectKey, object client.Object) error {
	if err := c.cache.Get(ctx, key, object); err != nil {
		return err
	}
	if remembered, ok := c.patched.Get(object.GetUID()); ok {
		patched := remembered.(client.Object)
		if order, _ := resourceversion.CompareResourceVersion(patched.GetResourceVersion(), object.GetResourceVersion()); order > 0 {
			reflect.ValueOf(object).Elem().Set(reflect.ValueOf(patched.DeepCopyObject()).Elem())
		}
	}
	return nil
}

func (c *seedClient) remember(object client.Object, err error) error {
	if err == nil && watched(object) {
		object.SetManagedFields(nil) // as in the cache; they would only make the next patch dearer to compute
		c.patched.Set(object.GetUID(), object.DeepCopyObject(), longestLag)
	}
	return err
}

func (c *seedClient) Patch(ctx context.Context, object client.Object, patch client.Patch, opts ...client.PatchOption) error {
	return c.remember(object, c.Client.Patch(ctx, object, patch, opts...))
}

func (c *seedClient) Status() client.SubResourceWriter {
	return statusWriter{c.Client.Status(), c}
}

type statusWriter struct {
	client.SubResourceWriter
	client *seedClient
}

func (w statusWriter) Patch(ctx context.Context, object client.Object, patch client.Patch, opts ...client.SubResourcePatchOption) error {
	return w.client.remember(object, w.SubResourceWriter.Patch(ctx, object, patch, opts...))
}
