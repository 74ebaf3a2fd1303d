package agent_test

import (
	"context"
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// landscape is a shoot in Service mode, with its resource manager, on a seed where the extension runs.
type landscape struct {
	*sandbox.Shoot
	fixture *sandbox.Fixture
}

var seed *sandbox.Seed

func startLandscape(ctx context.Context, minor string) *landscape {
	GinkgoHelper()
	if seed == nil {
		seed = Must(sb.StartSeed(ctx, sandbox.SeedOptions{WithoutResourceManager: true}))
		Must(seed.StartExtension(ctx, sandbox.ExtensionOptions{Args: []string{"--disable-controllers=controlplane"}}))
	}
	l := &landscape{Shoot: Must(sb.StartShoot(ctx, sandbox.ShootOptions{Version: minor, Exact: minor < "1.34"}))}
	DeferCleanup(l.Stop)
	DeferCleanup(l.StopResourceManager)
	l.fixture = seed.NewFixture("v"+minor[2:], minor+".3")
	Expect(l.Attach(ctx, seed, l.fixture.Namespace)).To(Succeed())
	l.setMode(ctx, shootv1alpha1.WindowsModeService)
	return l
}

func (l *landscape) setMode(ctx context.Context, mode shootv1alpha1.WindowsMode, nodes ...string) {
	GinkgoHelper()
	l.fixture.SetWindowsMode(mode)
	l.fixture.Settings.CloudNodeManager.Windows.Nodes = nodes
	Must(l.fixture.Extension().Reconcile(ctx))
	Expect(seed.WaitApplied(ctx, l.fixture.Namespace)).To(Succeed())
}

// mirror puts the image that the extension has published into the registry. Its executable holds the image's name.
func (l *landscape) mirror(ctx context.Context) (image string) {
	GinkgoHelper()
	configMap := recordObject()
	Expect(get(ctx, l.User, configMap)).To(Succeed())
	var record struct{ Image string }
	Expect(json.Unmarshal([]byte(configMap.Data["record.json"]), &record)).To(Succeed())
	Expect(registry.Push(record.Image, []byte(record.Image))).To(Succeed())
	return record.Image
}

// joinRunning joins a node, and waits until its service runs.
func (l *landscape) joinRunning(ctx context.Context) *node {
	GinkgoHelper()
	image := l.mirror(ctx)
	n := join(ctx, l.APIServer)
	n.install(ctx)
	Eventually(n.pass).WithContext(ctx).Should(Succeed())
	Expect(n.Running()).To(Equal(image))
	return n
}
