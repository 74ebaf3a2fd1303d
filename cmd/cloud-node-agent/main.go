// Command cloud-node-agent runs the cloud-node-manager as a Windows service, and keeps it on the image that its shoot
// asks for.
package main

import (
	"context"
	"os"
	"os/signal"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/host"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	code := agent.Main(ctx, host.Local, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}
