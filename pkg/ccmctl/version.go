package ccmctl

import (
	"io"

	"github.com/spf13/cobra"

	extension "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider"
)

func newVersionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "version",
		Short:   "Print the release of the extension that ccmctl was built from",
		Example: "  ccmctl version -o json",
		Args:    cobra.NoArgs,
	}
	out := addOutputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		result := struct {
			Version string `json:"version"`
		}{extension.Version()}
		return out.print(cmd, result, func(w io.Writer) error { return writeLines(w, result.Version) })
	}
	return cmd
}
