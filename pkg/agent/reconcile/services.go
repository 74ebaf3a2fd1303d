package reconcile

import (
	"fmt"
	"slices"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/host"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/store"
)

const (
	// AgentService is the agent's own service.
	AgentService = "cloud-node-agent"
	// ManagerService is the name under which the cloud-node-manager reports to the service manager.
	ManagerService = "cloud-node-manager"
	// NodeNameFlag precedes the Node's name on the cloud-node-manager's command line.
	NodeNameFlag = "--node-name="
)

// Services describes and guards the two services.
type Services struct {
	host  host.Host
	store store.Store
}

// NewServices returns the host's services.
func NewServices(h host.Host) Services {
	return Services{host: h, store: store.New(h)}
}

// ForeignError means that a service has one of the agent's names, but was not created by it.
type ForeignError struct {
	Name string
}

func (e ForeignError) Error() string {
	return fmt.Sprintf("the service %s was not created by this agent and is left alone; "+
		"to hand it over, stop it and run `sc.exe delete %[1]s`", e.Name)
}

// Agent describes the agent's own service.
func (s Services) Agent(config store.Config) host.Service {
	return host.Service{
		Name:        AgentService,
		Description: "Keeps the cloud-node-manager service in step with the Kubernetes cluster.",
		Command:     []string{s.store.Locate(config.Agent), "run", "--windows-service"},
	}
}

// manager describes the cloud-node-manager's service. The service starts a copy of the agent, which runs the program and captures
// its log.
func (s Services) manager(config store.Config, revision store.Revision) host.Service {
	return host.Service{
		Name:        ManagerService,
		Description: "Initializes this Kubernetes node from Azure's instance metadata. Managed by cloud-node-agent.",
		Command: slices.Concat(
			[]string{s.store.Locate(config.Agent), "capture", s.store.Log(ManagerService), s.store.Locate(revision.Executable)},
			revision.Record.Args,
			[]string{NodeNameFlag + config.Node, "--kubeconfig=" + s.store.Path(store.Kubeconfig)},
		),
	}
}

// Query describes a service, or returns a ForeignError. A service belongs to the agent if it starts a program from the agent's
// directory. Unlike a tag that is set afterwards, that is true from the moment the service is created.
func (s Services) Query(name string) (host.Status, error) {
	status, err := s.host.Query(name)
	if err != nil {
		return host.Status{}, fmt.Errorf("querying the service %s: %w", name, err)
	}
	if status.Exists && (len(status.Command) == 0 || !s.store.Holds(status.Command[0])) {
		return host.Status{}, ForeignError{Name: name}
	}
	return status, nil
}

// Restart makes the service run with its command. The command is changed before the stop, so that a restart by the
// service manager in between cannot bring the old one back.
func (s Services) Restart(service host.Service) error {
	if _, err := s.Query(service.Name); err != nil {
		return err
	}
	if err := s.host.Define(service); err != nil {
		return fmt.Errorf("configuring the service %s: %w", service.Name, err)
	}
	if err := s.Stop(service.Name); err != nil {
		return err
	}
	if err := s.host.Start(service.Name); err != nil {
		return fmt.Errorf("starting the service %s: %w", service.Name, err)
	}
	return nil
}

// Stop stops the service if it exists.
func (s Services) Stop(name string) error {
	if status, err := s.Query(name); err != nil || !status.Exists {
		return err
	}
	if err := s.host.Stop(name); err != nil {
		return fmt.Errorf("stopping the service %s: %w", name, err)
	}
	return nil
}

// Remove stops and deletes the service if it exists.
func (s Services) Remove(name string) error {
	if status, err := s.Query(name); err != nil || !status.Exists {
		return err
	}
	if err := s.Stop(name); err != nil {
		return err
	}
	if err := s.host.Delete(name); err != nil {
		return fmt.Errorf("deleting the service %s: %w", name, err)
	}
	return nil
}
