// Command gardener-extension-azure-cloud-provider-admission checks the extension's settings in the garden's Shoots.
package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	project "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider"
)

const name = "gardener-extension-azure-cloud-provider-admission"

func main() {
	options := &options{}
	command := &cobra.Command{
		Use:     name,
		Short:   "Refuses wrong azure-cloud-provider settings in Shoots, and warns about upgrades that cannot be served",
		Version: project.Version(),
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return options.run(command.Context()) },
	}
	command.SilenceUsage, command.SilenceErrors = true, true
	options.addFlags(command.Flags())

	if err := command.ExecuteContext(signals.SetupSignalHandler()); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}
