package agent_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/host"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/windowsnode"
)

var _ = Describe("Installing", func() {
	var n *node

	BeforeEach(func(ctx context.Context) {
		publish(ctx, "first", "--wait-routes=true")
		n = join(ctx, server)
		Eventually(get).WithArguments(ctx, n.kubelet, tokenSecret()).Should(Succeed())
	})

	expectUntouched := func() {
		GinkgoHelper()
		Expect(n.Dir()).NotTo(BeADirectory())
		Expect(n.service(agentService).Exists).To(BeFalse())
	}
	file := func(content string) string { return Must(sb.WriteFile("input", []byte(content))) }
	supply := func(content string) []string {
		return []string{"--executable=" + file(content), fmt.Sprintf("--executable-sha256=%X", sha256.Sum256([]byte(content)))}
	}

	It("creates the agent's service, which creates the cloud-node-manager's", func(ctx context.Context) {
		Expect(n.tryInstall(ctx)).To(And(HaveField("Code", 0), HaveField("Stderr", "")))
		installed := n.path("bin/cloud-node-agent-" + shortSum("first agent") + ".exe")
		Expect(n.service(agentService)).To(Equal(host.Status{Exists: true, PID: 1, Command: []string{installed, "run", "--windows-service"}}))
		Expect(n.pass(ctx)).To(complain("already does this work"))

		Expect(n.Stop(agentService)).To(Succeed())
		Expect(n.pass(ctx)).To(Succeed())

		Expect(n.service(managerService).Command).To(Equal([]string{
			installed, "capture", n.path("logs/cloud-node-manager.log"),
			n.path("bin/cloud-node-manager-" + shortSum("first") + ".exe"),
			"--windows-service", "--wait-routes=true", "--node-name=" + n.name, "--kubeconfig=" + n.path("kubeconfig"),
		}))
		Expect(n.files()).To(onlyTheFilesInUse())
		Expect(n.read("kubeconfig")).NotTo(ContainSubstring("client-"), "the kubelet's identity is not passed on")
	})

	It("closes a directory that was open to others", func(ctx context.Context) {
		Expect(os.MkdirAll(n.Dir(), 0o755)).To(Succeed())
		n.install(ctx)
		Expect(Must(os.Stat(n.Dir())).Mode().String()).To(Equal("drwx------"))
	})

	It("shows the same steps in a dry run, changes nothing, and keeps the proxy's password to itself", func(ctx context.Context) {
		proxy := "--registry-proxy=http://user:hunter2@" + Must(sandbox.FreeAddress())
		dry := n.tryInstall(ctx, proxy, "--dry-run")
		expectUntouched()
		Expect(n.object(ctx).Annotations).To(BeEmpty())

		Expect(dry.Stdout).To(Equal("Dry run. Nothing is changed; these would be the steps:\n" + n.install(ctx, proxy).Stdout))
		Expect(dry.Stdout).To(ContainSubstring("- save the settings for node " + n.name))
		Expect(n.pass(ctx)).To(complain("proxyconnect"))
		Expect(fmt.Sprint(dry, n.command(ctx, "status"), n.report(ctx))).NotTo(ContainSubstring("hunter2"))
	})

	DescribeTable("refuses, and writes nothing", func(ctx context.Context, flags func() []string, complaint string) {
		Expect(n.tryInstall(ctx, flags()...)).To(And(HaveField("Code", 1), HaveField("Stderr", ContainSubstring(complaint))))
		expectUntouched()
	},
		Entry("a missing kubeconfig", func() []string { return []string{"--kubeconfig=" + n.path("none")} }, "--kubeconfig: reading the kubelet's kubeconfig"),
		Entry("an empty kubeconfig", func() []string { return []string{"--kubeconfig=" + file("")} }, "current-context leads to no cluster"),
		Entry("an administrator's kubeconfig", func() []string { return []string{"--kubeconfig=" + server.Kubeconfig} }, "holds no kubelet's client certificate"),
		Entry("plain HTTP", func() []string {
			return []string{"--kubeconfig=" + file(strings.Replace(string(Must(os.ReadFile(n.kubelet.Kubeconfig))), "https:", "http:", 1))}
		}, "must name an https server"),
		Entry("a server that is away", func() []string { n.cutOff(); return nil }, "connection refused"),
		Entry("another node's name", func() []string { return []string{"--node-name=other"} }, "--node-name: the kubeconfig belongs to node win-"),
		Entry("a mirror that is a URL", func() []string { return []string{"--registry-mirror=a.example=https://b.example"} }, "--registry-mirror: write both sides as"),
		Entry("a file with another checksum", func() []string { return append(supply("a"), "--executable="+file("b")) }, "copy the file again"),
	)

	It("quotes no credential from a kubeconfig that it cannot read", func(ctx context.Context) {
		const twice = "users: [{name: a, user: {token: hunter2}}, {name: a}]"
		withoutToken := And(ContainSubstring(`duplicate name \"a\"`), Not(ContainSubstring("hunter2")))
		Expect(fmt.Sprintf("%#v", n.tryInstall(ctx, "--kubeconfig="+file(twice)))).To(withoutToken)

		path := file(string(Must(os.ReadFile(n.kubelet.Kubeconfig))))
		n.install(ctx, "--kubeconfig="+path)
		Expect(os.WriteFile(path, []byte(twice), 0o600)).To(Succeed())
		Expect(n.pass(ctx)).To(complain("duplicate name"))
		Expect(n.read("state.json")).To(withoutToken)
	})

	DescribeTable("quotes no password from the server's URL", func(ctx context.Context, user, why string) {
		n.cutOff()
		path := file(strings.Replace(string(Must(os.ReadFile(n.kubelet.Kubeconfig))), "https://", "https://"+user, 1))
		Expect(fmt.Sprintf("%#v", n.tryInstall(ctx, "--kubeconfig="+path))).To(And(ContainSubstring(why), Not(ContainSubstring("hunter2"))))
	},
		Entry("that does not answer", "u:hunter2@", "connection refused"),
		Entry("that is no URL", "u:hunter2/@", "the server is no URL"),
	)

	It("lets a host be prepared before the shoot", func(ctx context.Context) {
		Expect(server.Client.Delete(ctx, recordObject())).To(Succeed())
		Expect(n.tryInstall(ctx, supply("local")...).Stderr).To(ContainSubstring("turn Service mode on first"))
		Expect(n.install(ctx).Stderr).To(HavePrefix("Warning: the agent will wait, because the shoot publishes no record"))
		Expect(n.pass(ctx)).To(complain("set cloudNodeManager.windows.mode to Service"))

		publish(ctx, "first")
		Expect(n.pass(ctx)).To(Succeed())
		Expect(n.Running()).To(Equal("first"))
	})

	DescribeTable("warns that the agent will wait", func(ctx context.Context, mishap func(context.Context), remedy string) {
		mishap(ctx)
		Expect(n.install(ctx).Stderr).To(And(HavePrefix("Warning: the agent will wait"), ContainSubstring(remedy)))
	},
		Entry("for a shoot that has left Service mode", turnOff, "set cloudNodeManager.windows.mode to Service"),
		Entry("for the token Secret", func(ctx context.Context) { Expect(server.Client.Delete(ctx, tokenSecret())).To(Succeed()) }, "reconcile the shoot"),
	)

	It("takes a relative path, although the service starts in another directory", func(ctx context.Context) {
		GinkgoT().Chdir(filepath.Dir(n.kubelet.Kubeconfig))
		n.install(ctx, "--kubeconfig="+filepath.Base(n.kubelet.Kubeconfig))

		GinkgoT().Chdir(n.Dir())
		Expect(n.pass(ctx)).To(Succeed())
	})

	It("updates the agent without another download or token", func(ctx context.Context) {
		n.install(ctx)
		Expect(n.pass(ctx)).To(Succeed())
		requests, token := registry.Requests.Load(), n.read("token")

		Expect(n.DownloadAgent("second agent")).To(Succeed())
		n.install(ctx)
		Expect(n.pass(ctx)).To(Succeed())

		Expect(n.service(managerService).Command[0]).To(ContainSubstring(shortSum("second agent")))
		Expect(n.files()).To(onlyTheFilesInUse())
		Expect(registry.Requests.Load()).To(Equal(requests))
		Expect(n.read("token")).To(Equal(token))
	})

	It("uses a local file for the current image, and asks for another when the shoot moves on", func(ctx context.Context) {
		requests := registry.Requests.Load()
		n.install(ctx, supply("local")...)
		Expect(n.pass(ctx)).To(Succeed())
		Expect(registry.Requests.Load()).To(Equal(requests))

		want(ctx, "unreachable")
		Expect(n.pass(ctx)).To(complain("run `cloud-node-agent install` again with the --executable of that image"))
		Expect(n.Running()).To(Equal("local"))
		Expect(n.parsedReport(ctx)).To(And(HaveField("Supplied", true), HaveField("FailedImage", "")))

		for _, content := range []string{"newer", "corrected"} {
			n.install(ctx, supply(content)...)
			Expect(n.pass(ctx)).To(Succeed())
		}
		Expect(n.Started()).To(Equal([]string{"local", "newer", "corrected"}))
		Expect(n.files()).To(onlyTheFilesInUse())
	})

	It("keeps a local file until it can be tried", func(ctx context.Context) {
		n.install(ctx, supply("local")...)
		Expect(server.Client.Delete(ctx, tokenSecret())).To(Succeed())
		Expect(n.pass(ctx)).To(complain("reconcile the shoot"))

		want(ctx, "first")
		Expect(n.pass(ctx)).To(Succeed())
		Expect(n.Started()).To(Equal([]string{"local"}))
	})

	It("keeps a first executable that did not stay up, since Windows goes on restarting it", func(ctx context.Context) {
		publish(ctx, windowsnode.Flapping)
		n.install(ctx)

		Expect(n.pass(ctx)).To(complain("did not stay up"))
		Expect(n.path("bin/cloud-node-manager-" + shortSum(windowsnode.Flapping) + ".exe")).To(BeARegularFile())
	})

	It("comes to rest on the image's executable if the local file is lost", func(ctx context.Context) {
		n.install(ctx, supply("local")...)
		Expect(n.pass(ctx)).To(Succeed())
		Expect(n.Stop(managerService)).To(Succeed())
		Expect(os.Remove(n.path("bin/cloud-node-manager-" + shortSum("local") + ".exe"))).To(Succeed())

		Expect(n.pass(ctx)).To(Succeed())
		Expect(n.command(ctx, "run", "--once")).To(Equal(result{}), "a pass with nothing to do logs nothing")

		n.install(ctx, supply("local")...)
		Expect(n.pass(ctx)).To(Succeed())
		Expect(n.Started()).To(Equal([]string{"local", "first", "local"}))
	})

	It("leaves the files of a newer agent alone", func(ctx context.Context) {
		const newer = `{"formatVersion": 2, "content": []}`
		n.install(ctx)
		n.write("state.json", newer)

		Expect(n.pass(ctx)).To(complain("has format 2, but this agent reads 1"))
		Expect(n.tryInstall(ctx)).To(HaveField("Code", 1))
		Expect(n.read("state.json")).To(Equal(newer))
	})
})

func shortSum(content string) string {
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(content)))
}
