package ccmctl

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
)

const formatWide = "wide"

type matrix struct {
	Versions []offer `json:"versions"`
}

func newMatrixCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "matrix",
		Short: "List the images and Windows modes of every Kubernetes minor",
		Long: `List the images and Windows modes of every Kubernetes minor.

A minor has further rows where an overwrite starts or ends at a patch version. Each row applies up to the version of the next.`,
		Example: `  ccmctl images matrix

  # With the whole references, and the storage images:
  ccmctl images matrix -o wide`,
		Args: cobra.NoArgs,
	}
	flags, out := addOperatorFlags(cmd), addOutputFlag(cmd, formatText, formatWide, formatJSON, formatYAML)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		operator, err := flags.load(cmd)
		if err != nil {
			return err
		}
		var m matrix
		for _, version := range operator.Images.Versions() {
			m.Versions = append(m.Versions, offerFor(operator, version))
		}
		if out.format == formatWide {
			return out.print(cmd, m, m.writeImages)
		}
		return out.print(cmd, m, m.writeTags)
	}
	return cmd
}

func (m matrix) writeTags(w io.Writer) error {
	var rows [][]string
	var notes []string
	for _, o := range m.Versions {
		row := []string{shortVersion(o.Kubernetes)}
		for _, name := range []string{images.CloudControllerManager, images.CloudNodeManager, images.CloudNodeManagerWindows} {
			row = append(row, shortContent(o.Images[name].Image))
		}
		rows = append(rows, append(row, o.windowsModes()))
		for _, note := range append([]string{o.Refusal}, o.Warnings...) {
			for line := range strings.Lines(note) {
				notes = append(notes, row[0]+": "+strings.TrimSpace(line))
			}
		}
	}
	if err := writeTable(w, []string{"KUBERNETES", "CCM", "LINUX CNM", "WINDOWS CNM", "WINDOWS MODES"}, rows); err != nil || notes == nil {
		return err
	}
	return writeLines(w, append([]string{""}, notes...)...)
}

func (m matrix) writeImages(w io.Writer) error {
	var rows [][]string
	for _, o := range m.Versions {
		for _, name := range o.names() {
			rows = append(rows, []string{shortVersion(o.Kubernetes), name, o.Images[name].Image})
		}
	}
	return writeTable(w, []string{"KUBERNETES", "NAME", "IMAGE"}, rows)
}

func (o *offer) windowsModes() string {
	var modes []string
	for _, windows := range o.Windows {
		if windows.FeatureGate != "" {
			modes = append(modes, string(windows.Mode)+" (feature gate)")
		} else if windows.Possible {
			modes = append(modes, string(windows.Mode))
		}
	}
	return strings.Join(modes, ", ")
}

// shortContent returns an image's tag and digest, the digest cut to the length that container tools show.
func shortContent(image string) string {
	const digits = 12

	_, content := imageref.Split(image)
	if colon := strings.Index(content, ":"); colon >= 0 {
		return content[:colon+1+digits]
	}
	return content
}
