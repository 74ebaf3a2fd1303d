package controller

import (
	"context"
	"errors"
	"io"
	"net/http"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
)

// lenient accepts all that client-go does. A watch that stopped at one odd object would stop for every shoot.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// watchWith returns a watch that reads each event twice. client-go reads it ten times, and one reconcile brings five events.
func watchWith(client rest.Interface, resource string, decode func([]byte) (runtime.Object, error)) toolscache.WatchFuncWithContext {
	return func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
		options.Watch = true
		body, err := request(client, resource, options).Stream(ctx)
		if err != nil {
			return nil, err
		}
		reporter := apierrors.NewClientErrorReporter(http.StatusInternalServerError, http.MethodGet, "ClientWatchDecoding")
		return watch.NewStreamWatcher(newEventDecoder(body, decode), reporter), nil
	}
}

type eventDecoder struct {
	body   io.Closer
	stream *jsontext.Decoder
	decode func([]byte) (runtime.Object, error)
	// event is kept so that its buffer, which is as large as a Cluster, serves again.
	event struct {
		Type   watch.EventType `json:"type"`
		Object jsontext.Value  `json:"object"`
	}
}

func newEventDecoder(body io.ReadCloser, decode func([]byte) (runtime.Object, error)) *eventDecoder {
	return &eventDecoder{body: body, stream: jsontext.NewDecoder(body, lenient), decode: decode}
}

func (d *eventDecoder) Decode() (watch.EventType, runtime.Object, error) {
	if err := json.UnmarshalDecode(d.stream, &d.event); errors.Is(err, io.ErrUnexpectedEOF) {
		// An informer resumes a watch that was cut off only if this error comes unwrapped. Otherwise it lists everything again.
		return "", nil, io.ErrUnexpectedEOF
	} else if err != nil {
		return "", nil, err
	}
	decode := d.decode
	if d.event.Type == watch.Error {
		decode = decodeAs[metav1.Status]
	}
	object, err := decode(d.event.Object)
	return d.event.Type, object, err
}

func (d *eventDecoder) Close() { _ = d.body.Close() }

func decodeAs[T any, P interface {
	*T
	runtime.Object
}](text []byte) (runtime.Object, error) {
	object := P(new(T))
	return object, json.Unmarshal(text, object, lenient)
}

// decodeCluster skips all of the spec but the Shoot.
func decodeCluster(text []byte) (runtime.Object, error) {
	var cluster struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     struct {
			Shoot runtime.RawExtension `json:"shoot"`
		} `json:"spec"`
	}
	err := json.Unmarshal(text, &cluster, lenient)
	return &extensionsv1alpha1.Cluster{ObjectMeta: cluster.Metadata, Spec: extensionsv1alpha1.ClusterSpec{Shoot: cluster.Spec.Shoot}}, err
}
