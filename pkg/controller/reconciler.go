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
	logf "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/seed"
)

const (
	// refusalRetry is long because only new input can help, and gardenlet asks for a reconcile when there is some.
	refusalRetry  = 10 * time.Minute
	shortestPause = 250 * time.Millisecond
	// maxConflicts is far more than the few shoots that write the verdicts at one time can cause.
	maxConflicts = 30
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
	// verdicts is nil without rollouts, and for the kind that does not deploy.
	verdicts *verdictStore

	// refusedAt holds, by UID, the refusals that are not due for a retry. A new process, which may have other files, retries at once.
	refusedAt *cache.Expiring
	// changed holds the resources to reconcile although gardenlet has not asked.
	changed sync.Map
}

// Reconcile carries out the operation that is due, or else follows up on the last one.
func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	resource := r.Object.DeepCopyObject().(extensionsv1alpha1.Object)
	if err := r.client.Get(ctx, request.NamespacedName, resource); apierrors.IsNotFound(err) {
		return reconcile.Result{}, r.verdicts.EndTrial(ctx, request.Namespace)
	} else if err != nil {
		return reconcile.Result{}, err
	}
	_, changed := r.changed.LoadAndDelete(request)
	op := r.operationOn(resource, changed)
	if op == nil {
		return reconcile.Result{}, nil
	}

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
	if !op.adjustTo(cluster.Shoot) {
		return reconcile.Result{}, nil
	}
	if err := op.begin(ctx); err != nil {
		return reconcile.Result{}, err
	}

	namespace := &seed.Namespace{Client: r.client, Cluster: cluster, Name: resource.GetNamespace(), State: desired.State{
		Operator:        r.options.Operator,
		OperatorProblem: r.options.OperatorProblem,
		Namespace:       resource.GetNamespace(),
		Operation:       op.name,
		Requested:       op.requested,
	}}
	outcome, err := r.decide(ctx, namespace, resource)
	if err == nil {
		err = namespace.Apply(ctx, outcome)
	}
	if err != nil {
		return reconcile.Result{}, errors.Join(err, op.fail(ctx, err))
	}
	announce(ctx, r.recorder, resource, outcome, namespace.Written)
	if err := op.conclude(ctx, outcome); err != nil {
		return reconcile.Result{}, err
	}
	// The places go last: a shoot without one would get back the image that an outdated status names.
	// The next follow-up frees them if this does not, so that no operation fails for them.
	if outcome.EndTrial && r.verdicts.EndTrial(ctx, namespace.Name) != nil {
		outcome.FollowUp = time.Minute
	}
	return reconcile.Result{RequeueAfter: r.pause(op, outcome)}, nil
}

// decide reads what the decision needs, until it needs no more, and stores its verdicts.
func (r *reconciler) decide(ctx context.Context, namespace *seed.Namespace, resource extensionsv1alpha1.Object) (outcome desired.Outcome, err error) {
	state := &namespace.State
	// Trouble with the verdicts holds images back, and fails no operation.
	doWithoutLedger := func(err error) {
		if err != nil {
			logf.FromContext(ctx).Error(err, "Going on without the rollouts' verdicts")
			state.Ledger = nil
		}
	}
	loadLedger := func() {
		var err error
		state.Ledger, err = r.verdicts.Load(ctx)
		state.LastLedger = state.Ledger
		doWithoutLedger(err)
	}

	loadLedger()
	conflicts := 0
	for err = namespace.Read(ctx, resource, r.Resources); err == nil; {
		state.Now = time.Now()
		var problem error
		switch outcome = r.Decide(*state); {
		case outcome.Needs == desired.NeedServerCertificate:
			err = namespace.ProvideCertificate(ctx)
		case outcome.Needs == desired.NeedInShoot:
			namespace.ReadShoot(ctx)
		case outcome.Needs == desired.NeedPeers:
			state.Peers, problem = r.verdicts.Peers(ctx)
		case outcome.Ledger == nil:
			return outcome, nil
		default:
			if problem = r.verdicts.Save(ctx, outcome.Ledger); problem == nil {
				return outcome, nil
			}
		}
		if apierrors.IsConflict(problem) && conflicts < maxConflicts {
			conflicts++
			loadLedger()
		} else {
			doWithoutLedger(problem)
		}
	}
	return outcome, err
}

// pause returns the time until the next decision, or zero for none. It grows with the time since the status last changed.
func (r *reconciler) pause(op *operation, outcome desired.Outcome) time.Duration {
	last := op.resource.GetExtensionStatus().GetLastOperation()
	if outcome.Refusal != nil && !outcome.GoesOn {
		r.refusedAt.Set(op.resource.GetUID(), time.Now(), refusalRetry)
	} else if op.name != desired.FollowUp {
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
