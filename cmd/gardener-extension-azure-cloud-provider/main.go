// Command gardener-extension-azure-cloud-provider runs the extension's controllers in a seed.
package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	project "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider"
)

const name = "gardener-extension-azure-cloud-provider"

func main() {
	options := newOptions()
	command := &cobra.Command{
		Use:           name,
		Short:         "Gives Azure shoots the cloud-controller-manager and cloud-node-manager that fit their Kubernetes version",
		Version:       project.Version(),
		Args:          cobra.NoArgs,
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE:          func(command *cobra.Command, _ []string) error { return options.run(command.Context()) },
	}
	options.addFlags(command.Flags())

	if err := command.ExecuteContext(signals.SetupSignalHandler()); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}
