package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	flagLine     = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)`)
	commandsList = regexp.MustCompile(`(?s)Available Commands:\n(.*?)\n\n`)
)

// flags lists each command and its flags, as the programs' help shows them.
func flags() (lines []string, err error) {
	entries, err := os.ReadDir("cmd")
	if err != nil {
		return nil, err
	}
	var pending [][]string
	for _, entry := range entries {
		pending = append(pending, []string{entry.Name()})
	}
	for ; len(pending) > 0; pending = pending[1:] {
		command := pending[0]
		help, err := output(filepath.Join(*programs, command[0]), slices.Concat(command[1:], []string{"--help"})...)
		if err != nil {
			return nil, err
		}
		for _, match := range flagLine.FindAllStringSubmatch(string(help), -1) {
			for _, flag := range strings.Fields(match[1] + " " + match[2]) {
				lines = append(lines, "flag "+strings.Join(command, " ")+" "+flag)
			}
		}
		if match := commandsList.FindSubmatch(help); match != nil {
			for line := range strings.Lines(string(match[1])) {
				if name := strings.Fields(line)[0]; name != "help" && name != "completion" {
					pending = append(pending, slices.Concat(command, []string{name}))
				}
			}
		}
	}
	return lines, nil
}
