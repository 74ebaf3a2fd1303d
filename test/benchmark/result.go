package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

// result is the content of bench.json.
type result struct {
	contender contender

	Shoots            int     `json:"shoots"`
	PeakRSSMiB        float64 `json:"peakRSSMiB"`
	RestartPeakRSSMiB float64 `json:"restartPeakRSSMiB"`
	Create            phase   `json:"create"`
	NoChange          phase   `json:"noChange"`
	// Rollout is nil for a peer.
	Rollout *rolloutPhases `json:"rollout,omitempty"`
}

type phase struct {
	Seconds          float64 `json:"seconds"`
	CPUMsPerShoot    float64 `json:"cpuMsPerShoot"`
	RequestsPerShoot float64 `json:"requestsPerShoot"`
	WritesPerShoot   float64 `json:"writesPerShoot"`
	AllocMiBPerShoot float64 `json:"allocMiBPerShoot"`
	ShootsWithError  int     `json:"shootsWithError"`

	writes []sandbox.Request
}

func round(value float64) float64 { return math.Round(value*100) / 100 }

func (r result) save(path string) error {
	content, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(content, '\n'), 0o644)
}

// print writes a table with a column for each result.
func (s settings) print(out io.Writer, results []result) error {
	fmt.Fprintf(out, "\n%d shoots, %d unrelated Secrets, %d cores\n", s.shoots, s.unrelatedSecrets, runtime.NumCPU())
	if s.reuseKeys {
		fmt.Fprintln(out, "Keys were made beforehand: creation leaves out key generation and the writes of the certificates.")
	}
	if s.profile {
		fmt.Fprintf(out, "Profiles are in %s/bench-*.pprof. Taking them adds to the figures.\n", s.outputDir)
	}
	fmt.Fprintln(out)

	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	row := func(label string, cell func(result) any) {
		fmt.Fprint(table, label)
		for _, r := range results {
			fmt.Fprint(table, "\t", cell(r))
		}
		fmt.Fprintln(table)
	}
	section := func(title string, of func(result) phase) {
		row(title, func(result) any { return "" })
		row("  Seconds for all", func(r result) any { return of(r).Seconds })
		row("  CPU per shoot, ms", func(r result) any { return of(r).CPUMsPerShoot })
		row("  Allocation per shoot, MiB", func(r result) any { return of(r).AllocMiBPerShoot })
		row("  Shoots that showed an error", func(r result) any { return of(r).ShootsWithError })
		row("  API requests per shoot", func(r result) any { return of(r).RequestsPerShoot })
		row("  API writes per shoot", func(r result) any { return of(r).WritesPerShoot })

		kinds := map[string]int{}
		for _, r := range results {
			maps.Copy(kinds, of(r).writesByKind())
		}
		for _, kind := range slices.Sorted(maps.Keys(kinds)) {
			row("    "+kind, func(r result) any { return round(float64(of(r).writesByKind()[kind]) / float64(s.shoots)) })
		}
	}

	row("", func(r result) any { return r.contender.name })
	section("Creation", func(r result) phase { return r.Create })
	section("No change", func(r result) phase { return r.NoChange })
	row("Peak memory, MiB", func(r result) any { return r.PeakRSSMiB })
	row("Peak memory at a restart, MiB", func(r result) any { return r.RestartPeakRSSMiB })
	row("Written to", func(r result) any { return s.path(r.contender, ".json") })

	results = results[:1] // only the extension has rollouts
	section("Rollout: a new image waits for its canaries", func(r result) phase { return r.Rollout.Held })
	section("Rollout: all shoots move to it", func(r result) phase { return r.Rollout.Moved })
	section("Rollout: one look at each shoot", func(r result) phase { return r.Rollout.Watched })
	return table.Flush()
}

func (p phase) writesByKind() map[string]int {
	counts := map[string]int{}
	for _, write := range p.writes {
		counts[write.Verb+" "+strings.TrimSuffix(write.Resource+"/"+write.Subresource, "/")]++
	}
	return counts
}
