package ccmctl

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/fleet"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
)

func newFindCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "find REF... (--kubeconfig FILE | --context NAME)...",
		Short: "Name every shoot that still has an image, on any number of seeds",
		Long: `Name every shoot that still has an image, and say why. Repeat --kubeconfig or --context for several seeds.

A reference matches as in deniedImages: without a digest, it matches that tag with any digest. The answer is based on
the seeds' pods and on the extension's status. It only reads, and needs no Secret.
It exits 1 if a shoot has such an image, or if a seed did not answer.`,
		Example: `  ccmctl images find registry.example.com/azure/ccm:v1.34.13 --context eu1 --context us1`,
		Args:    cobra.MinimumNArgs(1),
	}
	var (
		seeds     = addFleetFlags(cmd)
		out       = addOutputFlag(cmd)
		namespace = cmd.Flags().StringP("namespace", "n", "", "control plane `namespace` of one shoot; the default is all")
	)
	cmd.RunE = func(cmd *cobra.Command, references []string) error {
		// A wrong one is not quoted, because it may be a URL with a password in it.
		if i := slices.IndexFunc(references, func(reference string) bool { return !imageref.IsWhole(reference) }); i >= 0 {
			return usageErrorf("argument %d is not a whole image reference: write it with repository and tag, as ccmctl status shows it", i+1)
		}
		answers, err := seeds.ask(cmd, fleet.Question{Namespace: *namespace, Pods: true})
		if err != nil {
			return err
		}
		found := fleet.Find(answers, references)
		warnOfFiles(cmd, answers)
		warn(cmd, found.Hints...)
		return errors.Join(
			out.print(cmd, found, func(w io.Writer) error { return writeFindings(w, found, answers) }),
			failIf(len(found.Shoots), "finding"),
			incomplete(answers),
		)
	}
	return cmd
}

func writeFindings(w io.Writer, found fleet.Findings, seeds []fleet.Seed) error {
	var rows [][]string
	for _, finding := range found.Shoots {
		var reasons []string
		for _, reason := range finding.Reasons {
			reasons = append(reasons, string(reason))
		}
		detail := finding.Detail
		if slices.Contains(finding.Reasons, fleet.OldPod) {
			detail = strings.Join(finding.Pods, ", ")
		}
		rows = append(rows, []string{finding.Seed, finding.Namespace, finding.Image, strings.Join(reasons, ", "), detail})
	}
	if len(rows) > 0 {
		if err := writeTable(w, []string{"SEED", "SHOOT", "IMAGE", "REASON", "DETAIL"}, rows); err != nil {
			return err
		}
	}

	var lines []string
	if len(rows) == 0 {
		lines = append(lines, fmt.Sprintf("Not found in %s. %d of %d seeds answered.", countShoots(shootsOf(seeds)), len(seeds)-len(found.Unanswered), len(seeds)))
	}
	lines = append(lines, "", "Not seen: the pods and services on the shoots' nodes. For those, this goes by the extension's status.")
	for _, gap := range found.Unseen {
		lines = append(lines, fmt.Sprintf("Not seen: %s on %s: %s.", countShoots(len(gap.Namespaces)), gap.Seed, gap.Message))
	}
	return writeLines(w, lines...)
}
