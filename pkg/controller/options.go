package controller

import (
	"time"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
)

// Options configures a controller.
type Options struct {
	Operator   plan.Operator
	Controller controller.Options
	// IgnoreOperationAnnotation reconciles on every change, and not only when gardenlet asks.
	IgnoreOperationAnnotation bool
	// OperatorProblem says why the operator's files were refused. Every shoot is then refused, and keeps what it runs.
	OperatorProblem error
	// Namespace is the extension's own. The rollouts keep their verdicts there.
	Namespace string
}

// WithBackoff returns the Controller options with at most a minute between retries.
// controller-runtime goes up to 16, which would keep a shoot waiting long after the API server has recovered.
func (o Options) WithBackoff() controller.Options {
	o.Controller.RateLimiter = workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](5*time.Millisecond, time.Minute)
	return o.Controller
}

// Predicates let through every resource that is new to this process, and each request of gardenlet's.
//
// Gardener's own let through every update of a resource that has an operation annotation, so that each status write
// would start another attempt.
func (o Options) Predicates() []predicate.Predicate {
	return []predicate.Predicate{predicate.Funcs{
		UpdateFunc: func(e event.UpdateEvent) bool {
			before, after := e.ObjectOld.GetAnnotations(), e.ObjectNew.GetAnnotations()
			changed := func(key string) bool { return before[key] != after[key] }
			if e.ObjectOld.GetGeneration() != e.ObjectNew.GetGeneration() && (o.IgnoreOperationAnnotation || e.ObjectNew.GetDeletionTimestamp() != nil) {
				return true
			}
			return (after[v1beta1constants.GardenerOperation] != "" || e.ObjectNew.GetDeletionTimestamp() != nil) &&
				(changed(v1beta1constants.GardenerOperation) || changed(v1beta1constants.GardenerTimestamp))
		},
		// Gardener's mapper asks this of each resource of a Cluster that has changed.
		GenericFunc: func(event.GenericEvent) bool { return o.IgnoreOperationAnnotation },
	}}
}
