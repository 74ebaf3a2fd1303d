package ccmctl

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf16"

	"github.com/spf13/cobra"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// writeLines is how all text for people is printed. Much of it was written by a shoot's owner, so each line is
// escaped, and stays one line.
func writeLines(w io.Writer, lines ...string) error {
	for _, line := range lines {
		if _, err := fmt.Fprintln(w, escape(line)); err != nil {
			return err
		}
	}
	return nil
}

// writeTable aligns rows under a header, and shows an empty cell as a dash.
func writeTable(w io.Writer, header []string, rows [][]string) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range slices.Concat([][]string{header}, rows) {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = escape(cmp.Or(cell, "-"))
		}
		if _, err := fmt.Fprintln(table, strings.Join(cells, "\t")); err != nil {
			return err
		}
	}
	return table.Flush()
}

// warn writes warnings to stderr.
func warn(cmd *cobra.Command, warnings ...string) {
	for _, warning := range warnings {
		_ = writeLines(cmd.ErrOrStderr(), "Warning: "+warning) // There is nowhere left to report a failure.
	}
}

// writeError prints an error, with each of its causes on a line.
func writeError(w io.Writer, err error) {
	lines := errorLines(err)
	lines[0] = "Error: " + lines[0]
	_ = writeLines(w, lines...) // There is nowhere left to report a failure.
}

// errorLines splits an error where several were joined. Splitting its text would also obey a user's line breaks.
func errorLines(err error) []string {
	for inner := err; inner != nil; inner = errors.Unwrap(inner) {
		lines := joinedLines(inner)
		if prefix, ok := strings.CutSuffix(err.Error(), strings.Join(lines, "\n")); ok && len(lines) > 0 {
			lines[0] = prefix + lines[0]
			return lines
		}
	}
	return []string{err.Error()}
}

// joinedLines returns nil unless the error itself is a list.
func joinedLines(err error) (lines []string) {
	switch list := err.(type) { //nolint:errorlint // The caller unwraps.
	case refusal.Problems:
		for _, problem := range list.Few() {
			lines = append(lines, problem.String())
		}
	case interface{ Unwrap() []error }:
		for _, part := range list.Unwrap() {
			lines = append(lines, errorLines(part)...)
		}
	}
	return lines
}

// escape spells out what a terminal would obey or hide, such as \n, \x1b and \u202e.
func escape(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			escaped.WriteRune(r)
		} else {
			escaped.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return escaped.String()
}

// escapeJSON does the same without changing any value. Go's encoder lets through the controls from U+007F on.
func escapeJSON(text []byte) []byte {
	var escaped bytes.Buffer
	for _, r := range string(text) {
		// YAML, which is made from this JSON, has no escapes in pairs. No control needs one.
		if unicode.IsGraphic(r) || r == '\n' || utf16.RuneLen(r) > 1 {
			escaped.WriteRune(r)
		} else {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		}
	}
	return escaped.Bytes()
}
