// The benchmark measures what a ControlPlane controller costs per shoot. docs/development/performance.md has the method.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

type settings struct {
	shoots               int
	unrelatedSecrets     int
	reuseKeys            bool
	profile              bool
	rollouts, plainLists bool
	peer                 string
	outputDir            string
}

func main() {
	outputDir := flag.String("output-dir", "bin", "the folder for results and profiles")
	flag.Parse()
	s, err := settingsFromEnvironment()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	s.outputDir = *outputDir
	sandbox.Main(s.run)
}

func settingsFromEnvironment() (settings, error) {
	var problems []error
	number := func(name, fallback string, least int) int {
		n, err := strconv.Atoi(cmp.Or(os.Getenv(name), fallback))
		if err != nil || n < least {
			problems = append(problems, fmt.Errorf("%s=%s: give a whole number of %d or more", name, os.Getenv(name), least))
		}
		return n
	}
	toggle := func(name string) bool {
		on, err := strconv.ParseBool(cmp.Or(os.Getenv(name), "0"))
		if err != nil {
			problems = append(problems, fmt.Errorf("%s=%s: give 1 or 0", name, os.Getenv(name)))
		}
		return on
	}
	s := settings{
		shoots:           number("SHOOTS", "250", 1),
		unrelatedSecrets: number("UNRELATED_SECRETS", "0", 0),
		reuseKeys:        toggle("REUSE_KEYS"),
		profile:          toggle("PROFILE"),
		rollouts:         toggle("ROLLOUTS"),
		plainLists:       toggle("PLAIN_LISTS"),
		peer:             os.Getenv("PEER"),
	}
	return s, errors.Join(problems...)
}

func (s settings) run(ctx context.Context) error {
	if runtime.GOOS != "linux" {
		return errors.New("the benchmark reads CPU time and memory from /proc, so it needs Linux")
	}
	// The peer goes first, so that a mistake in its command shows at once.
	contenders := []contender{extension}
	if s.peer != "" {
		contenders = []contender{peer, extension}
	}
	// A file from an earlier run would pass for a result of this one.
	for _, c := range []contender{peer, extension} {
		if err := os.RemoveAll(s.path(c, ".json")); err != nil {
			return err
		}
	}

	var results []result
	for _, c := range contenders {
		err := sandbox.With(os.Stderr, func(sb *sandbox.Sandbox) error {
			measured, err := (&trial{settings: s, contender: c, sandbox: sb}).run(ctx)
			if err != nil {
				return err
			}
			results = append([]result{measured}, results...)
			return measured.save(s.path(c, ".json"))
		})
		if err != nil {
			return fmt.Errorf("measuring the %s: %w", c.name, err)
		}
	}
	return s.print(os.Stdout, results)
}

func (s settings) path(c contender, suffix string) string {
	return filepath.Join(s.outputDir, c.filePrefix+suffix)
}
