package export

import (
	"cmp"
	"context"
	"fmt"
	"path"

	jsonv2 "github.com/go-json-experiment/json"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
)

// pageSize is kubectl's default.
const pageSize = 500

// get returns an object, or nil if it does not exist. It asks the seed only for one that is not in the index yet.
func get[T any, P object[T]](ctx context.Context, client kubernetes.Interface, resource schema.GroupVersionResource, key types.NamespacedName, index *Index[T]) (*T, error) {
	if known := (*index)[key]; known != nil {
		return known, nil
	}
	found := new(T)
	err := send(ctx, newRequest(client, resource, key.Namespace).Name(key.Name), found)
	if apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading %s %s: %w", resource.Resource, path.Join(key.Namespace, key.Name), err)
	}
	add[T, P](index, found)
	return found, nil
}

// list adds all objects that match to the index.
func list[T any, P object[T]](ctx context.Context, client kubernetes.Interface, resource schema.GroupVersionResource, namespace string, options metav1.ListOptions, index *Index[T]) error {
	options.Limit = cmp.Or(options.Limit, pageSize)
	for {
		var page struct {
			Metadata metav1.ListMeta `json:"metadata"`
			Items    []*T            `json:"items"`
		}
		if err := send(ctx, newRequest(client, resource, namespace).VersionedParams(&options, scheme.ParameterCodec), &page); err != nil {
			return fmt.Errorf("listing %s: %w. Check that the kubeconfig is a seed's, and may list them", resource.Resource, err)
		}
		for _, item := range page.Items {
			add[T, P](index, item)
		}
		if options.Continue = page.Metadata.Continue; options.Continue == "" {
			return nil
		}
	}
}

func newRequest(client kubernetes.Interface, resource schema.GroupVersionResource, namespace string) *rest.Request {
	root := "/apis"
	if resource.Group == "" {
		root = "/api"
	}
	return client.CoreV1().RESTClient().Get().SetHeader("Accept", runtime.ContentTypeJSON).
		AbsPath(root, resource.GroupVersion().String()).NamespaceIfScoped(namespace, namespace != "").Resource(resource.Resource)
}

// send decodes the answer straight into a struct. client-go's dynamic client would first build a map of each
// CloudProfile, which is most of what a seed sends and which nothing here reads.
func send(ctx context.Context, request *rest.Request, into any) error {
	result := request.Do(ctx)
	if err := result.Error(); err != nil {
		return err
	}
	body, _ := result.Raw()
	return jsonv2.Unmarshal(body, into)
}
