package main

import (
	"fmt"
	"os"
	"regexp"
)

const metricsManual = "docs/operations/monitoring.md"

var (
	metricsTable = regexp.MustCompile("Each name starts with `(\\w+)`\\.\n\n\\| Metric \\| Labels \\|.*\n((?:\\|.*\n)+)")
	metricRow    = regexp.MustCompile("(?m)^\\| `(\\w+)` \\| (.*?) \\|")
	metricLabel  = regexp.MustCompile("`(\\w+)`")
)

// metrics lists each metric and its labels from the manual's table, because the program exports some of them only on a
// busy seed. The chart's suite checks that table against the running program.
func metrics() (lines []string, err error) {
	manual, err := os.ReadFile(metricsManual)
	if err != nil {
		return nil, err
	}
	table := metricsTable.FindStringSubmatch(string(manual))
	if table == nil {
		return nil, fmt.Errorf("%s has no table of metrics that matches %q. Restore it, or change the pattern", metricsManual, metricsTable)
	}
	for _, row := range metricRow.FindAllStringSubmatch(table[2], -1) {
		metric := "metric " + table[1] + row[1]
		lines = append(lines, metric)
		for _, label := range metricLabel.FindAllStringSubmatch(row[2], -1) {
			lines = append(lines, metric+" label "+label[1])
		}
	}
	return lines, nil
}
