package agent

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/wait"

	extension "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/host"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/logfile"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/reconcile"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/store"
)

// retryInterval shortens the wait after a problem, so that a node that has just joined or booted is not held up.
const retryInterval = 15 * time.Second

func runCommand(on opener) *cobra.Command {
	var asService, once bool
	command := &cobra.Command{
		Use:   "run",
		Short: "Keep the cloud-node-manager service in step with the shoot",
		Long: "Keep the cloud-node-manager service in step with the shoot. This is what the agent's service runs.\n" +
			"To watch it in a terminal, stop that service first.",
		Args: cobra.NoArgs,
		RunE: on.run(func(command *cobra.Command, h host.Host) error {
			if asService {
				return h.Serve(command.Context(), reconcile.AgentService, func(ctx context.Context) error { return runAsService(ctx, h) })
			}
			return runInTerminal(command.Context(), h, slog.New(slog.NewTextHandler(command.ErrOrStderr(), nil)), once)
		}),
	}
	command.Flags().BoolVar(&asService, "windows-service", false, "report to the service manager, and log to a file")
	command.Flags().BoolVar(&once, "once", false, "make one pass, and exit with 1 if the host is not in the wanted state")
	command.MarkFlagsMutuallyExclusive("windows-service", "once")
	return command
}

func runAsService(ctx context.Context, h host.Host) error {
	files := store.New(h)
	if err := files.Prepare(); err != nil {
		return err
	}
	file := logfile.Open(files.Log(reconcile.AgentService))
	defer file.Close()
	log := slog.New(slog.NewTextHandler(file, nil))

	config, err := files.Config()
	if err != nil {
		log.Error("Cannot start", "error", err)
		return err
	}
	loop(ctx, h, config, log)
	return nil
}

func runInTerminal(ctx context.Context, h host.Host, log *slog.Logger, once bool) error {
	status, err := h.Query(reconcile.AgentService)
	if err != nil {
		return err
	}
	if status.Running() {
		return fmt.Errorf("the service %s already does this work; run `Stop-Service %[1]s` first", reconcile.AgentService)
	}
	config, err := store.New(h).Config()
	if err != nil {
		return err
	}
	if once {
		return reconcile.Once(ctx, h, config, log)
	}
	loop(ctx, h, config, log)
	return nil
}

// loop makes passes until the context ends. It logs a problem when it appears or changes, not each time it is seen.
func loop(ctx context.Context, h host.Host, config store.Config, log *slog.Logger) {
	log.Info("Started", "version", extension.Version(), "node", config.Node, "windows", h.Build())
	defer log.Info("Stopped")

	var logged string
	for ctx.Err() == nil {
		pause := config.Interval.Duration
		switch err := reconcile.Once(ctx, h, config, log); {
		case ctx.Err() != nil:
		case err != nil:
			pause = min(pause, retryInterval)
			if err.Error() != logged {
				logged = err.Error()
				log.Error("The host is not in the wanted state", "error", err)
			}
		case logged != "":
			logged = ""
			log.Info("The host is in the wanted state again")
		}
		select {
		case <-ctx.Done():
		case <-time.After(wait.Jitter(pause, 0.1)):
		}
	}
}
