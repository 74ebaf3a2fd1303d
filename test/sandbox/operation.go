package sandbox

import (
	"context"
	"errors"
	"fmt"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// Operation is what gardenlet can ask of an extension resource.
type Operation string

// The operations. All but Delete are values of the annotation gardener.cloud/operation.
const (
	Reconcile Operation = v1beta1constants.GardenerOperationReconcile
	Migrate   Operation = v1beta1constants.GardenerOperationMigrate
	Restore   Operation = v1beta1constants.GardenerOperationRestore
	Delete    Operation = "delete"
)

// ErrOperationFailed is wrapped, with the description from the status, when the controller reports an error.
var ErrOperationFailed = errors.New("the operation failed")

// Resource is a fixture's ControlPlane or Extension.
type Resource[T extensionsv1alpha1.Object] struct {
	fixture *Fixture
	key     client.ObjectKey
	empty   func() T
	list    client.ObjectList
	setSpec func(T)
}

// ControlPlane returns the shoot's ControlPlane, which has the Shoot's name.
func (f *Fixture) ControlPlane() Resource[*extensionsv1alpha1.ControlPlane] {
	return Resource[*extensionsv1alpha1.ControlPlane]{
		fixture: f,
		key:     client.ObjectKey{Namespace: f.Namespace, Name: f.Shoot.Name},
		empty:   func() *extensionsv1alpha1.ControlPlane { return &extensionsv1alpha1.ControlPlane{} },
		list:    &extensionsv1alpha1.ControlPlaneList{},
		setSpec: func(object *extensionsv1alpha1.ControlPlane) { object.Spec = f.controlPlane().Spec },
	}
}

// Extension returns the shoot's Extension. gardenlet has one only while the Shoot has the entry, and deletes it after.
func (f *Fixture) Extension() Resource[*extensionsv1alpha1.Extension] {
	return Resource[*extensionsv1alpha1.Extension]{
		fixture: f,
		key:     client.ObjectKeyFromObject(f.extension()),
		empty:   func() *extensionsv1alpha1.Extension { return &extensionsv1alpha1.Extension{} },
		list:    &extensionsv1alpha1.ExtensionList{},
		setSpec: func(object *extensionsv1alpha1.Extension) { object.Spec = f.extension().Spec },
	}
}

// Get reads the resource from the seed.
func (r Resource[T]) Get(ctx context.Context) (T, error) {
	object := r.empty()
	return object, r.fixture.Seed.Client.Get(ctx, r.key, object)
}

// Reconcile syncs the fixture, asks for a reconcile and returns its first outcome, as Pending.Wait does.
func (r Resource[T]) Reconcile(ctx context.Context) (T, error) {
	return r.do(ctx, Reconcile, Pending[T].Wait)
}

// Restore syncs the fixture, asks for a restore and returns its first outcome, as Pending.Wait does.
func (r Resource[T]) Restore(ctx context.Context) (T, error) {
	return r.do(ctx, Restore, Pending[T].Wait)
}

// Migrate syncs the fixture, asks for a migration and waits until it has succeeded.
func (r Resource[T]) Migrate(ctx context.Context) (T, error) {
	return r.do(ctx, Migrate, Pending[T].WaitForSuccess)
}

// Delete syncs the fixture, deletes the resource and waits until it is gone.
func (r Resource[T]) Delete(ctx context.Context) error {
	_, err := r.do(ctx, Delete, Pending[T].WaitForSuccess)
	return err
}

func (r Resource[T]) do(ctx context.Context, operation Operation, wait func(Pending[T], context.Context) (T, error)) (T, error) {
	if err := r.fixture.Sync(ctx); err != nil {
		return r.empty(), err
	}
	pending, err := r.Request(ctx, operation)
	if err != nil {
		return r.empty(), err
	}
	return wait(pending, ctx)
}

// Request asks for an operation, and neither syncs nor waits. Reconcile and Restore create the resource or update its spec.
func (r Resource[T]) Request(ctx context.Context, operation Operation) (Pending[T], error) {
	pending := Pending[T]{resource: r, seed: r.fixture.Seed.Client, operation: operation, since: time.Now()}
	err := retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		object := r.empty()
		object.SetNamespace(r.key.Namespace)
		object.SetName(r.key.Name)
		pending.requested = object
		_, err := controllerutil.CreateOrPatch(ctx, pending.seed, object, func() error {
			if operation == Reconcile || operation == Restore {
				r.setSpec(object)
			} else if object.GetResourceVersion() == "" {
				return fmt.Errorf("%T does not exist", object)
			}
			annotations := metav1.ObjectMeta{Annotations: object.GetAnnotations()}
			metav1.SetMetaDataAnnotation(&annotations, v1beta1constants.GardenerTimestamp, pending.since.UTC().Format(time.RFC3339Nano))
			if operation != Delete {
				metav1.SetMetaDataAnnotation(&annotations, v1beta1constants.GardenerOperation, string(operation))
			}
			object.SetAnnotations(annotations.Annotations)
			return nil
		})
		return err
	})
	if err == nil && operation == Delete {
		err = client.IgnoreNotFound(pending.seed.Delete(ctx, pending.requested))
	}
	if err != nil {
		return pending, fmt.Errorf("asking to %s %s: %w", operation, r.key, err)
	}
	return pending, nil
}

