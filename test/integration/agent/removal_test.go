package agent_test

import (
	"context"
	"os"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/host"
)

// startedFrom is a host on which the administrator runs the agent from another path.
type startedFrom struct {
	host.Host
	path string
}

func (h startedFrom) Executable() (string, error) { return h.path, nil }

var _ = Describe("Removing the service", func() {
	var n *node

	BeforeEach(func(ctx context.Context) { n = nodeRunning(ctx) })

	It("happens when the shoot says so, and is undone when it changes its mind", func(ctx context.Context) {
		turnOff(ctx)
		Expect(n.pass(ctx)).To(Succeed())

		Expect(n.service(managerService).Exists).To(BeFalse())
		Expect(n.files()).To(ConsistOf("config.json", "state.json", HavePrefix("cloud-node-agent-")))
		Expect(n.object(ctx).Annotations).To(BeEmpty())

		want(ctx, "first")
		Expect(n.pass(ctx)).To(Succeed())
		Expect(n.Running()).To(Equal("first"))
	})

	DescribeTable("does not happen for a record that cannot be understood, and the token is still renewed",
		func(ctx context.Context, text, complaint string) {
			record, token := recordObject(), n.read("token")
			record.Data = map[string]string{"record.json": text}
			Expect(server.Client.Update(ctx, record)).To(Succeed())
			n.Advance(7 * time.Hour)

			Expect(n.pass(ctx)).To(complain(complaint))

			Expect(n.Running()).To(Equal("first"))
			Expect(n.Started()).To(HaveLen(1))
			Expect(n.read("token")).NotTo(Equal(token))
			Expect(n.report(ctx).Problem).To(ContainSubstring(complaint))
		},
		Entry("empty", "", "not valid JSON"),
		Entry("without a mode", `{"formatVersion": 1}`, "is neither Service nor Off"),
		Entry("of a newer format", `{"formatVersion": 2, "mode": "Off"}`, "this program reads 1, not 2"),
	)

	It("does not happen for a record whose fault is too long to report whole", func(ctx context.Context) {
		record := recordObject()
		record.Data = map[string]string{"record.json": `{"formatVersion": 1, "mode": "` + strings.Repeat("ä", 200_000) + `"}`}
		Expect(server.Client.Update(ctx, record)).To(Succeed())

		Expect(n.pass(ctx)).NotTo(Succeed())

		Expect(n.Running()).To(Equal("first"))
		Expect(n.report(ctx).Problem).To(And(ContainSubstring("mode:"), HaveSuffix("ä")))
	})

	DescribeTable("does not happen without a record, and a stopped service is started", func(ctx context.Context, hide func(context.Context), complaint string) {
		hide(ctx)
		Eventually(n.pass).WithContext(ctx).Should(complain(complaint))
		Expect(n.Started()).To(Equal([]string{"first"}))
		Expect(n.files()).To(onlyTheFilesInUse())

		Expect(n.Stop(managerService)).To(Succeed())
		Expect(n.pass(ctx)).To(complain(complaint))
		Expect(n.Running()).To(Equal("first"))
	},
		Entry("deleted", func(ctx context.Context) { Expect(server.Client.Delete(ctx, recordObject())).To(Succeed()) }, "not found"),
		Entry("forbidden", func(ctx context.Context) {
			Expect(server.Client.Delete(ctx, &rbacv1.RoleBinding{ObjectMeta: inSystem("cloud-node-manager-windows-record-reader")})).To(Succeed())
			DeferCleanup(func(ctx context.Context) {
				want(ctx, "first")
				Eventually(n.pass).WithContext(ctx).Should(Succeed())
			})
		}, "forbidden"),
		Entry("the API server away", func(context.Context) { n.cutOff() }, "connection refused"),
		Entry("the kubelet's kubeconfig gone", func(context.Context) { Expect(os.Remove(n.kubelet.Kubeconfig)).To(Succeed()) }, "no such file"),
	)

	It("is part of uninstalling, which leaves nothing behind", func(ctx context.Context) {
		Expect(n.command(ctx, "uninstall", "--dry-run").Stdout).To(ContainSubstring("stop and delete the service cloud-node-manager"))
		Expect(n.Running()).To(Equal("first"))

		for range 2 {
			Expect(n.command(ctx, "uninstall")).To(And(HaveField("Code", 0), HaveField("Stderr", "")))
		}
		Expect(n.service(managerService).Exists).To(BeFalse())
		Expect(n.service(agentService).Exists).To(BeFalse())
		Expect(n.Dir()).NotTo(BeADirectory())
		Expect(n.object(ctx).Annotations).To(BeEmpty())
	})

	It("is not begun by the installed copy of the agent, which Windows would not let delete itself", func(ctx context.Context) {
		files, installed := n.files(), startedFrom{n.Host, strings.ToUpper(n.service(agentService).Command[0])}

		Expect(commandOn(ctx, installed, "uninstall")).To(And(HaveField("Code", 1), HaveField("Stderr", ContainSubstring("run the copy"))))
		Expect(n.Running()).To(Equal("first"))
		Expect(n.files()).To(Equal(files))
	})

	It("needs no API server to uninstall", func(ctx context.Context) {
		n.cutOff()
		Expect(n.command(ctx, "uninstall")).To(And(HaveField("Code", 0), HaveField("Stderr", HavePrefix("Warning: the report stays"))))
		Expect(n.Dir()).NotTo(BeADirectory())
	})

	It("never happens to somebody else's service, nor does anything else", func(ctx context.Context) {
		theirs := host.Service{Name: managerService, Command: []string{n.Dir() + "-old/bin/cloud-node-manager.exe", "--windows-service"}}
		Expect(n.Define(theirs)).To(Succeed())
		before := n.service(managerService)

		publish(ctx, "second")
		Expect(n.pass(ctx)).To(complain("was not created by this agent"))
		Expect(n.tryInstall(ctx)).To(And(HaveField("Code", 1), HaveField("Stderr", ContainSubstring("sc.exe delete cloud-node-manager"))))
		Expect(n.command(ctx, "status").Stdout).To(MatchRegexp(`Service: +Foreign`))
		turnOff(ctx)
		Expect(n.pass(ctx)).To(Succeed())
		Expect(n.command(ctx, "uninstall")).To(And(HaveField("Code", 0), HaveField("Stderr", ContainSubstring("and stays"))))

		Expect(n.service(managerService)).To(Equal(before))
	})
})
