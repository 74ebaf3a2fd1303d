package controller

import (
	"cmp"
	"context"
	"errors"
	"strings"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/gardener/gardener/pkg/controllerutils"
	"github.com/gardener/gardener/pkg/controllerutils/mapper"
	predicateutils "github.com/gardener/gardener/pkg/controllerutils/predicate"
	"k8s.io/apimachinery/pkg/util/cache"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
)

// kind is what sets the two controllers apart.
type kind struct {
	// Name is that of the Kubernetes kind.
	Name string
	// Type is the spec.type of the resources to reconcile.
	Type      string
	Finalizer string
	Object    extensionsv1alpha1.Object
	List      client.ObjectList
	StatusOf  func(extensionsv1alpha1.Object) *extensionsv1alpha1.DefaultStatus
	// Deploys is set for the kind that writes ManagedResources in the operator's mode.
	Deploys bool

	Decide func(desired.State) (desired.Outcome, error)
}

// add adds the controller for a kind to a manager that was made with ConfigureManager.
func add(mgr manager.Manager, kind kind, options Options) error {
	if options.OperatorProblem != nil {
		configRefused.Set(1)
	}
	if err := addMetrics(mgr, kind.Name, kind.List, kind.Deploys); err != nil {
		return err
	}
	r := &reconciler{
		kind:      kind,
		options:   options,
		client:    mgr.GetClient(),
		recorder:  mgr.GetEventRecorder(shootv1alpha1.ExtensionType),
		refusedAt: cache.NewExpiring(),
	}
	if kind.Deploys {
		if err := r.addRollouts(mgr); err != nil {
			return err
		}
	}

	controllerOptions := options.WithBackoff()
	controllerOptions.ReconciliationTimeout = cmp.Or(controllerOptions.ReconciliationTimeout, controllerutils.DefaultReconciliationTimeout)
	predicates := predicateutils.AddTypeAndClassPredicates(options.Predicates(), nil, kind.Type)
	b := builder.ControllerManagedBy(mgr).Named(strings.ToLower(kind.Name)).WithOptions(controllerOptions)
	if !options.IgnoreOperationAnnotation {
		return b.For(kind.Object, builder.WithPredicates(predicates...)).Complete(r)
	}

	newList := func() client.ObjectList { return kind.List.DeepCopyObject().(client.ObjectList) }
	itself := func(_ context.Context, object client.Object) []reconcile.Request {
		return []reconcile.Request{{NamespacedName: client.ObjectKeyFromObject(object)}}
	}
	return b.Watches(kind.Object, r.asRequests(itself), builder.WithPredicates(predicates...)).
		Watches(&extensionsv1alpha1.Cluster{}, r.asRequests(mapper.ClusterToObjectMapper(mgr.GetCache(), newList, predicates))).
		Complete(r)
}

// addRollouts has the leader take up the verdicts before any shoot is reconciled, and publish them.
func (r *reconciler) addRollouts(mgr manager.Manager) error {
	if r.options.Namespace == "" {
		if r.options.Operator.Config.Rollout != nil {
			return errors.New("rollout: the verdicts need a namespace. Set --leader-election-namespace or LEADER_ELECTION_NAMESPACE")
		}
		mgr.GetLogger().Info("Without --leader-election-namespace, the rollouts' verdicts are lost when this process ends")
	}
	r.verdicts = &verdictStore{
		client: r.client, cache: mgr.GetCache(), namespace: r.options.Namespace, list: r.List, resourceType: r.Type,
		operator: r.options.Operator, frozen: r.options.OperatorProblem != nil,
	}
	return errors.Join(
		mgr.Add(r.verdicts),
		mgr.Add(manager.RunnableFunc(func(ctx context.Context) error { return addRolloutMetrics(ctx, r.verdicts) })),
	)
}

// asRequests makes each event count as a request of gardenlet's.
func (r *reconciler) asRequests(affected handler.MapFunc) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, object client.Object) []reconcile.Request {
		requests := affected(ctx, object)
		for _, request := range requests {
			r.changed.Store(request, true)
		}
		return requests
	})
}
