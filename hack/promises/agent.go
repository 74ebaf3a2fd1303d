package main

import (
	"bytes"
	"context"
	"time"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/host"
)

// agentStatus runs the agent's command line in this process, because its program refuses to work outside Windows.
func agentStatus() result {
	var stdout, stderr bytes.Buffer
	agent.Main(context.Background(), func() (host.Host, error) { return installedHost{}, nil }, []string{"status", "-o", "json"}, &stdout, &stderr)
	return result{command: "cloud-node-agent status", stdout: stdout.Bytes(), stderr: stderr.Bytes()}
}

// installedHost is a read-only host that has the files which the released agent wrote, and no services.
type installedHost struct{ host.Host }

func (installedHost) Dir() string                       { return "pkg/agent/store/testdata/released" }
func (installedHost) Now() time.Time                    { return time.Now() }
func (installedHost) Query(string) (host.Status, error) { return host.Status{}, nil }
