package ccmctl

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/diff"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

type diffResult struct {
	Shoots []diff.Shoot `json:"shoots"`
}

func newDiffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff (--kubeconfig FILE | --context NAME | -f FILE)",
		Short: "Show what this version of the extension would change on a seed",
		Long: `Show what this version of the extension would create, change, restart, downgrade and delete on a seed:
before a takeover from gardener-extension-provider-azure, an upgrade, or a change of the configuration.

It compares with the content of the ManagedResources. It only reads, and it masks credentials.
It exits 1 if the extension would refuse a shoot. Changes alone exit 0.`,
		Example: `  # Can every shoot of this seed be taken over?
  ccmctl diff --kubeconfig seed.yaml --summary

  # What exactly would change for one shoot, with these values?
  ccmctl diff --kubeconfig seed.yaml -n shoot--team--dev --values extension.yaml --seed eu1 --fields

  # The same from an export.
  ns=shoot--team--dev
  kubectl get cluster $ns -o yaml >cluster.yaml
  kubectl -n $ns get controlplanes,extensions,deployments,dnsrecords,managedresources,secrets -o yaml | ccmctl diff -f cluster.yaml -f -`,
		Args: cobra.NoArgs,
	}
	var (
		source        = addSeedFlags(cmd)
		operatorFiles = addOperatorFlags(cmd).withMode(cmd)
		out           = addOutputFlag(cmd)
		namespace     = cmd.Flags().StringP("namespace", "n", "", "control plane `namespace` of one shoot; the default is all")
		withFields    = cmd.Flags().Bool("fields", false, "list the fields that change; json and yaml always do")
		summarized    = cmd.Flags().Bool("summary", false, "group the shoots by image change, refusal and warning")
	)
	cmd.MarkFlagsMutuallyExclusive("summary", "fields")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		operator, err := operatorFiles.load(cmd)
		if err != nil {
			return err
		}
		seed, err := source.read(cmd, *namespace)
		if err != nil {
			return err
		}
		if seed.Live && !operatorFiles.given() {
			warn(cmd, "this preview assumes the default configuration and the built-in images, not those that the seed has. Name yours with --values.")
		}
		previewer, err := diff.NewPreviewer(seed, operator)
		if err != nil {
			return err
		}

		controlPlanes := seed.Azure(*namespace)
		if len(controlPlanes) == 0 {
			return errNoShoots
		}
		progress := newProgress(cmd)
		result := diffResult{Shoots: previewer.Preview(controlPlanes, func(done int) {
			progress.count("Comparing: %d of %s", done, countShoots(len(controlPlanes)))
		})}
		progress.clear()
		for i, controlPlane := range controlPlanes {
			result.Shoots[i].Warnings = append(result.Shoots[i].Warnings, unknownProviderKeys(seed.ShootOf(controlPlane))...)
		}
		if len(seed.Verdicts) == 0 && slices.ContainsFunc(result.Shoots, diff.Shoot.DependsOnVerdicts) {
			warn(cmd, "found no verdicts of this seed's rollouts, so no image is taken for proven. They are in: kubectl get configmaps -A -l "+rollout.Label)
		}
		if *summarized {
			return printSummary(cmd, out, diff.Summarize(result.Shoots))
		}
		if err := out.print(cmd, result, func(w io.Writer) error { return result.writeText(w, *withFields) }); err != nil {
			return err
		}
		return result.conclude(cmd)
	}
	return cmd
}

func printSummary(cmd *cobra.Command, out *output, summary diff.Summary) error {
	if err := out.print(cmd, summary, func(w io.Writer) error { return writeSummary(w, summary) }); err != nil || summary.Refused == 0 {
		return err
	}
	return fmt.Errorf("%d of %s would be refused. Add -o yaml for their namespaces", summary.Refused, countShoots(summary.Shoots))
}

// conclude prints the warnings, and fails if any shoot would be refused.
func (r diffResult) conclude(cmd *cobra.Command) error {
	var refused []string
	for _, shoot := range r.Shoots {
		for _, warning := range shoot.Warnings {
			warn(cmd, shoot.Namespace+": "+warning)
		}
		if len(shoot.Refusals) > 0 {
			refused = append(refused, shoot.Namespace)
		}
	}
	if len(refused) > 0 {
		return fmt.Errorf("%d of %s would be refused: %s", len(refused), countShoots(len(r.Shoots)), strings.Join(refused, ", "))
	}
	return nil
}
