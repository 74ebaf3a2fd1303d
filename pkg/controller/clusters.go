package controller

import (
	"context"
	"time"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	toolscache "k8s.io/client-go/tools/cache"
)

// clustersPerPage keeps a page at a few megabytes.
const clustersPerPage = 10

// keepOnlyShoot drops the CloudProfile and the Seed, which make up most of a Cluster and are never read.
func keepOnlyShoot(object any) (any, error) {
	if cluster, ok := object.(*extensionsv1alpha1.Cluster); ok {
		cluster.ManagedFields = nil
		cluster.Spec = extensionsv1alpha1.ClusterSpec{Shoot: cluster.Spec.Shoot}
	}
	return object, nil
}

// newInformer lists Clusters page by page, and trims each page at once. Where the API server does not stream lists,
// an informer would otherwise hold all of them whole before it trims the first.
func newInformer(source toolscache.ListerWatcher, object runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
	if _, ok := object.(*extensionsv1alpha1.Cluster); ok {
		whole := toolscache.ToListerWatcherWithContext(source)
		source = &toolscache.ListWatch{
			WatchFuncWithContext: whole.WatchWithContext,
			ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
				// With a resource version the server may answer from its cache, and then ignores the limit.
				page, err := whole.ListWithContext(ctx, metav1.ListOptions{Limit: clustersPerPage, Continue: options.Continue})
				if list, ok := page.(*extensionsv1alpha1.ClusterList); ok && err == nil {
					for i := range list.Items {
						_, _ = keepOnlyShoot(&list.Items[i])
					}
				}
				return page, err
			},
		}
	}
	return toolscache.NewSharedIndexInformer(source, object, resync, indexers)
}
