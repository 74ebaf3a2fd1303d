package controller

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
)

// clustersPerPage keeps a page at a few megabytes.
const clustersPerPage = 10

var clusterKind = extensionsv1alpha1.SchemeGroupVersion.WithKind(extensionsv1alpha1.ClusterResource)

// newCache keeps only the Shoot of each Cluster. The CloudProfile and the Seed make up most of one, and are never read.
func newCache(config *rest.Config, options cache.Options) (cache.Cache, error) {
	client, err := apiutil.RESTClientForGVK(clusterKind, true, false, config, serializer.NewCodecFactory(options.Scheme), options.HTTPClient)
	if err != nil {
		return nil, err
	}
	options.NewInformer = func(source toolscache.ListerWatcher, object runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
		if _, ok := object.(*extensionsv1alpha1.Cluster); ok {
			source = &toolscache.ListWatch{ListWithContextFunc: clusters{client}.list, WatchFuncWithContext: clusters{client}.watch}
		}
		return toolscache.NewSharedIndexInformer(source, object, resync, indexers)
	}
	return cache.New(config, options)
}

type clusters struct{ client rest.Interface }

func (c clusters) request(options metav1.ListOptions) *rest.Request {
	return c.client.Get().Resource("clusters").SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion)
}

// list trims each page at once. Where the API server does not stream lists, an informer would hold all Clusters whole.
func (c clusters) list(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
	// With a resource version the server may answer from its cache, and then ignores the limit.
	page := &extensionsv1alpha1.ClusterList{}
	err := c.request(metav1.ListOptions{Limit: clustersPerPage, Continue: options.Continue}).Do(ctx).Into(page)
	for i, cluster := range page.Items {
		page.Items[i].Spec = extensionsv1alpha1.ClusterSpec{Shoot: cluster.Spec.Shoot}
	}
	return page, err
}

func (c clusters) watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	options.Watch = true
	body, err := c.request(options).Stream(ctx)
	if err != nil {
		return nil, err
	}
	reporter := apierrors.NewClientErrorReporter(http.StatusInternalServerError, http.MethodGet, "ClientWatchDecoding")
	return watch.NewStreamWatcher(clusterEvents{body, json.NewDecoder(body)}, reporter), nil
}

// clusterEvents decodes each event once. client-go reads it several times, which adds a third to the CPU of a reconcile.
type clusterEvents struct {
	body    io.Closer
	decoder *json.Decoder
}

func (e clusterEvents) Decode() (watch.EventType, runtime.Object, error) {
	var event struct {
		Type   watch.EventType
		Object struct {
			metav1.Status                   // of an error
			Metadata      metav1.ObjectMeta `json:"metadata"`
			Spec          struct{ Shoot runtime.RawExtension }
		}
	}
	err := e.decoder.Decode(&event)
	if event.Type == watch.Error {
		return event.Type, &event.Object.Status, err
	}
	return event.Type, &extensionsv1alpha1.Cluster{ObjectMeta: event.Object.Metadata, Spec: extensionsv1alpha1.ClusterSpec{Shoot: event.Object.Spec.Shoot}}, err
}

func (e clusterEvents) Close() { _ = e.body.Close() }
