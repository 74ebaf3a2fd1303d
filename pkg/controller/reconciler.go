package controller

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	extensionscontroller "github.com/gardener/gardener/extensions/pkg/controller"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/seed"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/seed/reader"
)

const (
	// refusalRetry is long because only new input can help, and gardenlet asks for a reconcile when there is some.
	refusalRetry  = 10 * time.Minute
	shortestPause = 250 * time.Millisecond
)

// reconciler drives ControlPlanes and Extensions alike: it reads, lets package desired decide, and writes.
//
// It keeps Gardener's contract but not its generic reconcilers. Those lose a request when the process ends at the wrong
// moment, show every wait as an error, and cannot go on with a shoot once its operation has succeeded.
type reconciler struct {
	kind
	options  Options
	client   client.Client
	recorder events.EventRecorder
	// verdicts is nil for the kind that does not deploy.
	verdicts *verdictStore

	// refusedAt holds, by UID, the refusals that are not due for a retry. A new process, which may have other files, retries at once.
	refusedAt *cache.Expiring
	// changed holds the resources to reconcile although gardenlet has not asked.
	changed sync.Map
}

// Reconcile carries out the operation that is due, or else follows up on the last one.
func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	resource := r.Object.DeepCopyObject().(extensionsv1alpha1.Object)
	if err := r.client.Get(ctx, request.NamespacedName, resource); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	_, changed := r.changed.LoadAndDelete(request)
	_, refusedLately := r.refusedAt.Get(resource.GetUID())
	due, isDue := dueFor(resource, circumstances{finalizer: r.Finalizer, changed: changed, refusedLately: refusedLately})
	if !isDue {
		return reconcile.Result{}, nil
	}

	op := &operation{reconciler: r, due: due, resource: resource}
	result, err := r.run(ctx, op)
	if changed && err != nil && !op.begun {
		r.changed.Store(request, true)
	}
	if apierrors.IsConflict(err) {
		return reconcile.Result{RequeueAfter: shortestPause}, nil // the cache is about to show a newer request
	}
	return result, err
}

func (r *reconciler) run(ctx context.Context, op *operation) (reconcile.Result, error) {
	resource := op.resource
	cluster, err := extensionscontroller.GetCluster(ctx, r.client, resource.GetNamespace())
	if err != nil {
		return reconcile.Result{}, err
	}
	if cluster.Shoot == nil {
		return reconcile.Result{}, fmt.Errorf("the Cluster %s holds no Shoot", resource.GetNamespace())
	}
	adjusted, isDue := op.due.forShoot(cluster.Shoot)
	if !isDue {
		return reconcile.Result{}, nil
	}
	op.due = adjusted
	if err := op.begin(ctx); err != nil {
		return reconcile.Result{}, err
	}

	namespace := &seed.Namespace{Client: r.client, Cluster: cluster, Name: resource.GetNamespace()}
	outcome, err := r.decide(ctx, namespace, op)
	if err == nil {
		err = namespace.Apply(ctx, outcome.Writes)
	}
	if err != nil {
		return reconcile.Result{}, errors.Join(err, op.fail(ctx, err))
	}
	announce(ctx, r.recorder, resource, outcome, namespace.Written)
	if err := op.conclude(ctx, outcome); err != nil {
		return reconcile.Result{}, err
	}
	pause := r.pause(op, outcome)
	if outcome.NextLook > 0 && (pause == 0 || outcome.NextLook < pause) {
		pause = outcome.NextLook
	}
	return reconcile.Result{RequeueAfter: pause}, nil
}

// decide reads the State, decides, and stores the verdicts that follow.
func (r *reconciler) decide(ctx context.Context, namespace *seed.Namespace, op *operation) (desired.Outcome, error) {
	state, err := namespace.Read(ctx, reader.Occasion{
		Operator:        r.options.Operator,
		OperatorProblem: r.options.OperatorProblem,
		Operation:       op.name,
		Requested:       op.requested,
		Now:             time.Now(),
		Resource:        op.resource,
	})
	if err != nil {
		return desired.Outcome{}, err
	}
	if r.verdicts == nil {
		return r.Decide(state)
	}
	return r.verdicts.Decide(ctx, func(seed rollout.Seed) (desired.Outcome, error) {
		state.Seed, state.Now = seed, time.Now()
		return r.Decide(state)
	})
}

// pause returns the time until the next follow-up or retry, or zero for none. It grows with the time since the status last changed.
func (r *reconciler) pause(op *operation, outcome desired.Outcome) time.Duration {
	last := op.resource.GetExtensionStatus().GetLastOperation()
	if outcome.Fails() {
		r.refusedAt.Set(op.resource.GetUID(), time.Now(), refusalRetry)
	} else if op.name != lifecycle.FollowUp {
		r.refusedAt.Delete(op.resource.GetUID())
	}

	if outcome.FollowUp > 0 && last != nil {
		return min(outcome.FollowUp, max(time.Since(last.LastUpdateTime.Time)/4, shortestPause))
	}
	if refusedAt, ok := r.refusedAt.Get(op.resource.GetUID()); ok && last.State == gardencorev1beta1.LastOperationStateError {
		return time.Until(refusedAt.(time.Time).Add(refusalRetry + time.Second))
	}
	return 0
}
