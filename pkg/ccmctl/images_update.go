package ccmctl

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

type imageUpdates struct {
	Updates  []imageUpdate `json:"updates"`
	NewLines []newLine     `json:"newLines"`
	// Skipped are the newer tags that were not taken, and the images whose tag cannot be compared with others.
	Skipped []imageProblem `json:"skipped"`
	// Failed are the images for which the registry gave no answer.
	Failed []imageProblem `json:"failed"`
}

type imageUpdate struct {
	Name       string   `json:"name"`
	Kubernetes []string `json:"kubernetes"`
	From       string   `json:"from"`
	// To lies in the repository that was asked.
	To           string `json:"to"`
	Digest       string `json:"digest"`
	ReleaseNotes string `json:"releaseNotes"`

	versions []release.Kubernetes
}

// newLine is the newest image of a line that the vector does not have yet.
type newLine struct {
	Name         string `json:"name"`
	Image        string `json:"image"`
	ReleaseNotes string `json:"releaseNotes"`
}

type imageProblem struct {
	Name   string `json:"name"`
	Image  string `json:"image"`
	Reason string `json:"reason"`
}

func newUpdateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "update",
		Short: "Ask the registries for newer patches and rebuilds",
		Long: `Ask the registries for the newest patch and rebuild of each image, within its release line and form of tag.

It skips pre-releases and deniedImages, and takes only what passes "ccmctl images verify" with the same flags.
A new release line is reported, but not taken. A registry that gives no answer makes the exit code 1, and nothing is written.`,
		Example: `  ccmctl images update --kubernetes 1.34,1.35

  # Take the updates without waiting for a release of the extension:
  ccmctl images update --overwrite deployed.yaml --write-overwrite proposed.yaml
  ccmctl images diff deployed.yaml proposed.yaml

  # What has upstream got that a mirror lacks?
  ccmctl images update --overwrite mirror.yaml --upstream`,
		Args: cobra.NoArgs,
	}
	var (
		flags    = addOperatorFlags(cmd)
		out      = addOutputFlag(cmd)
		options  = addVerifyFlags(cmd)
		upstream = cmd.Flags().Bool("upstream", false, "ask the built-in repositories, and not those of the overwrite")
		path     = cmd.Flags().String("write-overwrite", "", "write the overwrite with the new tags and their digests to this `file`")
	)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		writes := cmd.Flags().Changed("write-overwrite")
		if err := options.complete(cmd); err != nil {
			return err
		}
		if err := flags.refuseAsOutput(*path); err != nil {
			return err
		}
		operator, err := flags.load(cmd)
		if err != nil {
			return err
		}
		needed, err := options.needed(operator)
		if err != nil {
			return err
		}

		search := updateSearch{operator: operator, options: *options, upstream: *upstream}
		result := search.run(cmd.Context(), needed)
		if writes && len(result.Failed) == 0 {
			if err := writeOverwrite(*path, operator.Images.WithTags(result.newTag)); err != nil {
				return err
			}
		}
		return errors.Join(out.print(cmd, result, result.write), result.failure())
	}
	return cmd
}

// newTag returns the update of an image as tag@digest, or "" if it has none.
func (u imageUpdates) newTag(name string, step images.Step) string {
	for _, update := range u.Updates {
		if update.Name == name && slices.ContainsFunc(update.versions, step.Contains) {
			return imageref.Tag(update.To) + "@" + update.Digest
		}
	}
	return ""
}

// failure gives each reason once, because one registry that is down fails many images.
func (u imageUpdates) failure() error {
	var reasons []string
	for _, failed := range u.Failed {
		reasons = append(reasons, failed.Reason)
	}
	slices.Sort(reasons)
	if err := failIf(len(u.Failed), "unchecked image"); err != nil {
		return fmt.Errorf("%w:\n%s", err, strings.Join(slices.Compact(reasons), "\n"))
	}
	return nil
}

func (u imageUpdates) write(w io.Writer) error {
	var rows [][]string
	for _, update := range u.Updates {
		var versions []string
		for _, version := range update.Kubernetes {
			versions = append(versions, shortVersion(version))
		}
		rows = append(rows, []string{update.Name, strings.Join(versions, ","), imageref.Tag(update.From), imageref.Tag(update.To), update.ReleaseNotes})
	}

	var err error
	switch {
	case len(rows) > 0:
		err = writeTable(w, []string{"NAME", "KUBERNETES", "OLD", "NEW", "RELEASE NOTES"}, rows)
	case len(u.Failed) == 0:
		err = writeLines(w, "No updates.")
	}

	var notes []string
	for _, line := range u.NewLines {
		notes = append(notes, fmt.Sprintf("New line, not taken: %s %s, %s", line.Name, imageref.Tag(line.Image), line.ReleaseNotes))
	}
	for _, skipped := range u.Skipped {
		notes = append(notes, fmt.Sprintf("Skipped %s: %s", skipped.Image, skipped.Reason))
	}
	if len(notes) == 0 {
		return err
	}
	return cmp.Or(err, writeLines(w, notes...))
}
