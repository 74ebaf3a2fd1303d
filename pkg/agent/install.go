package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/cluster"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/host"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/reconcile"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/store"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
)

func installCommand(on opener) *cobra.Command {
	var options installOptions
	command := &cobra.Command{
		Use:   "install --kubeconfig FILE",
		Short: "Install the agent as a service, or update it",
		Long: "Install the agent as a service, which then sets up the cloud-node-manager.\n" +
			"Run it again to update the agent, to replace all its settings, or to retry a failed upgrade at once.",
		Example: `  cloud-node-agent install --kubeconfig C:\k\config --dry-run
  cloud-node-agent install --kubeconfig C:\k\config --registry-mirror mcr.microsoft.com=mirror.example.com/mcr`,
		Args:    cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) error { return options.complete() },
		RunE:    on.run(func(command *cobra.Command, h host.Host) error { return install(command, h, options) }),
	}
	options.addFlags(command)
	return command
}

// installation checks everything before it changes anything.
type installation struct {
	installOptions
	store    store.Store
	services reconcile.Services
	// self is the path of the running program.
	self   string
	record agentapi.Record
}

func install(command *cobra.Command, h host.Host, options installOptions) (err error) {
	i := installation{installOptions: options, store: store.New(h), services: reconcile.NewServices(h)}
	if i.self, err = h.Executable(); err != nil {
		return err
	}
	if err := i.checkHost(); err != nil {
		return err
	}
	if err := i.checkShoot(command.Context(), command.ErrOrStderr()); err != nil {
		return err
	}
	if err := i.checkSupplied(); err != nil {
		return err
	}
	if err := perform(command.OutOrStdout(), i.steps(), i.dryRun); err != nil {
		return err
	}
	if i.record.Mode == agentapi.ModeService {
		printLine(command.OutOrStdout(), "The agent then runs %s from %s as the service %s. `cloud-node-agent status` shows how far it is.",
			i.record.Executable, cmp.Or(i.executable, i.config.Registry.Locate(i.record.Image)), reconcile.ManagerService)
	}
	return nil
}

func (i *installation) checkHost() error {
	for _, name := range []string{reconcile.AgentService, reconcile.ManagerService} {
		if _, err := i.services.Query(name); err != nil {
			return err
		}
	}
	if _, err := i.store.State(); err != nil {
		return err
	}
	sum, err := store.Checksum(i.self)
	i.config.Agent = store.Executable{Program: reconcile.AgentService, SHA256: sum}
	return errors.Join(err, i.config.Registry.Check())
}

// checkShoot reads the shoot's record and access. It only warns of problems that the shoot's owner can still fix, so that a host
// can be prepared before the shoot is.
func (i *installation) checkShoot(ctx context.Context, warnings io.Writer) error {
	shoot, err := i.connect()
	if err != nil {
		return err
	}
	defer shoot.Close()

	i.record, err = shoot.Record(ctx)
	switch {
	case err != nil && !errors.Is(err, cluster.ErrNoRecord):
		return err
	case i.record.Mode == agentapi.ModeService:
		_, err = shoot.Grant(ctx)
	case i.record.Mode == agentapi.ModeOff:
		err = errors.New("the shoot has left Service mode; set cloudNodeManager.windows.mode to Service")
	}
	if err != nil {
		printLine(warnings, "Warning: the agent will wait, because %v", err)
	}
	return nil
}

func (i *installation) connect() (*cluster.Cluster, error) {
	kubelet, err := cluster.LoadKubelet(i.config.Kubeconfig)
	if err != nil {
		return nil, fmt.Errorf("--kubeconfig: %w", err)
	}
	certified := kubelet.Node()
	switch i.config.Node = cmp.Or(i.config.Node, certified); {
	case i.config.Node == "":
		return nil, errors.New("--kubeconfig holds no kubelet's client certificate; give the kubeconfig that the kubelet " +
			"writes after its bootstrap, or add --node-name if the kubelet signs in another way")
	case certified != "" && certified != i.config.Node:
		return nil, fmt.Errorf("--node-name: the kubeconfig belongs to node %s, not %s; leave the flag out", certified, i.config.Node)
	}
	serviceKubeconfig, err := i.store.Read(store.Kubeconfig)
	if err != nil {
		return nil, err
	}
	return cluster.Connect(kubelet, i.config.Node, serviceKubeconfig)
}

func (i *installation) checkSupplied() error {
	if i.executable == "" {
		return nil
	}
	sum, err := store.Checksum(i.executable)
	switch {
	case err != nil:
		return fmt.Errorf("--executable: %w", err)
	case sum != i.sha256:
		return fmt.Errorf("--executable: %s has the SHA-256 %s, not %s; copy the file again", i.executable, sum, i.sha256)
	case i.record.Mode != agentapi.ModeService:
		return errors.New("--executable stands for the shoot's current image, and there is none; turn Service mode on first")
	}
	i.config.Supplied = &store.Supplied{Image: i.record.Image, Executable: store.Executable{Program: reconcile.ManagerService, SHA256: sum}}
	return nil
}

func (i *installation) steps() []step {
	copyIn := func(path string, executable store.Executable) step {
		return step{fmt.Sprintf("copy %s to %s", path, i.store.Locate(executable)), func() error { return i.store.Import(path, executable) }}
	}
	agent := i.services.Agent(i.config)

	steps := []step{
		{fmt.Sprintf("create %s, for SYSTEM and administrators only", i.store.Path()), i.store.Prepare},
		{fmt.Sprintf("stop the service %s, if it runs", agent.Name), func() error { return i.services.Stop(agent.Name) }},
		copyIn(i.self, i.config.Agent),
	}
	if i.config.Supplied != nil {
		steps = append(steps, copyIn(i.executable, i.config.Supplied.Executable))
	}
	return append(steps,
		step{fmt.Sprintf("save the settings for node %s, with the kubeconfig %s", i.config.Node, i.config.Kubeconfig), i.saveSettings},
		step{fmt.Sprintf("start the service %s, now and at every boot", agent.Name), func() error { return i.services.Restart(agent) }},
	)
}

// saveSettings saves the settings and forgets the failures under the old ones, so that the agent retries at once and `status`
// waits for the new result.
func (i *installation) saveSettings() error {
	if err := i.store.SaveConfig(i.config); err != nil {
		return err
	}
	state, err := i.store.State()
	if err != nil {
		return err
	}
	return i.store.SaveState(store.State{Wanted: state.Wanted, Good: state.Good, Started: state.Started, Token: state.Token})
}
