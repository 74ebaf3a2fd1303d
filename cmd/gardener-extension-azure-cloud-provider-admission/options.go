package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	controllercmd "github.com/gardener/gardener/extensions/pkg/controller/cmd"
	webhookcmd "github.com/gardener/gardener/extensions/pkg/webhook/cmd"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"github.com/spf13/pflag"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/kubeconfig"
)

const (
	modeAddOn = "AddOn"
	modeOwner = "Owner"
)

// options holds the command line. It uses the flags that all of Gardener's admission components share.
type options struct {
	mode       string
	configFile string

	rest    controllercmd.RESTOptions
	manager controllercmd.ManagerOptions
	server  webhookcmd.ServerOptions
}

func (o *options) addFlags(flags *pflag.FlagSet) {
	o.manager = controllercmd.ManagerOptions{
		LeaderElection:    true,
		LeaderElectionID:  controllercmd.LeaderElectionNameID(name),
		WebhookServerPort: 10250,
		WebhookCertDir:    filepath.Join(os.TempDir(), name),
	}
	flags.StringVar(&o.mode, "mode", modeAddOn, "The mode of the extension in the seeds: "+modeAddOn+" or "+modeOwner+".")
	flags.StringVar(&o.configFile, "config-file", "", "Path to the extension's ControllerConfiguration. Without it the defaults apply.")
	o.rest.AddFlags(flags)
	o.manager.AddFlags(flags)
	o.server.AddFlags(flags)
}

// loadOperator reads the same files as the extension does.
func (o *options) loadOperator() (plan.Operator, error) {
	if o.mode != modeAddOn && o.mode != modeOwner {
		return plan.Operator{}, fmt.Errorf("--mode: %q is not a mode. Write %s or %s", o.mode, modeAddOn, modeOwner)
	}
	operator, err := plan.LoadOperator(o.configFile, os.Getenv(images.OverwriteEnv))
	operator.AddOn = o.mode == modeAddOn
	return operator, err
}

func (o *options) complete() error {
	if o.server.Namespace == "" {
		return fmt.Errorf("the certificates need a namespace in the garden: set --%s", webhookcmd.NamespaceFlag)
	}
	o.manager.LeaderElectionNamespace = cmp.Or(o.manager.LeaderElectionNamespace, o.server.Namespace)
	o.rest.Kubeconfig = cmp.Or(o.rest.Kubeconfig, os.Getenv(v1beta1constants.EnvGenericGardenKubeconfig))
	if err := o.rest.Complete(); err != nil {
		return fmt.Errorf("no access to the garden: set --kubeconfig or %s: %w", v1beta1constants.EnvGenericGardenKubeconfig, kubeconfig.Redact(err))
	}
	if _, err := kubeconfig.Server(o.rest.Completed().Config); err != nil {
		return fmt.Errorf("reading the garden's kubeconfig: %w", err)
	}
	return o.manager.Complete()
}
