// Command promises fails if the checkout lacks something that programs written against the last release may use.
// Run it in the project's top folder, as make does.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

var (
	baseline = flag.String("baseline", "hack/promises/released.txt", "The file that lists what was released, one item a line.")
	programs = flag.String("programs", "bin", "The folder with the programs of cmd/, built for this machine.")
	record   = flag.Bool("record", false, "Write the baseline instead of checking it.")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func run() error {
	var offered []string
	for _, list := range []func() ([]string, error){flags, chartValues, jsonKeys, apiKeys, metrics} {
		items, err := list()
		if err != nil {
			return err
		}
		offered = append(offered, items...)
	}
	slices.Sort(offered)
	offered = slices.Compact(offered)
	if *record {
		return os.WriteFile(*baseline, []byte(strings.Join(offered, "\n")+"\n"), 0o644)
	}

	released, err := os.ReadFile(*baseline)
	if err != nil {
		return err
	}
	if lost := missing(strings.Split(strings.TrimSpace(string(released)), "\n"), offered); len(lost) > 0 {
		return fmt.Errorf("these were released, and are gone or changed. Bring them back, or follow CONTRIBUTING.md:\n%s", strings.Join(lost, "\n"))
	}
	return nil
}

func missing(released, offered []string) []string {
	return slices.DeleteFunc(released, func(item string) bool { return slices.Contains(offered, item) })
}

func output(program string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	command := exec.Command(program, args...)
	command.Stderr = &stderr
	printed, err := command.Output()
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", command, err), errors.New(stderr.String()))
	}
	return printed, nil
}
