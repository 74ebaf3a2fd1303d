package ccmctl

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v2"
)

const (
	formatText = "text"
	formatJSON = "json"
	formatYAML = "yaml"
)

// output is the flag -o.
type output struct {
	format  string
	allowed []string
}

// addOutputFlag offers the formats given, the first being the default. Without any it offers text, json and yaml.
func addOutputFlag(cmd *cobra.Command, formats ...string) *output {
	if len(formats) == 0 {
		formats = []string{formatText, formatJSON, formatYAML}
	}
	o := &output{format: formats[0], allowed: formats}
	cmd.Flags().VarP(o, "output", "o", "output format: "+strings.Join(formats, ", "))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)))
	return o
}

func (o *output) String() string { return o.format }

func (o *output) Type() string { return "format" }

func (o *output) Set(format string) error {
	if !slices.Contains(o.allowed, format) {
		return fmt.Errorf("use one of: %s", strings.Join(o.allowed, ", "))
	}
	o.format = format
	return nil
}

// print writes a result to stdout: marshalled, or through writeText for people.
func (o *output) print(cmd *cobra.Command, result any, writeText func(io.Writer) error) error {
	w := cmd.OutOrStdout()
	switch o.format {
	case formatJSON:
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(result)
	case formatYAML:
		data, err := marshalYAML(result)
		if err != nil {
			return err
		}
		_, err = w.Write(data)
		return err
	default:
		return writeText(w)
	}
}

// marshalYAML sorts keys as JSON does. The YAML library's own order differs from run to run for keys that hold hashes.
func marshalYAML(object any) ([]byte, error) {
	var keys map[string]any
	var sorted yaml.MapSlice
	data, err := json.Marshal(object)
	if err == nil {
		err = json.Unmarshal(data, &keys)
	}
	if err == nil {
		data, err = json.Marshal(keys)
	}
	if err == nil {
		err = yaml.Unmarshal(data, &sorted)
	}
	if err != nil {
		return nil, err
	}
	return yaml.Marshal(sorted)
}

// writeTable aligns rows under a header, and shows an empty cell as a dash.
func writeTable(w io.Writer, header []string, rows [][]string) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range slices.Concat([][]string{header}, rows) {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = cmp.Or(cell, "-")
		}
		if err := writeLines(table, strings.Join(cells, "\t")); err != nil {
			return err
		}
	}
	return table.Flush()
}

func writeLines(w io.Writer, lines ...string) error {
	for _, line := range lines {
		if _, err := fmt.Fprintln(w, line); err != nil {
			return err
		}
	}
	return nil
}

func countShoots(count int) string {
	if count == 1 {
		return "1 shoot"
	}
	return fmt.Sprintf("%d shoots", count)
}

// warn writes warnings to stderr.
func warn(cmd *cobra.Command, warnings ...string) {
	for _, warning := range warnings {
		cmd.PrintErrln("Warning:", warning)
	}
}
