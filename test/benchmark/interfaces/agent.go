package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/host"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/reconcile"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/windowsnode"
)

// measureFirstPass times a process that installs the agent on a new host and makes one pass.
func measureFirstPass(ctx context.Context, in *inputs) (cost, error) {
	return fastest(func(int) (cost, error) { return in.measureAgent(ctx, 1) })
}

// measureSteadyPass returns the mean of many passes that follow the first.
func measureSteadyPass(ctx context.Context, in *inputs) (cost, error) {
	const further = 500
	first, err := measureFirstPass(ctx, in)
	if err != nil {
		return cost{}, err
	}
	all, err := in.measureAgent(ctx, 1+further)
	// The HTTP/2 client keeps a closed connection in memory for up to a minute. Passes without a pause pile those up, and
	// real ones do not, so the memory is that of the single pass.
	return cost{wall: (all.wall - first.wall) / further, cpu: (all.cpu - first.cpu) / further, peakBytes: first.peakBytes}, err
}

func (in *inputs) measureAgent(ctx context.Context, passes int) (cost, error) {
	server, err := in.cluster()
	if err != nil {
		return cost{}, err
	}
	mirrorFlag, err := in.variable(ctx, "AGENT_MIRROR")
	if err != nil {
		return cost{}, err
	}
	dir, err := os.MkdirTemp(in.sandbox.Dir, "host-")
	if err != nil {
		return cost{}, err
	}
	defer os.RemoveAll(dir)
	kubelet, err := windowsnode.Join(ctx, server, filepath.Base(dir), corev1.Windows)
	if err != nil {
		return cost{}, err
	}
	command := exec.CommandContext(ctx, self, fmt.Sprint("-agent-passes=", passes), "--", dir, "--kubeconfig="+kubelet.Kubeconfig, mirrorFlag)
	return measureProcess(command, 0, "")
}

// startAgentMirror returns the flag that sends the agent to a registry on loopback. The executable there has one
// megabyte for each unit of size.
func (in *inputs) startAgentMirror(context.Context) (string, error) {
	mirror := windowsnode.StartRegistry()
	in.cleanups = append(in.cleanups, mirror.Close)
	executable, err := in.padded(in.ccmctl)
	if err != nil {
		return "", err
	}
	return mirror.MirrorFlag(), mirror.Push(nodeManagerImage, executable)
}

// runAgent runs the agent's commands on a stand-in for the host, because the agent's own program needs Windows.
func runAgent(ctx context.Context, passes int, dir string, installFlags []string) error {
	standIn, err := windowsnode.NewHost(dir)
	if err != nil {
		return err
	}
	machine := lightHost{standIn, map[string]uint32{}}
	run := func(args ...string) error {
		var output strings.Builder
		if code := agent.Main(ctx, func() (host.Host, error) { return machine, nil }, args, &output, &output); code != 0 {
			return fmt.Errorf("cloud-node-agent %s: %s", args[0], &output)
		}
		return nil
	}
	if err := run(append([]string{"install", "--probation=1us"}, installFlags...)...); err != nil {
		return err
	}
	if err := machine.Stop(reconcile.AgentService); err != nil {
		return err
	}
	for range passes {
		if err := run("run", "--once"); err != nil {
			return err
		}
	}
	return nil
}

// lightHost starts a service without reading its executable, which would count as the agent's memory.
type lightHost struct {
	*windowsnode.Host
	pids map[string]uint32
}

func (h lightHost) Start(name string) error {
	h.pids[name] = 1
	return nil
}

func (h lightHost) Stop(name string) error {
	delete(h.pids, name)
	return nil
}

func (h lightHost) Query(name string) (host.Status, error) {
	status, err := h.Host.Query(name)
	status.PID = h.pids[name]
	return status, err
}
