package sandbox

import (
	"cmp"
	"context"
	"fmt"
)

const (
	// ExtensionProgram is the name of the extension under cmd/.
	ExtensionProgram = projectName
	// ExtensionNamespace holds the extension's leases.
	ExtensionNamespace = "extension-azure-cloud-provider"
)

// ExtensionOptions describes a run of the extension.
type ExtensionOptions struct {
	// Kubeconfig is the path of the seed's kubeconfig. The default is the administrator's.
	Kubeconfig string
	// ConfigFile is the path of a ControllerConfiguration. See Sandbox.WriteFile.
	ConfigFile string
	// LeaderElection is off by default, because the successor of a killed leader waits for its lease to run out.
	LeaderElection bool
	// Args are given as --name=value. Each replaces the default of its name.
	Args []string
	// Env holds NAME=value pairs, such as IMAGEVECTOR_OVERWRITE.
	Env []string
}

// Extension is the extension's real program, running against a seed.
type Extension struct {
	*Process
	// HealthAddress serves /healthz and /readyz over HTTP, and MetricsAddress /metrics.
	HealthAddress, MetricsAddress string
}

// StartExtension builds and starts the extension, and waits until it is ready.
func (s *Seed) StartExtension(ctx context.Context, options ExtensionOptions) (*Extension, error) {
	extension, err := s.LaunchExtension(ctx, options)
	if err != nil {
		return nil, err
	}
	return extension, extension.WaitReady(ctx)
}

// LaunchExtension is StartExtension without the wait, for a process that may end or be killed at once.
func (s *Seed) LaunchExtension(ctx context.Context, options ExtensionOptions) (*Extension, error) {
	program, err := s.sandbox.Build(ctx, ExtensionProgram)
	if err != nil {
		return nil, err
	}
	extension := &Extension{}
	if err := FreeAddresses(&extension.HealthAddress, &extension.MetricsAddress); err != nil {
		return nil, err
	}
	args := []string{
		"--kubeconfig=" + cmp.Or(options.Kubeconfig, s.Kubeconfig),
		fmt.Sprint("--leader-election=", options.LeaderElection),
		"--leader-election-namespace=" + ExtensionNamespace,
		"--heartbeat-namespace=" + ExtensionNamespace,
		"--health-bind-address=" + extension.HealthAddress,
		"--metrics-bind-address=" + extension.MetricsAddress,
	}
	if options.ConfigFile != "" {
		args = append(args, "--config-file="+options.ConfigFile)
	}
	extension.Process, err = s.sandbox.Start(Command{Name: "extension", Path: program, Args: withFlags(args, options.Args), Env: options.Env})
	return extension, err
}

// WaitReady waits until /readyz succeeds.
func (e *Extension) WaitReady(ctx context.Context) error {
	return e.WaitForURL(ctx, "http://"+e.HealthAddress+"/readyz")
}
