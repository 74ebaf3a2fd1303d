package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/procfs"

	configv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/config/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

// contender is a ControlPlane controller that can be measured.
type contender struct {
	name       string
	filePrefix string
	start      func(context.Context, *trial) (*controller, error)
}

var (
	extension = contender{"extension", "bench", startExtension}
	peer      = contender{"peer", "bench-peer", startPeer}
)

// controller is a contender's process.
type controller struct {
	*sandbox.Process
	metricsAddress string
}

func startExtension(ctx context.Context, t *trial) (*controller, error) {
	config := "apiVersion: " + configv1alpha1.APIVersion + "\nkind: ControllerConfiguration\n"
	if t.rollouts || t.approved != "" {
		config += "rollout: {approved: [" + t.approved + "]}\n"
	}
	configFile, err := t.sandbox.WriteFile("config.yaml", []byte(config))
	if err != nil {
		return nil, err
	}
	started, err := t.seed.StartExtension(ctx, sandbox.ExtensionOptions{
		ConfigFile: configFile,
		Kubeconfig: t.proxy.Kubeconfig,
		Args:       []string{fmt.Sprint("--enable-profiling=", t.profile)},
		Env:        []string{images.OverwriteEnv + "=" + t.overwriteFile},
	})
	if err != nil {
		return nil, err
	}
	return &controller{started.Process, started.MetricsAddress}, nil
}

func startPeer(_ context.Context, t *trial) (*controller, error) {
	var metrics, health string
	if err := sandbox.FreeAddresses(&metrics, &health); err != nil {
		return nil, err
	}
	process, err := t.sandbox.Start(sandbox.Command{
		Name: "peer",
		Path: "/bin/sh",
		Args: []string{"-c", "exec " + t.peer}, // With exec, the process that is measured is the peer's and not the shell's.
		Env:  []string{"KUBECONFIG=" + t.proxy.Kubeconfig, "METRICS_ADDRESS=" + metrics, "HEALTH_ADDRESS=" + health},
	})
	return &controller{process, metrics}, err
}

// waitUntilWatching needs nothing of a peer but its metrics.
func (c *controller) waitUntilWatching(ctx context.Context, proxy *sandbox.Proxy) error {
	return c.WaitFor(ctx, func(ctx context.Context) error {
		if !slices.ContainsFunc(proxy.Requests(), func(r sandbox.Request) bool {
			return r.Verb == "watch" && r.Resource == "controlplanes" && r.Status != 0
		}) {
			return errors.New("it does not watch ControlPlanes through $KUBECONFIG")
		}
		_, err := c.allocatedBytes(ctx)
		return err
	})
}

// usage is what a process has spent since its start.
type usage struct {
	cpu            time.Duration
	allocatedBytes float64
	peakRSSBytes   float64
}

func (c *controller) usage(ctx context.Context) (usage, error) {
	allocated, err := c.allocatedBytes(ctx)
	if err != nil {
		return usage{}, err
	}
	process, err := procfs.NewProc(c.PID())
	if err != nil {
		return usage{}, err
	}
	stat, err := process.Stat()
	if err != nil {
		return usage{}, err
	}
	status, err := process.NewStatus()
	return usage{time.Duration(stat.CPUTime() * float64(time.Second)), allocated, float64(status.VmHWM)}, err
}

func (c *controller) allocatedBytes(ctx context.Context) (float64, error) {
	const metric = "go_memstats_alloc_bytes_total"
	metrics, err := c.get(ctx, "/metrics")
	if err != nil {
		return 0, err
	}
	for line := range strings.Lines(string(metrics)) {
		if value, found := strings.CutPrefix(line, metric+" "); found {
			return strconv.ParseFloat(strings.TrimSpace(value), 64)
		}
	}
	return 0, fmt.Errorf("/metrics lacks %s", metric)
}

func (c *controller) get(ctx context.Context, path string) ([]byte, error) {
	return sandbox.Get(ctx, http.DefaultClient, "http://"+c.metricsAddress+path)
}
