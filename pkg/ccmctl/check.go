package ccmctl

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/check"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

func newCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check --values FILE [-f CLOUDPROFILE]",
		Short: "Check the chart's values before you apply them",
		Long: `Check the chart's values before you apply them. This covers every seed group and the webhook, and needs no network.

It exits 1 if the chart or the extension would refuse the values, or if a Kubernetes version of the CloudProfile has
no image or only a denied one. Warnings alone exit 0.`,
		Example: `  ccmctl check --values extension.yaml

  # Does every version that the garden offers get its images?
  kubectl get cloudprofiles -o yaml | ccmctl check --values extension.yaml -f -`,
		Args: cobra.NoArgs,
	}
	var (
		valuesPath = cmd.Flags().String("values", "", valuesUsage)
		profiles   = addFileFlags(cmd)
		out        = addOutputFlag(cmd)
	)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *valuesPath == "" {
			return usageErrorf("no values to check: name a file with --values")
		}
		var versions []release.Kubernetes
		if len(profiles.paths) > 0 {
			documents, err := profiles.documents(cmd)
			if err != nil {
				return err
			}
			if versions, err = check.Versions(documents); err != nil {
				return err
			}
		}
		report := check.Run(*valuesPath, versions)
		write := func(w io.Writer) error { return writeCheck(w, report, len(versions)) }
		return errors.Join(out.print(cmd, report, write), failIf(len(report.Errors), "error"))
	}
	return cmd
}

func writeCheck(w io.Writer, report check.Report, versions int) error {
	var lines []string
	describe := func(severity string, findings []check.Finding) {
		for _, finding := range findings {
			lines = append(lines, fmt.Sprintf("%s: %s [%s]", severity, finding.Message, finding.Check))
			if len(finding.Groups) > 0 && len(report.Groups) > 1 {
				lines = append(lines, "  in "+strings.Join(finding.Groups, ", "))
			}
		}
	}
	describe("error", report.Errors)
	describe("warning", report.Warnings)

	switch {
	case len(report.Errors) > 0:
	case versions == 0:
		lines = append(lines, "The values can be applied. Add -f with your CloudProfile to check its Kubernetes versions too.")
	default:
		lines = append(lines, "The values can be applied, and serve every Kubernetes version of the CloudProfile.")
	}
	return writeLines(w, lines...)
}
