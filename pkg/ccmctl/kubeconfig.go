package ccmctl

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // kubectl has this auth provider built in too.
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/kubeconfig"
)

// cluster names one cluster as kubectl's flags do. An empty field means kubectl's default.
type cluster struct {
	kubeconfig string
	context    string
}

// addClusterFlags adds --kubeconfig and --context for a shoot.
func addClusterFlags(cmd *cobra.Command) *cluster {
	c := &cluster{}
	cmd.Flags().StringVar(&c.kubeconfig, "kubeconfig", "", "`file` with access to the shoot; the default is $KUBECONFIG, then ~/.kube/config")
	cmd.Flags().StringVar(&c.context, "context", "", "`name` of the kubeconfig's context; the default is the current one")
	return c
}

// seedConfig returns the access to a seed. Inside a pod, a kubeconfig that names no cluster means the pod's own.
func (c cluster) seedConfig() (*rest.Config, error) {
	return usableConfig(c.loader().ClientConfig())
}

// shootConfig returns the access to a shoot. It never takes the cluster of a pod, which is seldom the shoot.
func (c cluster) shootConfig() (*rest.Config, error) {
	loader := c.loader()
	file, err := loader.RawConfig()
	if err != nil {
		return nil, unusableKubeconfig(err)
	}
	config, err := clientcmd.NewNonInteractiveClientConfig(file, c.context, &clientcmd.ConfigOverrides{}, loader.ConfigAccess()).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, usageErrorf("no shoot to look at: name its kubeconfig with --kubeconfig or $KUBECONFIG, and add --context if that has no current-context")
	}
	return usableConfig(config, err)
}

func (c cluster) loader() clientcmd.ClientConfig {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = c.kubeconfig
	rules.MigrationRules = nil // They would copy files in the user's home.
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: c.context})
}

// usableConfig takes what client-go has loaded, and adds the settings that all commands share.
func usableConfig(config *rest.Config, err error) (*rest.Config, error) {
	if err != nil {
		return nil, unusableKubeconfig(err)
	}
	if _, err := kubeconfig.Server(config); err != nil {
		return nil, unusableKubeconfig(err)
	}
	config.QPS = -1 // Each command bounds how many requests it has under way.
	config.Timeout = time.Minute
	config.WarningHandler = rest.NoWarnings{}
	return config, nil
}

func unusableKubeconfig(err error) error {
	return fmt.Errorf("reading the kubeconfig: %w", kubeconfig.Redact(err))
}
