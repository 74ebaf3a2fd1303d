package seed

import (
	"context"
	"reflect"
	"sync"
	"time"

	extensionsconfigv1alpha1 "github.com/gardener/gardener/extensions/pkg/apis/config/v1alpha1"
	"github.com/gardener/gardener/extensions/pkg/util"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	logf "sigs.k8s.io/controller-runtime/pkg/log"
)

// sampler reads the evidence of one decision from one cluster. It sends no request twice, and none after an error.
type sampler struct {
	ctx     context.Context // it lasts for one decision, and the decision's code takes none
	cluster string
	connect func() (client.Reader, error)
	// budget is the time that is left for all further requests.
	budget  time.Duration
	answers map[question]any
	problem error
}

// query selects an object by its name, or else a list.
type query struct {
	namespace, name string
	labels, fields  string
	limit           int64
}

type question struct {
	kind reflect.Type
	query
}

func sampleSeed(ctx context.Context, seed client.Reader) *sampler {
	connect := func() (client.Reader, error) { return seed, nil }
	return &sampler{ctx: ctx, cluster: "seed", connect: connect, budget: time.Minute, answers: map[question]any{}}
}

func sampleShoot(ctx context.Context, seed client.Client, namespace string) *sampler {
	connect := sync.OnceValues(func() (client.Reader, error) {
		// The requests go one at a time, so they need no limit on their rate.
		options := extensionsconfigv1alpha1.RESTOptions{QPS: new(float32(-1))}
		_, shoot, err := util.NewClientForShoot(ctx, seed, namespace, client.Options{Mapper: evidenceKinds()}, options)
		return shoot, err
	})
	return &sampler{ctx: ctx, cluster: "shoot", connect: connect, budget: shootTimeout, answers: map[question]any{}}
}

// evidenceKinds saves the requests for discovery, which each new client would repeat.
var evidenceKinds = sync.OnceValue(func() meta.RESTMapper {
	mapper := meta.NewDefaultRESTMapper(nil)
	mapper.Add(corev1.SchemeGroupVersion.WithKind("Node"), meta.RESTScopeRoot)
	mapper.Add(corev1.SchemeGroupVersion.WithKind("Pod"), meta.RESTScopeNamespace)
	mapper.Add(corev1.SchemeGroupVersion.WithKind("Event"), meta.RESTScopeNamespace)
	mapper.Add(appsv1.SchemeGroupVersion.WithKind("DaemonSet"), meta.RESTScopeNamespace)
	mapper.Add(coordinationv1.SchemeGroupVersion.WithKind("Lease"), meta.RESTScopeNamespace)
	return mapper
})

// sampleOne returns an object, or nil if it does not exist.
func sampleOne[T any, P object[T]](s *sampler, namespace, name string) (*T, error) {
	return sample(s, query{namespace: namespace, name: name}, func(ctx context.Context, reader client.Reader) (*T, error) {
		return get[T, P](ctx, reader, client.ObjectKey{Namespace: namespace, Name: name})
	})
}

// sampleList returns the first page of a list.
func sampleList[T any, P interface {
	*T
	client.ObjectList
}](s *sampler, q query) (T, error) {
	return sample(s, q, func(ctx context.Context, reader client.Reader) (list T, err error) {
		err = reader.List(ctx, P(&list), &client.ListOptions{
			Namespace: q.namespace, Limit: q.limit, Raw: &metav1.ListOptions{LabelSelector: q.labels, FieldSelector: q.fields},
		})
		return list, err
	})
}

func sample[T any](s *sampler, q query, read func(context.Context, client.Reader) (T, error)) (answer T, err error) {
	key := question{reflect.TypeFor[T](), q}
	if known, ok := s.answers[key]; ok {
		return known.(T), nil
	}
	if s.problem != nil {
		return answer, s.problem
	}

	reader, err := s.connect()
	if err == nil {
		began := time.Now()
		ctx, cancel := context.WithTimeout(s.ctx, s.budget)
		defer cancel()
		answer, err = read(ctx, reader)
		s.budget -= time.Since(began)
	}
	if err != nil {
		s.problem = err
		logf.FromContext(s.ctx).Info("Cannot read how the images are doing", "cluster", s.cluster, "problem", err.Error())
		return answer, err
	}
	s.answers[key] = answer
	return answer, nil
}
