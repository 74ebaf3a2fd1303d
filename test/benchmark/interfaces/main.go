// This benchmark times every ccmctl command, the webhook's answer and the agent's pass, each on a usual and on a ten
// times larger input. docs/development/performance.md has the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

// The size counts shoots on the seed, Nodes in the shoot, and so on. Each input says what it makes of it.
const (
	usualSize = 25
	largeSize = 10 * usualSize
)

var (
	pattern = flag.String("rows", "", "measure only the rows that match this regular expression")
	keep    = flag.Bool("keep", false, "keep the large inputs until Ctrl-C, so that a command can be profiled")

	// The benchmark calls itself with these flags, so that what it measures has a process of its own.
	decode      = flag.String("decode", "", "only run kubectl's decoder on this file")
	agentPasses = flag.Int("agent-passes", 0, "only install the agent, with a folder and flags as arguments, and make so many passes")
)

// self is the benchmark's own program.
const self = "/proc/self/exe"

func main() {
	flag.Parse()
	sandbox.Main(func(ctx context.Context) error {
		switch {
		case *decode != "":
			return decodeAsKubectl(*decode)
		case *agentPasses > 0:
			return runAgent(ctx, *agentPasses, flag.Arg(0), flag.Args()[1:])
		default:
			return run(ctx)
		}
	})
}

func run(ctx context.Context) error {
	if runtime.GOOS != "linux" {
		return errors.New("the benchmark reads CPU time and memory from /proc, so it needs Linux")
	}
	wanted, err := regexp.Compile(*pattern)
	if err != nil {
		return fmt.Errorf("ROWS: %w", err)
	}
	picked := slices.DeleteFunc(allRows(), func(r row) bool { return !wanted.MatchString(r.name) })
	if len(picked) == 0 {
		return fmt.Errorf("ROWS: no row matches %s. See test/benchmark/interfaces/rows.go for their names", wanted)
	}

	var usual []cost
	if err := withInputs(ctx, usualSize, func(in *inputs) (err error) {
		if err := checkEveryCommandHasRow(ctx, in.ccmctl); err != nil {
			return err
		}
		usual, err = measureAll(ctx, in, picked)
		return err
	}); err != nil {
		return err
	}
	return withInputs(ctx, largeSize, func(in *inputs) error {
		large, err := measureAll(ctx, in, picked)
		if err != nil {
			return err
		}
		if err := printTable(os.Stdout, picked, usual, large); err != nil || !*keep {
			return err
		}
		say("The inputs stay until Ctrl-C:\n%s", in)
		<-ctx.Done()
		return nil
	})
}

func measureAll(ctx context.Context, in *inputs, rows []row) (costs []cost, _ error) {
	for _, r := range rows {
		say("size %d: %s", in.size, r.name)
		measured, err := r.measure(ctx, in)
		if err != nil {
			return nil, fmt.Errorf("%s, at size %d: %w", r.name, in.size, err)
		}
		costs = append(costs, measured)
	}
	return costs, nil
}

func say(format string, args ...any) {
	fmt.Fprintf(os.Stderr, format+"\n", args...)
}
