package ccmctl

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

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
		var data bytes.Buffer
		encoder := json.NewEncoder(&data)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(result); err != nil {
			return err
		}
		_, err := w.Write(escapeJSON(data.Bytes()))
		return err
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
		err = yaml.Unmarshal(escapeJSON(data), &sorted)
	}
	if err != nil {
		return nil, err
	}
	return yaml.Marshal(sorted)
}

func countShoots(count int) string {
	if count == 1 {
		return "1 shoot"
	}
	return fmt.Sprintf("%d shoots", count)
}
