// Package agent is the command line of cloud-node-agent, which runs the cloud-node-manager as a Windows service and
// keeps it in step with its shoot.
package agent

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	extension "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/host"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/logfile"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/reconcile"
)

const (
	exitFailure = 1
	exitUsage   = 2
)

// Main runs a command line, and returns 0 on success, 1 on a refusal or a finding, and 2 on wrong usage.
func Main(ctx context.Context, open func() (host.Host, error), args []string, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:               "cloud-node-agent",
		Short:             "Run the cloud-node-manager as a Windows service that follows its shoot",
		Version:           extension.Version(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	on := opener(open)
	root.AddCommand(installCommand(on), runCommand(on), statusCommand(on), uninstallCommand(on), captureCommand())
	root.SetArgs(append([]string{}, args...)) // cobra takes a nil slice to mean os.Args.
	root.SetOut(stdout)
	root.SetErr(stderr)

	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if failure, ok := errors.AsType[exitError](err); ok {
		printLine(stderr, "Error: %v", err)
		return failure.code
	}
	printLine(stderr, "Error: %v\nSee `%s --help`.", err, command.CommandPath())
	return exitUsage
}

// exitError is the failure of a command that was called correctly. Any other error is wrong usage.
type exitError struct {
	error
	code int
}

type opener func() (host.Host, error)

// run turns work on the host into the body of a command.
func (open opener) run(work func(*cobra.Command, host.Host) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, _ []string) error {
		h, err := open()
		if err == nil {
			err = work(command, h)
		}
		if err != nil {
			return exitError{err, exitFailure}
		}
		return nil
	}
}

// captureCommand is what the cloud-node-manager's service starts.
func captureCommand() *cobra.Command {
	return &cobra.Command{
		Use:                "capture LOG PROGRAM [ARGUMENT...]",
		Hidden:             true,
		Args:               cobra.MinimumNArgs(2),
		DisableFlagParsing: true,
		RunE: func(_ *cobra.Command, args []string) error {
			if err := exportNodeName(args[2:]); err != nil {
				return exitError{err, exitFailure}
			}
			if code := logfile.Capture(args[0], args[1:]); code != 0 {
				return exitError{fmt.Errorf("%s failed; see %s", args[1], args[0]), code}
			}
			return nil
		},
	}
}

// exportNodeName repeats --node-name in NODE_NAME. Without that variable the cloud-node-manager serves only a Node
// with the computer's name, which Windows limits to 15 characters.
func exportNodeName(args []string) error {
	for _, arg := range args {
		if node, ok := strings.CutPrefix(arg, reconcile.NodeNameFlag); ok {
			return os.Setenv("NODE_NAME", node)
		}
	}
	return nil
}

// step is one change to the host. A command plans all of them first, so --dry-run shows exactly what it would do.
type step struct {
	description string
	do          func() error
}

func perform(out io.Writer, steps []step, dryRun bool) error {
	if dryRun {
		printLine(out, "Dry run. Nothing is changed; these would be the steps:")
	}
	for _, step := range steps {
		printLine(out, "- %s", step.description)
		if dryRun {
			continue
		}
		if err := step.do(); err != nil {
			return fmt.Errorf("%w; it is safe to run the command again", err)
		}
	}
	return nil
}

func printLine(out io.Writer, format string, args ...any) {
	_, _ = fmt.Fprintf(out, format+"\n", args...)
}
