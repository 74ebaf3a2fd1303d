package main

import (
	"context"
	"os"

	"github.com/go-logr/logr"
	"k8s.io/client-go/kubernetes"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/charts"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/controller"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/seed/accepted"
)

// useLastAccepted falls back to the last files that were accepted on this seed, if the operator's current files are
// refused and the earlier ones are still valid in this mode. It returns the Keeper that records in the seed whether the
// current files were accepted, or nil if this process keeps no such record.
func (o *options) useLastAccepted(ctx context.Context, log logr.Logger) (*accepted.Keeper, error) {
	mode := o.mode()
	if !o.keepRunning || mode == charts.ModeStandby || o.namespace() == "" {
		return nil, nil
	}
	given, err := accepted.ReadFiles(mode, o.configFile, os.Getenv(images.OverwriteEnv))
	if err != nil && o.operatorProblem == nil {
		return nil, err
	}
	client, err := kubernetes.NewForConfig(o.rest.Completed().Config)
	if err != nil {
		return nil, err
	}
	keeper := &accepted.Keeper{Client: client, Log: log, Namespace: o.namespace(), Given: given, Problem: o.operatorProblem}
	if o.operatorProblem == nil {
		return keeper, nil
	}

	last, err := keeper.Recall(ctx)
	if last != nil {
		log.Error(o.operatorProblem, "Going on with the last accepted files until the operator's new ones are corrected")
		controller.ReportRefusedFiles()
		last.AddOn = o.operator.AddOn
		o.operator, o.operatorProblem = *last, nil
	}
	return keeper, err
}

func (o *options) mode() charts.Mode {
	switch {
	case o.enabled(controller.ControlPlaneName):
		return charts.ModeOwner
	case o.enabled(controller.ExtensionName):
		return charts.ModeAddOn
	default:
		return charts.ModeStandby
	}
}
