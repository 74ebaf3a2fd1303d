package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// flagRow holds the cells of one flag in a command's table.
type flagRow struct {
	Syntax, Default, Usage string
}

func flagsOf(command *cobra.Command) (rows []flagRow) {
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		argument, usage := pflag.UnquoteUsage(flag)
		row := flagRow{Syntax: "--" + flag.Name, Usage: strings.ReplaceAll(markCode(usage), "|", `\|`)}
		if flag.Shorthand != "" {
			row.Syntax = "-" + flag.Shorthand + ", " + row.Syntax
		}
		if flag.Value.Type() != "bool" {
			row.Syntax += " " + strings.ToUpper(argument)
		}
		if !slices.Contains([]string{"", "false", "0", "0s", "[]"}, flag.DefValue) {
			row.Default = strings.Trim(flag.DefValue, "[]")
		}
		rows = append(rows, row)
	})
	return rows
}
