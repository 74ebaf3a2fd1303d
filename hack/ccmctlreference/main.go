// Command ccmctlreference prints docs/reference/ccmctl.md, from the help texts of ccmctl's commands.
package main

import (
	_ "embed"
	"fmt"
	"io"
	"os"
	"text/template"

	"github.com/spf13/cobra"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
)

//go:embed page.md.tmpl
var page string

func main() {
	if err := writePage(os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func writePage(w io.Writer) error {
	// The variable would show as the default of --overwrite.
	if err := os.Unsetenv(images.OverwriteEnv); err != nil {
		return err
	}
	functions := template.FuncMap{"anchor": anchor, "unindent": unindent, "flags": flagsOf, "paragraphs": paragraphs}
	return template.Must(template.New("page").Funcs(functions).Parse(page)).Execute(w, runnable(ccmctl.NewCommand()))
}

// runnable lists the commands that do something, in the order of the help. A group such as "images" only holds others.
func runnable(parent *cobra.Command) (commands []*cobra.Command) {
	for _, command := range parent.Commands() {
		if command.Runnable() && command.IsAvailableCommand() {
			commands = append(commands, command)
		}
		commands = append(commands, runnable(command)...)
	}
	return commands
}
