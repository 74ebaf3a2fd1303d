package ccmctl

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/qualify"
)

func newQualifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "qualify",
		Short: "Check the objects for every kind of shoot, offline",
		Long: `Render every Kubernetes minor with each Windows variant, kind of credentials and network layout, awake and
hibernated, and check the objects. No server or registry is contacted, so an image is judged by its reference alone.
"ccmctl images verify --contents" looks inside.

  refusals      what cannot work is refused, and nothing else is
  images        each release may serve its Kubernetes version
  flags         each flag and controller name exists in that release
  config        each key of the cloud configs exists in that release
  references    objects, volumes, files, ports and accounts that are named exist
  completeness  the shoot gets its programs, storage and egress Services
  checklist     the objects follow Gardener's component checklist; -o json lists the exceptions
  credentials   no credential is outside the seed's Secret
  determinism   a second run gives the same objects`,
		Example: `  # Are the built-in images safe to ship?
  ccmctl qualify

  # Check an overwrite in a pipeline.
  ccmctl qualify --overwrite overwrite.yaml --junit qualify.xml`,
		Args: cobra.NoArgs,
	}
	var (
		operatorFiles = addOperatorFlags(cmd)
		out           = addOutputFlag(cmd)
		junitPath     = cmd.Flags().String("junit", "", "also write the results to this `file`, as JUnit XML")
	)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		operator, err := operatorFiles.load(cmd)
		if err != nil {
			return err
		}
		report := qualify.Run(operator)
		warn(cmd, report.Warnings...)
		if err := out.print(cmd, report, func(w io.Writer) error { return writeQualification(w, report) }); err != nil {
			return err
		}
		if *junitPath != "" {
			if err := writeJUnit(*junitPath, report); err != nil {
				return fmt.Errorf("--junit: %w", err)
			}
		}
		if findings := findingLines(report); len(findings) > 0 {
			return fmt.Errorf("the output does not qualify. Findings: %d", len(findings))
		}
		return nil
	}
	return cmd
}

func writeQualification(w io.Writer, report *qualify.Report) error {
	var (
		checks         []string
		rows           [][]string
		cases, refused int
	)
	for _, version := range report.Versions {
		for _, check := range version.Checks {
			if !slices.Contains(checks, check.Name) {
				checks = append(checks, check.Name)
			}
		}
	}
	for _, version := range report.Versions {
		cells := make([]string, len(checks))
		for _, check := range version.Checks {
			cell := "ok"
			if len(check.Findings) > 0 {
				cell = "FAIL"
			}
			cells[slices.Index(checks, check.Name)] = cell
		}
		rows = append(rows, append([]string{version.Kubernetes, strconv.Itoa(version.Cases), strconv.Itoa(version.Refused)}, cells...))
		cases, refused = cases+version.Cases, refused+version.Refused
	}

	if err := writeJudgedImages(w, report); err != nil {
		return err
	}
	header := strings.Fields(strings.ToUpper("kubernetes cases refused " + strings.Join(checks, " ")))
	if err := writeTable(w, header, rows); err != nil {
		return err
	}
	findings := findingLines(report)
	summary := fmt.Sprintf("%d cases: %d rendered, %d refused. Findings: %d.", cases, cases-refused, refused, len(findings))
	return writeLines(w, slices.Concat([]string{""}, findings, []string{summary})...)
}

// writeJudgedImages lists each image once, with the Kubernetes versions that get it.
func writeJudgedImages(w io.Writer, report *qualify.Report) error {
	var judged []qualify.Image
	versions := map[qualify.Image][]string{}
	for _, version := range report.Versions {
		for _, image := range version.Images {
			if versions[image] == nil {
				judged = append(judged, image)
			}
			versions[image] = append(versions[image], shortVersion(version.Kubernetes))
		}
	}
	slices.SortStableFunc(judged, func(a, b qualify.Image) int { return strings.Compare(a.Name, b.Name) })

	var rows [][]string
	for _, image := range judged {
		rows = append(rows, []string{image.Name, image.Image, strings.Join(versions[image], ",")})
	}
	if err := writeTable(w, []string{"NAME", "IMAGE", "KUBERNETES"}, rows); err != nil {
		return err
	}
	return writeLines(w, "")
}

func findingLines(report *qualify.Report) []string {
	var lines []string
	for _, version := range report.Versions {
		for _, check := range version.Checks {
			for _, finding := range check.Findings {
				lines = append(lines, fmt.Sprintf("%s %s: %s", version.Kubernetes, check.Name, describeFinding(finding)))
			}
		}
	}
	return lines
}

func describeFinding(finding *qualify.Finding) string {
	return fmt.Sprintf("%s (cases: %d; first: %s)", finding.Message, finding.Cases, finding.Example)
}
