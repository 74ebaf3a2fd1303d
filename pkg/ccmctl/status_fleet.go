package ccmctl

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/fleet"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/status"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/seed/accepted"
)

type fleetResult struct {
	Seeds []fleet.Seed `json:"seeds"`
}

// printLiveStatus prints the status of one seed in full, and that of several side by side.
func printLiveStatus(cmd *cobra.Command, out *output, flags *fleetFlags, namespace string) error {
	seeds, err := flags.ask(cmd, fleet.Question{Namespace: namespace})
	if err != nil {
		return err
	}
	warnOfFiles(cmd, seeds)
	if flags.several() {
		return errors.Join(out.print(cmd, fleetResult{seeds}, func(w io.Writer) error { return writeFleet(w, seeds) }), incomplete(seeds))
	}

	seed := seeds[0]
	if seed.Status == nil {
		return errors.New(seed.Problem)
	}
	if len(seed.Status.Shoots) == 0 {
		return errNoShoots
	}
	return out.print(cmd, seed.Status, func(w io.Writer) error {
		if extension := seed.Extension; extension != nil && extension.Mode != "" {
			if err := writeLines(w, fmt.Sprintf("%s: extension %s, mode %s, files %s", seed.Name, extension.Version, extension.Mode, extension.Files)); err != nil {
				return err
			}
		}
		return writeStatus(w, *seed.Status, true)
	})
}

var errNoShoots = errors.New("found no ControlPlane of type azure. Check the kubeconfig or the files, and --namespace")

// incomplete returns an error unless every seed has answered, and any of them has a shoot.
func incomplete(seeds []fleet.Seed) error {
	var errs []error
	for _, seed := range seeds {
		if seed.Status == nil {
			errs = append(errs, fmt.Errorf("%s did not answer: %s", seed.Name, seed.Problem))
		}
	}
	if len(errs) == 0 && shootsOf(seeds) == 0 {
		return errNoShoots
	}
	return errors.Join(errs...)
}

func shootsOf(seeds []fleet.Seed) (count int) {
	for _, seed := range seeds {
		if seed.Status != nil {
			count += len(seed.Status.Shoots)
		}
	}
	return count
}

// warnOfFiles names the seeds on which the operator's latest values have no effect.
func warnOfFiles(cmd *cobra.Command, seeds []fleet.Seed) {
	for _, seed := range seeds {
		if seed.Extension == nil {
			continue
		}
		switch seed.Extension.Files {
		case accepted.LastAccepted:
			warn(cmd, seed.Name+" has refused its files, and goes on with the last accepted ones: "+seed.Extension.Problem)
		case accepted.Refused:
			warn(cmd, seed.Name+" has refused its files, and refuses every shoot: "+seed.Extension.Problem)
		}
	}
}

func writeFleet(w io.Writer, seeds []fleet.Seed) error {
	var rows [][]string
	var notes []string
	for _, seed := range seeds {
		switch extension := seed.Extension; {
		case seed.Status == nil:
			rows = append(rows, []string{seed.Name, "no answer", "", "", "", ""})
		case extension == nil:
			rows = append(rows, []string{seed.Name, "not installed", "", "", strconv.Itoa(len(seed.Status.Shoots)), countAttention(seed.Status.Shoots)})
		default:
			rows = append(rows, []string{seed.Name, extension.Version, string(extension.Mode), string(extension.Files),
				strconv.Itoa(len(seed.Status.Shoots)), countAttention(seed.Status.Shoots)})
			if extension.Files == fleet.FilesUnknown {
				notes = append(notes, seed.Name+": "+extension.Problem)
			}
		}
	}
	return errors.Join(
		writeTable(w, []string{"SEED", "VERSION", "MODE", "FILES", "SHOOTS", "ATTENTION"}, rows),
		writeLines(w, notes...),
		writeLines(w, verdictLines(seeds)...),
	)
}

// countAttention says how many shoots need attention of each kind.
func countAttention(shoots []status.Shoot) string {
	counts := map[string]int{}
	for _, shoot := range shoots {
		kinds := map[string]bool{}
		for _, attention := range shoot.Attention {
			kinds[attention.Kind] = true
		}
		for kind := range kinds {
			counts[kind]++
		}
	}
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(counts[kind], " ", kind))
	}
	return strings.Join(parts, ", ")
}

// verdictLines has a block for each image, with a line for each verdict that names the seeds and their shoots.
func verdictLines(seeds []fleet.Seed) (lines []string) {
	byImage := map[string]map[string][]string{}
	for _, seed := range seeds {
		for use, shoots := range seed.Uses() {
			if byImage[use.Image] == nil {
				byImage[use.Image] = map[string][]string{}
			}
			byImage[use.Image][use.Verdict] = append(byImage[use.Image][use.Verdict], fmt.Sprintf("%s (%d)", seed.Name, shoots))
		}
	}
	lines = append(lines, "", "Each image's verdict, with the seeds and how many shoots have it there:")
	for _, image := range slices.Sorted(maps.Keys(byImage)) {
		lines = append(lines, image)
		for _, verdict := range slices.Sorted(maps.Keys(byImage[image])) {
			lines = append(lines, fmt.Sprintf("  %-10s  %s", verdict, strings.Join(byImage[image][verdict], ", ")))
		}
	}
	return lines
}
