package agent_test

import (
	"context"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/windowsnode"
)

var _ = Describe("The agent's service", func() {
	It("follows the shoot until it is stopped, and logs a lasting problem once", func(ctx context.Context) {
		publish(ctx, "first")
		n := join(ctx, server)
		n.install(ctx, "--interval=20ms")
		log := func() string {
			content, _ := os.ReadFile(n.path("logs/cloud-node-agent.log"))
			return string(content)
		}
		serving, stop := context.WithCancel(ctx)
		defer stop()
		ended := make(chan result, 1)
		go func() { ended <- n.command(serving, "run", "--windows-service") }()
		Eventually(log).Should(ContainSubstring("The service stayed up"))

		publish(ctx, windowsnode.Crashing)
		Eventually(log).Should(ContainSubstring("did not stay up"))
		for range 3 {
			Eventually(n.read).WithArguments("state.json").ShouldNot(Equal(n.read("state.json")))
		}
		publish(ctx, "second")
		Eventually(log).Should(ContainSubstring("in the wanted state again"))
		stop()

		Eventually(ended).Should(Receive(Equal(result{})))
		Expect(n.Started()).To(Equal([]string{"first", "crashing", "first", "second"}))
		Expect(strings.Count(log(), "did not stay up")).To(Equal(1))
		Expect(log()).NotTo(ContainSubstring(n.read("token")))
	})

	It("does not blame an executable for being stopped during its probation", func(ctx context.Context) {
		n := nodeRunning(ctx)
		n.install(ctx, "--probation=1h")
		Expect(n.pass(ctx)).To(Succeed())
		publish(ctx, "second")
		serving, stop := context.WithCancel(ctx)
		defer stop()
		ended := make(chan error, 1)
		go func() { ended <- n.pass(serving) }()
		Eventually(n.Running).Should(Equal("second"))
		stop()
		Eventually(ended).Should(Receive(complain("canceled")))

		Expect(n.read("state.json")).NotTo(ContainSubstring("setback"))
		Expect(n.command(ctx, "status").Stdout).To(ContainSubstring("the agent has not finished"))
		n.install(ctx)
		Expect(n.pass(ctx)).To(Succeed())
		Expect(n.Started()).To(Equal([]string{"first", "second"}))
	})
})
