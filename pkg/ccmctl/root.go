// Package ccmctl is ccmctl, the operator's command line.
package ccmctl

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	extension "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider"
)

const (
	exitSuccess = 0
	exitRefused = 1
	exitUsage   = 2
)

// Main runs ccmctl on the arguments that follow the program's name. It returns the exit code: 0 on success,
// 1 on a refusal or a finding, and 2 on wrong usage.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := NewCommand()
	root.SetArgs(append([]string{}, args...)) // cobra would take nil for os.Args
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	if help, _, err := root.Find([]string{"help"}); err == nil {
		help.Args = knownTopic
	}
	classifyErrors(root)

	cmd, err := root.ExecuteC()
	if err == nil {
		return exitSuccess
	}
	writeError(stderr, err)
	if errors.As(err, new(commandError)) {
		return exitRefused
	}
	_, _ = fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
	return exitUsage
}

// NewCommand returns the tree of ccmctl's own commands. Use Main to run them.
func NewCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "ccmctl",
		Short: "Show and check what gardener-extension-azure-cloud-provider gives to Azure shoots",
		Long: `Show and check what gardener-extension-azure-cloud-provider gives to Azure shoots.

ccmctl exits 0 on success, 1 on a refusal or a finding, and 2 on wrong usage.`,
		Example: `  # Which images does a shoot get, and why?
  ccmctl images explain 1.34.3

  # What would an overwrite change?
  ccmctl images diff overwrite.yaml`,
		Version:       extension.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("{{.Version}}\n")
	root.AddCommand(
		newCheckCommand(),
		newImagesCommand(),
		newQualifyCommand(),
		newRenderCommand(),
		newDiffCommand(),
		newStatusCommand(),
		newDoctorCommand(),
		newWindowsCommand(),
		newVersionCommand(),
	)
	return root
}

// commandError is the refusal or finding of a command that was called correctly.
type commandError struct{ error }

func (e commandError) Unwrap() error { return e.error }

// usageError is wrong usage that only the command itself can notice.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// classifyErrors marks the errors that commands return. Whatever else fails is cobra rejecting the command line.
func classifyErrors(cmd *cobra.Command) {
	if cmd.HasSubCommands() && !cmd.Runnable() {
		cmd.Args, cmd.RunE = cobra.ArbitraryArgs, requireSubcommand
		cmd.FParseErrWhitelist.UnknownFlags = true // They belong to the subcommand that was meant.
	}
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			err := run(cmd, args)
			if err == nil || errors.As(err, new(usageError)) {
				return err
			}
			return commandError{err}
		}
	}
	for _, subcommand := range cmd.Commands() {
		classifyErrors(subcommand)
	}
}

// knownTopic replaces cobra's answer to help for a mistyped command, which is another help text and success.
func knownTopic(help *cobra.Command, args []string) error {
	if topic, rest, _ := help.Root().Find(args); len(rest) > 0 && topic.HasSubCommands() {
		return requireSubcommand(topic, rest)
	}
	return nil
}

// requireSubcommand replaces cobra's answer to a mistyped subcommand, which is the help text and success.
func requireSubcommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		cmd.PrintErrln(cmd.UsageString())
		return usageErrorf("%s needs a command", cmd.CommandPath())
	}
	cmd.SuggestionsMinimumDistance = 2
	if suggestions := cmd.SuggestionsFor(args[0]); len(suggestions) > 0 {
		return usageErrorf("unknown command %q. Did you mean %q?", args[0], suggestions[0])
	}
	return usageErrorf("unknown command %q", args[0])
}
