package controller

import (
	"time"

	extensionspredicate "github.com/gardener/gardener/extensions/pkg/predicate"
	"github.com/gardener/gardener/pkg/utils/kubernetes/health"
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
}

// WithBackoff returns the Controller options with at most a minute between retries.
// controller-runtime goes up to 16, which would keep a shoot waiting long after the API server has recovered.
func (o Options) WithBackoff() controller.Options {
	o.Controller.RateLimiter = workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](5*time.Millisecond, time.Minute)
	return o.Controller
}

// Predicates are Gardener's, without the one that filters out failed shoots. That one drops an event for good when
// it cannot read the Cluster, and Gardener's reconcilers skip failed shoots anyway.
func (o Options) Predicates() []predicate.Predicate {
	gardeners := predicate.And(extensionspredicate.DefaultControllerPredicates(o.IgnoreOperationAnnotation)...)
	return []predicate.Predicate{predicate.Or(gardeners, awaitedAtStart)}
}

// awaitedAtStart resumes whatever gardenlet is still waiting for. Gardener's reconcilers remove the operation
// annotation before they record that they have begun, so its predicates lose an operation that is killed in between.
var awaitedAtStart = predicate.Funcs{
	CreateFunc:  func(e event.CreateEvent) bool { return health.CheckExtensionObject(e.Object) != nil },
	UpdateFunc:  func(event.UpdateEvent) bool { return false },
	DeleteFunc:  func(event.DeleteEvent) bool { return false },
	GenericFunc: func(event.GenericEvent) bool { return false },
}
