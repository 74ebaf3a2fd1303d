package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/gardener/gardener/extensions/pkg/controller/heartbeat"
	"github.com/gardener/gardener/pkg/controllerutils/routes"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	logf "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	project "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/controller"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/kubeconfig"
)

func (o *options) run(ctx context.Context) error {
	if err := o.complete(); err != nil {
		return err
	}
	log := o.manager.Completed().Logger
	logf.SetLogger(log)
	klog.SetLogger(log)

	log.Info("Starting", "version", project.Version(), "addOn", o.operator.AddOn)
	keeper, err := o.useLastAccepted(ctx, log)
	if err != nil {
		return err
	}
	if o.operatorProblem != nil {
		log.Error(o.operatorProblem, "Refusing every shoot until the operator's files are corrected")
	}
	for _, entry := range o.operator.Images.Applied() {
		log.Info("Applied image overwrite", "entry", entry)
	}
	for _, warning := range o.operator.Images.Warnings() {
		log.Info("Image overwrite needs attention", "warning", warning)
	}

	mgr, err := o.newManager()
	if err != nil {
		return fmt.Errorf("creating the manager: %w", err)
	}
	if keeper != nil {
		if err := mgr.Add(keeper); err != nil {
			return fmt.Errorf("adding the record of the accepted files: %w", err)
		}
	}
	ready := &readiness{cache: mgr.GetCache(), kinds: o.cachedKinds()}
	if err := errors.Join(
		mgr.Add(ready),
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("informer-sync", ready.check),
		o.switches.Completed().AddToManager(ctx, mgr),
	); err != nil {
		return fmt.Errorf("adding the controllers: %w", err)
	}
	return mgr.Start(ctx)
}

// complete reads the operator's files first, so that it reports a mistake in them even if there is no seed to connect to.
func (o *options) complete() (err error) {
	if o.operator, err = plan.LoadOperator(o.configFile, os.Getenv(images.OverwriteEnv)); err != nil {
		if !o.keepRunning {
			return err
		}
		// A pod that does not become ready would make Gardener stop the operations of every shoot on the seed.
		o.operator, o.operatorProblem = plan.Operator{Images: images.BuiltIn()}, err
	}
	o.operator.AddOn = !o.enabled(controller.ControlPlaneName)

	o.heartbeat.Namespace = cmp.Or(o.heartbeat.Namespace, o.manager.LeaderElectionNamespace)
	if o.enabled(heartbeat.ControllerName) && o.heartbeat.Namespace == "" {
		return errors.New("the heartbeat Lease needs a namespace: set --heartbeat-namespace or LEADER_ELECTION_NAMESPACE")
	}
	if err := errors.Join(o.heartbeat.Validate(), kubeconfig.Redact(o.all.Complete())); err != nil {
		return err
	}
	if _, err := kubeconfig.Server(o.rest.Completed().Config); err != nil {
		return fmt.Errorf("reading the kubeconfig: %w", err)
	}
	o.heartbeat.Completed().Apply(&heartbeat.DefaultAddOptions)
	return nil
}

func (o *options) newManager() (manager.Manager, error) {
	connection := o.operator.Config.ClientConnection
	config := o.rest.Completed().Config
	config.QPS, config.Burst = cmp.Or(connection.QPS, 100), int(cmp.Or(connection.Burst, 130))
	config.DisableCompression = true // the API server is in the same cluster, so gzip would only cost both sides CPU

	options := o.manager.Completed().Options()
	options.LeaderElectionReleaseOnCancel = true // safe, because the process ends with the manager
	if o.profiling {
		options.Metrics.ExtraHandlers = routes.ProfilingHandlers
	}
	if err := controller.ConfigureManager(&options); err != nil {
		return nil, err
	}
	return manager.New(config, options)
}
