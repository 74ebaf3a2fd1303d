package ccmctl

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// The values of imageMove.Change.
const (
	moveAdded      = "added"
	moveRemoved    = "removed"
	moveUpgrade    = "upgrade"
	moveDowngrade  = "downgrade"
	moveRepository = "repository"
	moveBuild      = "build"
)

type imageMoves struct {
	Changes []imageMove `json:"changes"`
}

type imageMove struct {
	Kubernetes string `json:"kubernetes"`
	Name       string `json:"name"`
	From       string `json:"from,omitempty"`
	To         string `json:"to,omitempty"`
	Change     string `json:"change"`
}

func (m imageMove) isSetback() bool {
	return m.Change == moveDowngrade || m.Change == moveRemoved
}

func newImagesDiffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff [[OLD] NEW]",
		Short: "Show which images a change of the overwrite replaces, for each Kubernetes minor",
		Long: `Show which images a change of the overwrite replaces, for each Kubernetes minor.

Without OLD, it compares NEW with the overwrite of --overwrite or --values, or else with the built-in vector.
With no argument, it compares the built-in vector with that overwrite. An empty argument stands for the built-in vector.
A downgrade or a removed image makes the exit code 1.`,
		Example: `  ccmctl images diff overwrite.yaml
  ccmctl images diff deployed.yaml proposed.yaml

  # What would dropping the overwrite do?
  ccmctl images diff deployed.yaml ""`,
		Args: cobra.MaximumNArgs(2),
	}
	flags, out := addOperatorFlags(cmd), addOutputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 && flags.overwritePath == "" && flags.valuesPath == "" {
			return usageErrorf("nothing to compare: name an overwrite file")
		}
		if len(args) == 2 {
			flags.overwritePath = "" // Both sides are named, so it does not matter what $IMAGEVECTOR_OVERWRITE holds.
		}
		operator, err := flags.read(cmd)
		if err != nil {
			return err
		}
		vectors := []*images.Vector{images.BuiltIn(), operator.Images}
		for _, path := range args {
			vector, err := images.Load(path)
			if err != nil {
				return err
			}
			vectors = append(vectors, vector)
		}
		before, after := operator, operator
		before.Images, after.Images = vectors[len(vectors)-2], vectors[len(vectors)-1]
		warn(cmd, after.Images.Warnings()...)

		moves := compareImages(before, after)
		setbacks := slices.DeleteFunc(slices.Clone(moves.Changes), func(m imageMove) bool { return !m.isSetback() })
		return errors.Join(out.print(cmd, moves, moves.write), failIf(len(setbacks), "downgraded or removed image"))
	}
	return cmd
}

func compareImages(before, after plan.Operator) imageMoves {
	versions := slices.Concat(before.Images.Versions(), after.Images.Versions())
	slices.SortFunc(versions, func(a, b release.Kubernetes) int { return a.Semver().Compare(b.Semver()) })

	moves := imageMoves{Changes: []imageMove{}}
	for _, version := range slices.Compact(versions) {
		old, current := offerFor(before, version), offerFor(after, version)
		for _, name := range images.Names() {
			if from, to := old.choices[name], current.choices[name]; from.Image != to.Image {
				moves.Changes = append(moves.Changes, imageMove{version.String(), name, from.Image, to.Image, classifyMove(from, to)})
			}
		}
	}
	return moves
}

func classifyMove(from, to images.Choice) string {
	_, fromContent := imageref.Split(from.Image)
	_, toContent := imageref.Split(to.Image)
	switch order := images.CompareReleases(from, to); {
	case from.Image == "":
		return moveAdded
	case to.Image == "":
		return moveRemoved
	case fromContent == toContent:
		return moveRepository
	case order < 0:
		return moveUpgrade
	case order > 0:
		return moveDowngrade
	default:
		return moveBuild
	}
}

func (m imageMoves) write(w io.Writer) error {
	if len(m.Changes) == 0 {
		return writeLines(w, "No image changes.")
	}
	var rows [][]string
	for _, move := range m.Changes {
		change, from, to := move.Change, shortContent(move.From), move.To
		if move.isSetback() {
			change = strings.ToUpper(change)
		}
		fromRepository, _ := imageref.Split(move.From)
		if toRepository, _ := imageref.Split(move.To); toRepository == fromRepository {
			to = shortContent(move.To)
		}
		rows = append(rows, []string{shortVersion(move.Kubernetes), move.Name, change, from, to})
	}
	return writeTable(w, []string{"KUBERNETES", "NAME", "CHANGE", "FROM", "TO"}, rows)
}
