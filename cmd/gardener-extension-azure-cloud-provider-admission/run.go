package main

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	logf "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	project "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/admission"
)

func (o *options) run(ctx context.Context) error {
	operator, err := o.loadOperator()
	if err != nil {
		return err
	}
	if err := o.complete(); err != nil {
		return err
	}
	settings := o.manager.Completed().Options()
	settings.LeaderElectionReleaseOnCancel = true // safe, because the process ends with the manager
	settings.NewClient = newUncachedClient

	logf.SetLogger(settings.Logger)
	klog.SetLogger(settings.Logger)
	settings.Logger.Info("Starting", "version", project.Version(), "mode", o.mode,
		"imageOverwrites", operator.Images.Applied(), "imageWarnings", operator.Images.Warnings())

	mgr, err := manager.New(o.rest.Completed().Config, settings)
	if err != nil {
		return fmt.Errorf("creating the manager: %w", err)
	}
	if err := errors.Join(
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("webhook-server", mgr.GetWebhookServer().StartedChecker()),
		admission.AddToManager(ctx, mgr, operator, o.server),
	); err != nil {
		return fmt.Errorf("adding the webhooks: %w", err)
	}
	return mgr.Start(ctx)
}

// newUncachedClient returns a client without a cache. The program reads only a few objects every five minutes, and a
// cache would need the permission to watch all objects of their kinds.
func newUncachedClient(config *rest.Config, options client.Options) (client.Client, error) {
	options.Cache = nil
	return client.New(config, options)
}