// Pending is an operation that was asked for. Its waits follow every change since the request, so they neither miss
// a quick outcome nor mistake an earlier operation's for it.
type Pending[T extensionsv1alpha1.Object] struct {
	resource  Resource[T]
	seed      client.WithWatch
	operation Operation
	requested T
	since     time.Time
}

// Wait returns the resource at the operation's first outcome. If that is an error, it also returns ErrOperationFailed.
// Gomega's Error() accepts no value beside an error, so assert on the two apart.
func (p Pending[T]) Wait(ctx context.Context) (T, error) { return p.wait(ctx, true) }

// WaitForSuccess sits out errors until the operation has succeeded, or until a deleted resource is gone.
func (p Pending[T]) WaitForSuccess(ctx context.Context) (T, error) { return p.wait(ctx, false) }

func (p Pending[T]) wait(ctx context.Context, stopAtError bool) (T, error) {
	progress := &progress[T]{Pending: p, stopAtError: stopAtError, latest: p.requested}
	if err := eventually(ctx, progress.follow); err != nil {
		return progress.latest, fmt.Errorf("waiting to %s %s: %w; last operation: %v", p.operation, p.resource.key, err, progress.last())
	}
	if progress.failed {
		return progress.latest, fmt.Errorf("%w: %s", ErrOperationFailed, progress.last().Description)
	}
	return progress.latest, nil
}

// progress is the state of one wait.
type progress[T extensionsv1alpha1.Object] struct {
	Pending[T]
	stopAtError bool

	latest T
	// interrupted is set once a watch broke, as it does when the API server restarts, and changes may have been missed.
	interrupted bool
	started     bool
	failed      bool
}

func (p *progress[T]) last() *gardencorev1beta1.LastOperation {
	return p.latest.GetExtensionStatus().GetLastOperation()
}

// follow returns nil at the outcome, and an error if its watch ends before.
func (p *progress[T]) follow(ctx context.Context) error {
	from := p.latest.GetResourceVersion()
	if p.interrupted {
		list := p.resource.list.DeepCopyObject().(client.ObjectList)
		if err := p.seed.List(ctx, list, client.InNamespace(p.resource.key.Namespace), client.Limit(1)); err != nil {
			return err
		}
		from = list.GetResourceVersion()
		object := p.resource.empty()
		if err := p.seed.Get(ctx, p.resource.key, object); apierrors.IsNotFound(err) && p.operation == Delete {
			return nil
		} else if err != nil {
			return err
		}
		if p.concludes(object) {
			return nil
		}
	}
	defer func() { p.interrupted = true }()

	watcher, err := p.seed.Watch(ctx, p.resource.list, client.InNamespace(p.resource.key.Namespace),
		client.MatchingFields{"metadata.name": p.resource.key.Name}, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: from}})
	if err != nil {
		return err
	}
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		object, ok := event.Object.(T)
		if !ok {
			return apierrors.FromObject(event.Object)
		}
		if (event.Type == watch.Deleted && p.operation == Delete) || p.concludes(object) {
			return nil
		}
	}
	return errors.New("no outcome yet")
}

var operationTypes = map[Operation]gardencorev1beta1.LastOperationType{
	Migrate: gardencorev1beta1.LastOperationTypeMigrate,
	Restore: gardencorev1beta1.LastOperationTypeRestore,
	Delete:  gardencorev1beta1.LastOperationTypeDelete,
}

// concludes takes in the resource's next state. Gardener's reconcilers remove the annotation before they reconcile,
// but after they migrate or restore.
func (p *progress[T]) concludes(object T) bool {
	p.latest = object
	last := p.last()
	_, annotated := object.GetAnnotations()[v1beta1constants.GardenerOperation]
	if last == nil || (p.operation == Reconcile && annotated) || (p.operation != Reconcile && last.Type != operationTypes[p.operation]) {
		return false
	}
	if last.State == gardencorev1beta1.LastOperationStateProcessing {
		p.started = true
		return false
	}
	if p.interrupted && !last.LastUpdateTime.Time.Before(p.since.Truncate(time.Second)) {
		p.started = true
	}
	if !p.started {
		return false
	}
	if last.State == gardencorev1beta1.LastOperationStateSucceeded {
		return p.operation != Delete && !annotated
	}
	p.failed = p.stopAtError
	return p.failed
}
