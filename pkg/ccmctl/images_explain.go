package ccmctl

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

func newExplainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain VERSION",
		Short: "Say which images a Kubernetes version gets, and why",
		Example: `  ccmctl images explain 1.21.5

  # With the files that the extension runs with:
  ccmctl images explain 1.34.3 --config config.yaml --overwrite overwrite.yaml -o json`,
		Args:              cobra.ArbitraryArgs,
		ValidArgsFunction: completeMinors,
	}
	flags, out := addOperatorFlags(cmd), addOutputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return usageErrorf("name one Kubernetes version, such as 1.34.3")
		}
		kubernetes, err := release.ParseKubernetes(args[0])
		if err != nil {
			return usageError{err}
		}
		operator, err := flags.load(cmd)
		if err != nil {
			return err
		}
		o := offerFor(operator, kubernetes)
		if o.Refusal != "" {
			return errors.New(o.Refusal)
		}
		warn(cmd, o.Warnings...)
		return out.print(cmd, o, o.explain)
	}
	return cmd
}

func (o *offer) explain(w io.Writer) error {
	lines := []string{"Kubernetes " + o.Kubernetes, ""}
	for _, name := range o.names() {
		lines = append(lines, name, "  image:  "+o.Images[name].Image, "  reason: "+o.Images[name].Reason)
	}
	lines = append(lines, "")
	for _, windows := range o.Windows {
		verdict := "possible"
		if !windows.Possible {
			verdict = "refused: " + windows.Refusal
		} else if windows.FeatureGate != "" {
			verdict += " with the feature gate " + windows.FeatureGate
		}
		lines = append(lines, fmt.Sprintf("Windows mode %s is %s", windows.Mode, verdict))
		if len(windows.OnlyBuilds) > 0 {
			lines = append(lines, "  Its image serves only "+describeWindowsBuilds(windows.OnlyBuilds))
		}
	}
	return writeLines(w, lines...)
}

func completeMinors(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var minors []cobra.Completion
	for _, minor := range release.Minors() {
		minors = append(minors, minor.String())
	}
	return minors, cobra.ShellCompDirectiveNoFileComp
}
