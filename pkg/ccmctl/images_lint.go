package ccmctl

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
)

// checkInvalid marks the findings for which the extension refuses an overwrite.
const checkInvalid = "invalid"

type lintResult struct {
	Applied  []string         `json:"applied"`
	Findings []images.Finding `json:"findings"`
}

func newLintCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lint [FILE]",
		Short: "Find mistakes in an overwrite",
		Long: `Find mistakes in an overwrite: gaps, overlaps, open ranges, skew, misspellings and entries that never win.

Without an overwrite, the built-in vector is checked. Any finding makes the exit code 1.
The extension refuses an overwrite only for a finding that is marked "invalid".`,
		Example: `  ccmctl images lint overwrite.yaml

  # The overwrite inside a registration:
  ccmctl images lint --values extension.yaml

  # The overwrite of a running extension:
  ccmctl images lint <(kubectl get configmap imagevector-overwrite -o yaml)`,
		Args: cobra.MaximumNArgs(1),
	}
	flags, out := addOverwriteFlags(cmd), addOutputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 1 {
			if cmd.Flags().Changed("overwrite") || cmd.Flags().Changed("values") {
				return usageErrorf("name the file either as an argument or with --overwrite or --values")
			}
			flags.overwritePath = args[0]
		}
		operator, err := flags.read(cmd)
		if errors.As(err, new(usageError)) {
			return err
		}
		result := lint(operator.Images, err)
		return errors.Join(out.print(cmd, result, result.write), failIf(len(result.Findings), "finding"))
	}
	return cmd
}

// lint takes the outcome of reading an overwrite.
func lint(vector *images.Vector, err error) lintResult {
	result := lintResult{Applied: []string{}, Findings: []images.Finding{}}
	if err != nil {
		for _, message := range errorLines(err) {
			result.Findings = append(result.Findings, images.Finding{Check: checkInvalid, Message: message})
		}
		return result
	}
	result.Applied = append(result.Applied, vector.Applied()...)
	result.Findings = append(result.Findings, vector.Lint()...)
	return result
}

func (r lintResult) write(w io.Writer) error {
	if len(r.Findings) == 0 {
		return writeLines(w, append(r.Applied, "No findings.")...)
	}
	var lines []string
	for _, finding := range r.Findings {
		lines = append(lines, fmt.Sprintf("%s [%s]", finding.Message, finding.Check))
	}
	return writeLines(w, lines...)
}

// failIf turns a count of findings, which the result has already shown, into the error behind exit code 1.
func failIf(count int, noun string) error {
	switch count {
	case 0:
		return nil
	case 1:
		return fmt.Errorf("1 %s", noun)
	default:
		return fmt.Errorf("%d %ss", count, noun)
	}
}
