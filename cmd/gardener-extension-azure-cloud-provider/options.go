package main

import (
	"cmp"
	"context"
	"os"
	"slices"

	controllercmd "github.com/gardener/gardener/extensions/pkg/controller/cmd"
	"github.com/gardener/gardener/extensions/pkg/controller/heartbeat"
	heartbeatcmd "github.com/gardener/gardener/extensions/pkg/controller/heartbeat/cmd"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/spf13/pflag"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/controller"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
)

// options holds the command line. It uses the flags that all Gardener extensions share.
type options struct {
	configFile  string
	profiling   bool
	keepRunning bool

	rest                    controllercmd.RESTOptions
	manager                 controllercmd.ManagerOptions
	reconciler              controllercmd.ReconcilerOptions
	controlPlane, extension controllercmd.ControllerOptions
	heartbeat               heartbeatcmd.Options
	switches                *controllercmd.SwitchOptions
	all                     controllercmd.OptionAggregator

	// operator must be loaded before the switches add the controllers.
	operator        plan.Operator
	operatorProblem error
}

func newOptions() *options {
	const workers = 5
	namespace := os.Getenv("LEADER_ELECTION_NAMESPACE")

	o := &options{
		manager: controllercmd.ManagerOptions{
			LeaderElection:          true,
			LeaderElectionID:        controllercmd.LeaderElectionNameID(name),
			LeaderElectionNamespace: namespace,
		},
		controlPlane: controllercmd.ControllerOptions{MaxConcurrentReconciles: workers},
		extension:    controllercmd.ControllerOptions{MaxConcurrentReconciles: workers},
		heartbeat:    heartbeatcmd.Options{ExtensionName: name, Namespace: namespace},
	}
	o.switches = controllercmd.NewSwitchOptions(
		controllercmd.Switch(controller.ControlPlaneName, o.adder(controller.AddControlPlane, &o.controlPlane)),
		controllercmd.Switch(controller.ExtensionName, o.adder(controller.AddExtension, &o.extension)),
		controllercmd.Switch(heartbeat.ControllerName, heartbeat.AddToManager),
	)
	o.all = controllercmd.NewOptionAggregator(
		&o.rest, &o.manager, &o.reconciler, o.switches,
		controllercmd.PrefixOption(controller.ControlPlaneName+"-", &o.controlPlane),
		controllercmd.PrefixOption(controller.ExtensionName+"-", &o.extension),
		controllercmd.PrefixOption(heartbeat.ControllerName+"-", &o.heartbeat),
	)
	return o
}

func (o *options) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.configFile, "config-file", "", "Path to the ControllerConfiguration. Without it the defaults apply.")
	flags.BoolVar(&o.keepRunning, "keep-running-on-invalid-config", false,
		"If the configuration or the image overwrite is refused, go on with the last accepted ones instead of exiting. Without any, refuse every shoot.")
	flags.BoolVar(&o.profiling, "enable-profiling", false, "Serve /debug/pprof on the metrics address.")
	o.all.AddFlags(flags)
}

func (o *options) adder(add func(manager.Manager, controller.Options) error, flags *controllercmd.ControllerOptions) func(context.Context, manager.Manager) error {
	return func(_ context.Context, mgr manager.Manager) error {
		return add(mgr, controller.Options{
			Operator:                  o.operator,
			OperatorProblem:           o.operatorProblem,
			Namespace:                 o.namespace(),
			Controller:                flags.Completed().Options(),
			IgnoreOperationAnnotation: o.reconciler.IgnoreOperationAnnotation,
		})
	}
}

// namespace returns the extension's own namespace, or "" if no flag names it.
func (o *options) namespace() string {
	return cmp.Or(o.manager.LeaderElectionNamespace, o.heartbeat.Namespace)
}

func (o *options) enabled(controllerName string) bool {
	return slices.Contains(o.switches.Enabled, controllerName) && !slices.Contains(o.switches.Disabled, controllerName)
}

// cachedKinds returns the kinds that the enabled controllers read from the cache. The chart does not allow the extension
// to cache any others.
func (o *options) cachedKinds() (kinds []client.Object) {
	if o.enabled(controller.ControlPlaneName) {
		kinds = append(kinds, &extensionsv1alpha1.ControlPlane{})
	}
	if o.enabled(controller.ExtensionName) {
		kinds = append(kinds, &extensionsv1alpha1.Extension{})
	}
	if len(kinds) > 0 {
		kinds = append(kinds, &extensionsv1alpha1.Cluster{})
	}
	return kinds
}
