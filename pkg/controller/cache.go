package controller

import (
	"context"
	"time"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
)

// clustersPerPage keeps a page at a few megabytes.
const clustersPerPage = 10

var clusterKind = extensionsv1alpha1.SchemeGroupVersion.WithKind(extensionsv1alpha1.ClusterResource)

// newCache keeps only the Shoot of each Cluster. The CloudProfile and the Seed make up most of one, and are never read.
// It also gives each cached kind a watch that is cheap to decode.
func newCache(config *rest.Config, options cache.Options) (cache.Cache, error) {
	client, err := apiutil.RESTClientForGVK(clusterKind, true, false, config, serializer.NewCodecFactory(options.Scheme), options.HTTPClient)
	if err != nil {
		return nil, err
	}
	options.NewInformer = func(source toolscache.ListerWatcher, object runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
		list := toolscache.ToListerWithContext(source).ListWithContext
		switch object.(type) {
		case *extensionsv1alpha1.Cluster:
			source = &toolscache.ListWatch{ListWithContextFunc: listClusters(client), WatchFuncWithContext: watchWith(client, "clusters", decodeCluster)}
		case *extensionsv1alpha1.ControlPlane:
			source = &toolscache.ListWatch{ListWithContextFunc: list, WatchFuncWithContext: watchWith(client, "controlplanes", decodeAs[extensionsv1alpha1.ControlPlane])}
		case *extensionsv1alpha1.Extension:
			source = &toolscache.ListWatch{ListWithContextFunc: list, WatchFuncWithContext: watchWith(client, "extensions", decodeAs[extensionsv1alpha1.Extension])}
		}
		return toolscache.NewSharedIndexInformer(source, object, resync, indexers)
	}
	return cache.New(config, options)
}

// listClusters trims each page at once. Where the API server does not stream lists, an informer would hold all Clusters whole.
func listClusters(client rest.Interface) toolscache.ListWithContextFunc {
	return func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		// With a resource version the server may answer from its cache, and then ignores the limit.
		page := &extensionsv1alpha1.ClusterList{}
		err := request(client, "clusters", metav1.ListOptions{Limit: clustersPerPage, Continue: options.Continue}).Do(ctx).Into(page)
		for i, cluster := range page.Items {
			page.Items[i].Spec = extensionsv1alpha1.ClusterSpec{Shoot: cluster.Spec.Shoot}
		}
		return page, err
	}
}

func request(client rest.Interface, resource string, options metav1.ListOptions) *rest.Request {
	return client.Get().Resource(resource).SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion)
}
