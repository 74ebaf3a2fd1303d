package sandbox

import (
	"context"
	"errors"
	"fmt"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
)

// Operation is what gardenlet can ask of an extension resource.
type Operation string

// These are the operations, with the names that they have in a resource's status.
const (
	Reconcile = Operation(gardencorev1beta1.LastOperationTypeReconcile)
	Migrate   = Operation(gardencorev1beta1.LastOperationTypeMigrate)
	Restore   = Operation(gardencorev1beta1.LastOperationTypeRestore)
	Delete    = Operation(gardencorev1beta1.LastOperationTypeDelete)
)

// ErrOperationFailed is wrapped, with the description from the status, when the controller reports an error.
var ErrOperationFailed = errors.New("the operation failed")

// Resource is a fixture's ControlPlane or Extension, for one operation at a time. Fixture has the whole flows.
type Resource[T extensionsv1alpha1.Object] struct {
	fixture *Fixture
	key     client.ObjectKey
	empty   func() T
	list    client.ObjectList
	steps   func(client.Client) map[Operation]step
}

// ControlPlane returns the shoot's ControlPlane, which has the Shoot's name.
func (f *Fixture) ControlPlane() Resource[*extensionsv1alpha1.ControlPlane] {
	return Resource[*extensionsv1alpha1.ControlPlane]{
		fixture: f,
		key:     client.ObjectKey{Namespace: f.Namespace, Name: f.Shoot.Name},
		empty:   func() *extensionsv1alpha1.ControlPlane { return &extensionsv1alpha1.ControlPlane{} },
		list:    &extensionsv1alpha1.ControlPlaneList{},
		steps:   f.controlPlaneSteps,
	}
}

// Extension returns the shoot's Extension. gardenlet creates it while the Shoot lists this extension, and deletes it once
// the Shoot no longer does.
func (f *Fixture) Extension() Resource[*extensionsv1alpha1.Extension] {
	return Resource[*extensionsv1alpha1.Extension]{
		fixture: f,
		key:     client.ObjectKeyFromObject(f.extension()),
		empty:   func() *extensionsv1alpha1.Extension { return &extensionsv1alpha1.Extension{} },
		list:    &extensionsv1alpha1.ExtensionList{},
		steps:   f.extensionSteps,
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

// Request lets gardenlet's component ask for an operation. It does not sync the fixture, and it does not wait. Reconcile
// and Restore create the resource or update its spec. Migrate and Delete do nothing if the resource does not exist.
func (r Resource[T]) Request(ctx context.Context, operation Operation) (Pending[T], error) {
	pending := Pending[T]{resource: r, seed: r.fixture.Seed.Client, operation: operation}
	write := func(object client.Object, send func() error) error {
		if controlPlane, ok := object.(*extensionsv1alpha1.ControlPlane); ok && r.fixture.EditControlPlane != nil && (operation == Reconcile || operation == Restore) {
			r.fixture.EditControlPlane(&controlPlane.Spec)
		}
		err := send()
		if written, ok := object.(T); ok && err == nil {
			pending.resourceVersion = written.GetResourceVersion()
			pending.joined = operation.stateIn(written) == gardencorev1beta1.LastOperationStateProcessing
		}
		return err
	}
	step := r.steps(interceptor.NewClient(pending.seed, interceptor.Funcs{
		Create: func(ctx context.Context, c client.WithWatch, object client.Object, options ...client.CreateOption) error {
			return write(object, func() error { return c.Create(ctx, object, options...) })
		},
		Patch: func(ctx context.Context, c client.WithWatch, object client.Object, patch client.Patch, options ...client.PatchOption) error {
			return write(object, func() error { return c.Patch(ctx, object, patch, options...) })
		},
	}))[operation]
	pending.gardenletWait = step.wait
	if err := step.request(ctx); err != nil {
		return pending, fmt.Errorf("asking to %s %s: %w", operation, r.key, err)
	}
	return pending, nil
}

// Pending is an operation that was requested. It counts as a success only when gardenlet's own wait says so.
type Pending[T extensionsv1alpha1.Object] struct {
	resource  Resource[T]
	seed      client.WithWatch
	operation Operation
	// resourceVersion is that of the request, and empty if there was nothing to ask.
	resourceVersion string
	// joined is set if the operation was under way when the request arrived, so that no later change shows its start.
	joined        bool
	gardenletWait func(context.Context) error
}

// Wait returns the resource at the operation's first outcome. If that outcome is an error, it returns both the resource
// and ErrOperationFailed. Assert on the two separately, because Gomega's Error() fails if a value comes with the error.
func (p Pending[T]) Wait(ctx context.Context) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()
	if object, failed := p.firstOutcome(ctx); failed {
		return object, fmt.Errorf("%w: %s", ErrOperationFailed, object.GetExtensionStatus().GetLastOperation().Description)
	}
	return p.insist(ctx)
}

// WaitForSuccess waits until the operation has succeeded, or until a deleted resource is gone. It ignores errors on the
// way.
func (p Pending[T]) WaitForSuccess(ctx context.Context) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()
	p.firstOutcome(ctx)
	return p.insist(ctx)
}

// insist repeats gardenlet's wait, which gives up on a lasting error and on an API server that is away.
func (p Pending[T]) insist(ctx context.Context) (T, error) {
	object := p.resource.empty()
	err := eventually(ctx, func(ctx context.Context) error {
		if err := p.gardenletWait(ctx); err != nil {
			return err
		}
		return client.IgnoreNotFound(p.seed.Get(ctx, p.resource.key, object))
	})
	if err != nil {
		return object, fmt.Errorf("waiting to %s %s: %w", p.operation, p.resource.key, err)
	}
	return object, nil
}

// firstOutcome follows every change since the request, until the operation has an outcome or the watch breaks.
// gardenlet's wait polls, and the status counts in seconds. Alone it would miss a brief error, and could take the
// previous outcome for this one in a test that is quick.
func (p Pending[T]) firstOutcome(ctx context.Context) (object T, failed bool) {
	if p.resourceVersion == "" {
		return object, false
	}
	watcher, err := p.seed.Watch(ctx, p.resource.list, client.InNamespace(p.resource.key.Namespace),
		client.MatchingFields{"metadata.name": p.resource.key.Name}, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: p.resourceVersion}})
	if err != nil {
		return object, false
	}
	defer watcher.Stop()

	started := p.joined
	for event := range watcher.ResultChan() {
		object, ok := event.Object.(T)
		if !ok || event.Type == watch.Deleted {
			break
		}
		switch state := p.operation.stateIn(object); {
		case state == "":
		case state == gardencorev1beta1.LastOperationStateProcessing:
			started = true
		case started && state != gardencorev1beta1.LastOperationStateSucceeded:
			return object, true
		case started && !annotated(object):
			return object, false
		}
	}
	return object, false
}

// stateIn returns the state in a resource's status, or nothing if that belongs to another operation.
func (o Operation) stateIn(object extensionsv1alpha1.Object) gardencorev1beta1.LastOperationState {
	// Gardener's reconcilers remove the annotation before they reconcile, but after they migrate or restore.
	last := object.GetExtensionStatus().GetLastOperation()
	if last == nil || (o == Reconcile && annotated(object)) || (o != Reconcile && Operation(last.Type) != o) {
		return ""
	}
	return last.State
}

func annotated(object client.Object) bool {
	_, found := object.GetAnnotations()[v1beta1constants.GardenerOperation]
	return found
}
