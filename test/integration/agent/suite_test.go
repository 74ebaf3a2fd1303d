// Package agent_test runs cloud-node-agent with a stand-in for Windows, against real API servers and a real registry.
package agent_test

import (
	"context"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnmservice"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/windowsnode"
)

func TestAgent(t *testing.T) { Run(t, "Agent") }

var (
	sb       *sandbox.Sandbox
	registry *windowsnode.Registry
	// server belongs to no seed. Specs about the host publish their records on it by themselves.
	server *sandbox.APIServer
)

var _ = BeforeSuite(func(ctx context.Context) {
	sb = New()
	registry = windowsnode.StartRegistry()
	DeferCleanup(registry.Close)
	server = Must(sb.StartAPIServer(ctx, sandbox.ServerOptions{}))
})

var _ = JustAfterEach(func() {
	if CurrentSpecReport().Failed() {
		GinkgoWriter.Println(sb.Logs())
	}
})

func imageOf(release string) string {
	return windowsnode.Upstream + "/azure-cloud-node-manager:" + release
}

// want asks for a release, whether or not the registry has it.
func want(ctx context.Context, release string, args ...string) {
	GinkgoHelper()
	wantOn(ctx, server, release, args...)
}

func wantOn(ctx context.Context, server *sandbox.APIServer, release string, args ...string) {
	GinkgoHelper()
	values := cnmservice.Values{Image: imageOf(release), Executable: "cloud-node-manager.exe", Args: args}
	Expect(windowsnode.Publish(ctx, server, cnmservice.Objects(values))).To(Succeed())
}

// publish asks for a release whose executable holds the release's name.
func publish(ctx context.Context, release string, args ...string) {
	GinkgoHelper()
	Expect(registry.Push(imageOf(release), []byte(release))).To(Succeed())
	want(ctx, release, args...)
}

func turnOff(ctx context.Context) {
	GinkgoHelper()
	Expect(windowsnode.Publish(ctx, server, cnmservice.Off())).To(Succeed())
}
