package agent_test

import (
	"context"
	"encoding/json"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("Status", func() {
	It("says that nothing is installed", func(ctx context.Context) {
		Expect(join(ctx, server).command(ctx, "status")).To(And(
			HaveField("Code", 1),
			HaveField("Stdout", MatchRegexp(`Agent: +Absent\n(?s:.*)Problem: +the agent is not installed`)),
		))
	})

	It("describes a healthy host in JSON, without its token", func(ctx context.Context) {
		n := nodeRunning(ctx)
		Expect(n.Start(agentService)).To(Succeed())

		outcome := n.command(ctx, "status", "-o", "json")

		Expect(outcome).To(And(HaveField("Code", 0), HaveField("Stderr", "")))
		var times struct{ TokenExpires, Checked string }
		Expect(json.Unmarshal([]byte(outcome.Stdout), &times)).To(Succeed())
		Expect(outcome.Stdout).To(MatchJSON(`{
			"healthy": true, "node": "` + n.name + `", "agent": "Running", "service": "Running", "mode": "Service",
			"wantedImage": "mcr.microsoft.com/azure-cloud-node-manager:first",
			"image": "mcr.microsoft.com/azure-cloud-node-manager:first",
			"sha256": "a7937b64b8caa58f03721bb6bacf5c78cb235febe0e70b1b84cd99541461a08e",
			"tokenExpires": "` + times.TokenExpires + `", "tokenBound": true, "checked": "` + times.Checked + `",
			"logs": "` + n.path("logs") + `", "problems": []
		}`))
		Expect(n.report(ctx).TokenExpires).To(Equal(Must(time.Parse(time.RFC3339, times.TokenExpires))))
	})

	It("is content without the service once the shoot has turned it off", func(ctx context.Context) {
		n := nodeRunning(ctx)
		turnOff(ctx)
		Expect(n.pass(ctx)).To(Succeed())
		Expect(n.Start(agentService)).To(Succeed())

		Expect(n.command(ctx, "status")).To(And(HaveField("Code", 0), HaveField("Stdout", MatchRegexp(`Service: +Absent`))))
	})

	It("tells of a Node that keeps its taint, after a fair wait and until the taint is gone", func(ctx context.Context) {
		const problem = "has not removed the Node's taint node.cloudprovider.kubernetes.io/uninitialized within 5 minutes"
		n := nodeStillTainted(ctx, server)
		status := func() result {
			Expect(n.Start(agentService)).To(Succeed())
			defer func() { Expect(n.Stop(agentService)).To(Succeed()) }()
			return n.command(ctx, "status")
		}

		n.Advance(3 * time.Minute)
		Expect(n.pass(ctx)).To(Succeed())
		Expect(status()).To(HaveField("Code", 0))

		n.Advance(2 * time.Minute)
		Expect(n.pass(ctx)).To(complain(problem))
		Expect(status()).To(And(HaveField("Code", 1), HaveField("Stdout", ContainSubstring(problem))))
		Expect(n.report(ctx).Problem).To(ContainSubstring(problem))

		reported := n.object(ctx).ResourceVersion
		n.Advance(time.Hour)
		Expect(n.pass(ctx)).To(complain(problem))
		Expect(n.object(ctx).ResourceVersion).To(Equal(reported), "the same problem is not written again")
		Expect(n.Started()).To(HaveLen(1))

		Expect(n.initialize(ctx, n.name)).To(Succeed())
		Expect(n.pass(ctx)).To(Succeed())
		Expect(status()).To(HaveField("Code", 0))
		Expect(n.report(ctx).Problem).To(BeEmpty())
	})

	DescribeTable("exits with 1 and names", func(ctx context.Context, mishap func(context.Context, *node), problem string) {
		n := nodeRunning(ctx)
		Expect(n.Start(agentService)).To(Succeed())
		mishap(ctx, n)
		Expect(n.command(ctx, "status")).To(And(HaveField("Code", 1), HaveField("Stdout", MatchRegexp("Problem: +"+problem))))
	},
		Entry("a stopped agent", func(_ context.Context, n *node) { Expect(n.Stop(agentService)).To(Succeed()) }, "the agent's service does not run"),
		Entry("a stopped service", func(_ context.Context, n *node) { Expect(n.Stop(managerService)).To(Succeed()) }, "the service cloud-node-manager does not run"),
		Entry("an expired token", func(_ context.Context, n *node) { n.Advance(13 * time.Hour) }, "the service's token has expired"),
		Entry("settings that were not tried yet", func(ctx context.Context, n *node) { n.tryInstall(ctx) }, "the agent has not finished"),
		Entry("damaged settings", func(_ context.Context, n *node) { n.write("config.json", "{") }, ".*config.json is damaged"),
	)
})
