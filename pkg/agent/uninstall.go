package agent

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/cluster"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/host"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/reconcile"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/store"
)

func uninstallCommand(on opener) *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove both services, the token, the executables and the logs",
		Args:  cobra.NoArgs,
		RunE:  on.run(func(command *cobra.Command, h host.Host) error { return uninstall(command, h, dryRun) }),
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "show the steps, but change nothing")
	return command
}

func uninstall(command *cobra.Command, h host.Host, dryRun bool) error {
	files, services := store.New(h), reconcile.NewServices(h)
	if self, err := h.Executable(); err == nil && files.Holds(self) {
		return fmt.Errorf("a running program cannot delete itself; copy %s elsewhere, and run the copy", self)
	}

	var steps []step
	// Remove the agent first, or it would create the other service again.
	for _, name := range []string{reconcile.AgentService, reconcile.ManagerService} {
		switch _, err := services.Query(name); {
		case errors.As(err, &reconcile.ForeignError{}):
			printLine(command.ErrOrStderr(), "Warning: the service %s was not created by this agent, and stays.", name)
		case err != nil:
			return err
		default:
			steps = append(steps, step{"stop and delete the service " + name + ", if it exists", func() error { return services.Remove(name) }})
		}
	}
	if config, err := files.Config(); err == nil {
		steps = append(steps, step{"take the agent's report off the Node " + config.Node, func() error {
			if err := withdrawReport(command.Context(), files, config); err != nil {
				printLine(command.ErrOrStderr(), "Warning: the report stays on the Node: %v", err)
			}
			return nil
		}})
	}
	return perform(command.OutOrStdout(), append(steps, step{"delete " + files.Path(), files.Destroy}), dryRun)
}

func withdrawReport(ctx context.Context, files store.Store, config store.Config) error {
	kubelet, err := cluster.LoadKubelet(config.Kubeconfig)
	if err != nil {
		return err
	}
	serviceKubeconfig, err := files.Read(store.Kubeconfig)
	if err != nil {
		return err
	}
	shoot, err := cluster.Connect(kubelet, config.Node, serviceKubeconfig)
	if err != nil {
		return err
	}
	defer shoot.Close()
	return shoot.Report(ctx, nil)
}
