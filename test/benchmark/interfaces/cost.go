package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/prometheus/procfs"
)

// cost is what one call takes.
type cost struct {
	wall, cpu time.Duration
	peakBytes uint64
}

// fastest repeats a short measurement, because other work on the machine can only make it slower.
func fastest(measure func(run int) (cost, error)) (cost, error) {
	const runs, long = 3, 3 * time.Second
	var costs []cost
	for run := range runs {
		measured, err := measure(run)
		if err != nil {
			return cost{}, err
		}
		costs = append(costs, measured)
		if measured.wall > long {
			break
		}
	}
	return slices.MinFunc(costs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) }), nil
}

func measureProcess(command *exec.Cmd, exitCode int, prints string) (cost, error) {
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	start := time.Now()
	if err := command.Start(); err != nil {
		return cost{}, err
	}
	ended := make(chan error)
	go func() { ended <- command.Wait() }()

	// The peak that wait(2) reports begins at this process's own, so /proc is read while the child runs.
	var peak uint64
	for ticks := time.Tick(5 * time.Millisecond); ; {
		select {
		case <-ticks:
			now, _ := usageOf(command.Process.Pid) // It fails once the process has ended.
			peak = max(peak, now.peakBytes)
		case err := <-ended:
			state := command.ProcessState
			if state.ExitCode() != exitCode || !strings.Contains(stdout.String(), prints) {
				return cost{}, errors.Join(err, fmt.Errorf("expected exit code %d and %q, but got:\n%.2000s\n%.2000s", exitCode, prints, &stdout, &stderr))
			}
			return cost{wall: time.Since(start), cpu: state.UserTime() + state.SystemTime(), peakBytes: peak}, nil
		}
	}
}

// usageOf returns the CPU time and the peak memory of a running process so far.
func usageOf(pid int) (cost, error) {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return cost{}, err
	}
	stat, err := process.Stat()
	if err != nil {
		return cost{}, err
	}
	status, err := process.NewStatus()
	return cost{cpu: time.Duration(stat.CPUTime() * float64(time.Second)), peakBytes: status.VmHWM}, err
}

func printTable(w io.Writer, rows []row, usual, large []cost) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	_, _ = fmt.Fprintf(table, "wall ms\t\t\tCPU ms\t\t\tpeak MiB\t\t\t\n%s\n", strings.Repeat("usual\tlarge\tratio\t", 3))
	compare := func(usual, large float64) string {
		return fmt.Sprintf("%.1f\t%.1f\t%.1f\t", usual, large, large/usual)
	}
	milliseconds := func(d time.Duration) float64 { return d.Seconds() * 1000 }
	for i, r := range rows {
		_, _ = fmt.Fprintln(table,
			compare(milliseconds(usual[i].wall), milliseconds(large[i].wall))+
				compare(milliseconds(usual[i].cpu), milliseconds(large[i].cpu))+
				compare(float64(usual[i].peakBytes)/(1<<20), float64(large[i].peakBytes)/(1<<20)), "", r.name)
	}
	return table.Flush() // It reports any error of the writes.
}
