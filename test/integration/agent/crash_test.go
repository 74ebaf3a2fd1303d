package agent_test

import (
	"context"
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/host"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/windowsnode"
)

var _ = Describe("Being killed", func() {
	// atEveryStep kills a command before its first change to a fresh host, then before its second, and so on.
	atEveryStep := func(prepare func() *node, command, check func(*node)) {
		GinkgoHelper()
		for step := 0; ; step++ {
			n := prepare()
			n.KillAfter(step)
			command(n)
			if !n.Revive() {
				Expect(step).To(BeNumerically(">=", 5), "too few steps for this to have tested much")
				AddReportEntry("steps", step, ReportEntryVisibilityFailureOrVerbose)
				return
			}
			By(fmt.Sprint("killed after change ", step))
			check(n)
		}
	}
	pass := func(ctx context.Context) func(*node) { return func(n *node) { _ = n.pass(ctx) } }
	expectRunning := func(ctx context.Context, n *node, release string) {
		GinkgoHelper()
		Expect(n.Running()).To(Equal(release))
		Expect(n.files()).To(onlyTheFilesInUse())
		Expect(n.initialize(ctx, n.name)).To(Succeed())
	}
	repaired := func(ctx context.Context, release string) func(*node) {
		return func(n *node) {
			Expect(n.pass(ctx)).To(Succeed())
			expectRunning(ctx, n, release)
		}
	}
	upgrading := func(ctx context.Context, release string) func() *node {
		Expect(registry.Push(imageOf(release), []byte(release))).To(Succeed())
		return func() *node {
			n := nodeRunning(ctx)
			want(ctx, release)
			n.Advance(7 * time.Hour) // so that the token is renewed too
			return n
		}
	}

	It("during an install is repaired by the next", func(ctx context.Context) {
		nodeRunning(ctx)
		atEveryStep(func() *node { return join(ctx, server) }, func(n *node) { n.tryInstall(ctx) }, func(n *node) {
			n.install(ctx)
			repaired(ctx, "first")(n)
		})
	})

	It("during an update never leaves the old agent running, which would delete the new one's file", func(ctx context.Context) {
		atEveryStep(func() *node {
			n := nodeRunning(ctx)
			Expect(n.Start(agentService)).To(Succeed())
			Expect(n.DownloadAgent("second agent")).To(Succeed())
			return n
		}, func(n *node) { n.tryInstall(ctx) }, func(n *node) {
			if n.service(agentService).Running() {
				Expect(n.files()).NotTo(ContainElement(ContainSubstring(shortSum("second agent"))))
			}
			n.install(ctx)
			repaired(ctx, "first")(n)
		})
	})

	It("during the first pass is repaired by the next", func(ctx context.Context) {
		nodeRunning(ctx)
		atEveryStep(func() *node {
			n := join(ctx, server)
			n.install(ctx)
			return n
		}, pass(ctx), repaired(ctx, "first"))
	})

	It("during an upgrade ends in the new release", func(ctx context.Context) {
		atEveryStep(upgrading(ctx, "second"), pass(ctx), repaired(ctx, "second"))
	})

	It("during a rollback ends in the old release", func(ctx context.Context) {
		atEveryStep(upgrading(ctx, windowsnode.Crashing), pass(ctx), func(n *node) {
			Expect(n.pass(ctx)).To(complain("did not stay up"))
			expectRunning(ctx, n, "first")
		})
	})

	It("during an upgrade to a bad release ends in the old one even without the API server", func(ctx context.Context) {
		atEveryStep(upgrading(ctx, windowsnode.Crashing), pass(ctx), func(n *node) {
			n.cutOff()
			Expect(n.pass(ctx)).To(complain("connection refused"))
			expectRunning(ctx, n, "first")
		})
	})

	It("during an upgrade, and again while going back, ends in the old release", func(ctx context.Context) {
		var old host.Service
		atEveryStep(upgrading(ctx, "second"), func(n *node) {
			old = host.Service{Name: managerService, Command: n.service(managerService).Command}
			pass(ctx)(n)
		}, func(n *node) {
			want(ctx, "first")
			Expect(n.Define(old)).To(Succeed()) // as left by a pass that was killed before it could stop the service
			repaired(ctx, "first")(n)
		})
	})

	It("while the service is turned off still removes it", func(ctx context.Context) {
		atEveryStep(func() *node {
			n := nodeRunning(ctx)
			turnOff(ctx)
			return n
		}, pass(ctx), func(n *node) {
			Expect(n.pass(ctx)).To(Succeed())
			Expect(n.service(managerService).Exists).To(BeFalse())
			Expect(n.files()).To(ConsistOf("config.json", "state.json", HavePrefix("cloud-node-agent-")))
		})
	})

	It("during an uninstall is repaired by the next", func(ctx context.Context) {
		atEveryStep(func() *node { return nodeRunning(ctx) }, func(n *node) { n.command(ctx, "uninstall") }, func(n *node) {
			if n.service(agentService).Exists {
				Expect(n.Running()).To(Equal("first"), "the agent must go first, or it would bring the service back")
			}
			Expect(n.command(ctx, "uninstall")).To(HaveField("Code", 0))
			Expect(n.service(managerService).Exists).To(BeFalse())
			Expect(n.Dir()).NotTo(BeADirectory())
		})
	})
})
