// Package upstream asks the pinned module of cloud-provider-azure which names its programs understand.
package upstream

import (
	"io"

	"github.com/spf13/pflag"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/cloud-provider/names"
	cliflag "k8s.io/component-base/cli/flag"
	"k8s.io/component-base/cli/globalflag"
	ccmoptions "sigs.k8s.io/cloud-provider-azure/cmd/cloud-controller-manager/app/options"
	cnmoptions "sigs.k8s.io/cloud-provider-azure/cmd/cloud-node-manager/app/options"
	"sigs.k8s.io/cloud-provider-azure/pkg/log"
	"sigs.k8s.io/cloud-provider-azure/pkg/version/verflag"
)

// Controllers repeats a list in upstream's main package, which would bring the real provider along.
var Controllers = []string{
	names.CloudNodeController, names.CloudNodeLifecycleController, names.ServiceLBController, names.NodeRouteController, "node-ipam",
}

// ControllerManagerFlags assembles the flags as upstream's command does.
func ControllerManagerFlags() (*ccmoptions.CloudControllerManagerOptions, *pflag.FlagSet, error) {
	// Otherwise --feature-gates would change this process.
	gates := utilfeature.DefaultMutableFeatureGate
	utilfeature.DefaultMutableFeatureGate = gates.DeepCopy()
	defer func() { utilfeature.DefaultMutableFeatureGate = gates }()

	options, err := ccmoptions.NewCloudControllerManagerOptions()
	if err != nil {
		return nil, nil, err
	}
	flags := withGlobalFlags(options.Flags(Controllers, nil))
	log.BindCLIFlags(flags)
	return options, flags, nil
}

// NodeManagerFlags does the same for the cloud-node-manager.
func NodeManagerFlags() (*cnmoptions.CloudNodeManagerOptions, *pflag.FlagSet, error) {
	options, err := cnmoptions.NewCloudNodeManagerOptions()
	if err != nil {
		return nil, nil, err
	}
	return options, withGlobalFlags(options.Flags()), nil
}

func withGlobalFlags(sections cliflag.NamedFlagSets) *pflag.FlagSet {
	verflag.AddFlags(sections.FlagSet("global"))
	globalflag.AddGlobalFlags(sections.FlagSet("global"), "program")
	flags := pflag.NewFlagSet("program", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	for _, section := range sections.FlagSets {
		flags.AddFlagSet(section)
	}
	return flags
}
