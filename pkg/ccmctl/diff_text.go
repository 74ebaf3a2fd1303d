package ccmctl

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/diff"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
)

func (r diffResult) writeText(w io.Writer, withFields bool) error {
	for _, shoot := range r.Shoots {
		lines := []string{shoot.Namespace + ": " + summarize(shoot)}
		for _, refusal := range shoot.Refusals {
			lines = append(lines, "  refused: "+refusal)
		}
		for _, task := range shoot.Pending {
			lines = append(lines, "  pending: "+task)
		}
		for _, held := range shoot.Held {
			lines = append(lines, "  held: "+held)
		}
		for _, image := range shoot.Tries {
			lines = append(lines, "  canary: for "+image)
		}
		if shoot.GoesOn {
			lines = append(lines, "  The operation goes on all the same, because the shoot hibernates, wakes up, migrates or is deleted. It keeps the last good objects, and writes: "+
				cmp.Or(strings.Join(writtenResources(shoot), ", "), "nothing"))
		}
		for i, change := range shoot.Changes {
			if i == 0 || shoot.Changes[i-1].ManagedResource != change.ManagedResource {
				lines = append(lines, "  "+change.ManagedResource)
			}
			lines = append(lines, describeChange(change, withFields)...)
		}
		if err := writeLines(w, lines...); err != nil {
			return err
		}
	}
	return nil
}

func writtenResources(shoot diff.Shoot) (names []string) {
	for _, change := range shoot.Changes {
		names = append(names, change.ManagedResource)
	}
	return slices.Compact(names)
}

func summarize(shoot diff.Shoot) string {
	counts := map[diff.Action]int{}
	var restarted, downgraded int
	for _, change := range shoot.Changes {
		counts[change.Action]++
		if change.Restarted {
			restarted++
		}
		downgraded += len(change.Downgrades)
	}

	var parts []string
	if len(shoot.Refusals) > 0 {
		parts = append(parts, "REFUSED")
	}
	if shoot.Takeover {
		parts = append(parts, "takeover")
	}
	if len(shoot.Changes) > 0 {
		parts = append(parts, fmt.Sprintf("%d created, %d changed, %d restarted, %d downgraded, %d deleted",
			counts[diff.Created], counts[diff.Changed], restarted, downgraded, counts[diff.Deleted]))
	}
	return cmp.Or(strings.Join(parts, "; "), "no change")
}

func describeChange(change diff.Change, withFields bool) []string {
	line := fmt.Sprintf("    %-8s  %s", change.Action, managedresource.ID{Kind: change.Kind, Namespace: change.Namespace, Name: change.Name})
	switch {
	case change.Restarted:
		line += ", restarted"
	case change.Replaces != "":
		line += ", in place of " + change.Replaces
	case change.Action == diff.Released:
		line += ", stays in the cluster"
	}

	lines := []string{line}
	for _, move := range change.Images {
		lines = append(lines, fmt.Sprintf("      %s %s: %s", change.KindOf(move), move.Container, move))
	}
	if change.Routes != "" {
		lines = append(lines, "      routes turned "+change.Routes)
	}
	if withFields {
		for _, field := range change.Fields {
			lines = append(lines, fmt.Sprintf("      %s: %s -> %s", field.Path, oneLine(field.From), oneLine(field.To)))
		}
	}
	return lines
}

func oneLine(value string) string {
	return cmp.Or(strings.Join(strings.Fields(value), " "), "(none)")
}

func writeSummary(w io.Writer, summary diff.Summary) error {
	err := writeLines(w, fmt.Sprintf("%s: %d refused, %d to take over, %d changed, %d restarted",
		countShoots(summary.Shoots), summary.Refused, summary.Takeovers, summary.Changed, summary.Restarted))
	if err != nil || len(summary.Findings) == 0 {
		return err
	}
	var rows [][]string
	for _, finding := range summary.Findings {
		rows = append(rows, []string{strconv.Itoa(len(finding.Namespaces)), finding.Kind, oneLine(finding.Text)})
	}
	return writeTable(w, []string{"SHOOTS", "KIND", "WHAT"}, rows)
}
