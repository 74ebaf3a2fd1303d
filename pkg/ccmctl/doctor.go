package ccmctl

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"k8s.io/client-go/kubernetes"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/doctor"
)

func newDoctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say why a live shoot's nodes or load balancers do not work",
		Long: `Say why a live shoot's nodes are not initialised, not ready or without a route, why a LoadBalancer Service
is pending or failing, and what to do. It changes nothing.

The exit code is 1 on any finding, and also if a missing permission kept a check from running.`,
		Example: `  ccmctl doctor --kubeconfig shoot.kubeconfig

  # Which nodes need attention?
  ccmctl doctor -o json | jq -r '.nodes[] | select(.findings != []) | .name'`,
		Args: cobra.NoArgs,
	}
	access, out := addClusterFlags(cmd), addOutputFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		config, err := access.shootConfig()
		if err != nil {
			return err
		}
		client, err := kubernetes.NewForConfig(config)
		if err != nil {
			return err
		}
		shoot, err := doctor.Read(cmd.Context(), client)
		if err != nil {
			return err
		}
		report := doctor.Diagnose(shoot)
		if err := out.print(cmd, report, func(w io.Writer) error { return writeLines(w, describeDiagnosis(report)...) }); err != nil {
			return err
		}
		if len(report.Unchecked) > 0 {
			err = errors.New("the diagnosis is incomplete. Run it again with a kubeconfig that may read what was not checked")
		}
		return errors.Join(failIf(report.Count(), "finding"), err)
	}
	return cmd
}

func describeDiagnosis(report doctor.Report) (lines []string) {
	add := func(heading string, findings []doctor.Finding) {
		lines = append(lines, heading)
		for _, finding := range findings {
			lines = append(lines, fmt.Sprintf("  [%s] %s", finding.Check, finding.Message), "    "+finding.Remedy)
		}
	}

	for _, node := range report.Nodes {
		state := "not initialised"
		if node.Initialized {
			state = "initialised"
		}
		add(fmt.Sprintf("%s (%s): %s", node.Name, node.OS, state), node.Findings)
	}
	if len(report.Nodes) == 0 {
		lines = append(lines, "The shoot has no nodes.")
	}
	if len(report.Findings) > 0 {
		add("The whole shoot:", report.Findings)
	}
	for _, unchecked := range report.Unchecked {
		lines = append(lines, fmt.Sprintf("Not checked %v: cannot read %s: %s", unchecked.Checks, unchecked.Source, unchecked.Reason))
	}
	if report.Count() == 0 && len(report.Unchecked) == 0 {
		lines = append(lines, "No findings.")
	}
	return lines
}
