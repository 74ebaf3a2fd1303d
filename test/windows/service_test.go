//go:build wine

package windows_test

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnmservice"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/windowsnode"
)

const (
	agent      = `C:\cloud-node-agent.exe`
	directory  = `C:\Program Files\cloud-node-agent`
	agentLog   = directory + `\logs\cloud-node-agent.log`
	managerLog = directory + `\logs\cloud-node-manager.log`
	services   = `HKLM\System\CurrentControlSet\Services\`
	repository = windowsnode.Upstream + "/azure-cloud-node-manager:"
	// node is longer than a computer's name can be.
	node = "shoot--team--dev-windows-1"
)

// writeAsKubelet leaves the files that a kubelet with the default --cert-dir has after its bootstrap.
func writeAsKubelet(windows machine, kubelet *sandbox.User, path string) {
	GinkgoHelper()
	const certificate = `\var\lib\kubelet\pki\kubelet-client-current.pem`
	kubeconfig := Must(clientcmd.LoadFromFile(kubelet.Kubeconfig))
	for name, user := range kubeconfig.AuthInfos {
		windows.write("C:"+certificate, slices.Concat(user.ClientCertificateData, user.ClientKeyData))
		kubeconfig.AuthInfos[name] = &clientcmdapi.AuthInfo{ClientCertificate: certificate, ClientKey: certificate}
	}
	windows.write(path, Must(clientcmd.Write(*kubeconfig)))
}

var _ = Describe("The agent under a Windows service manager", Ordered, func() {
	var (
		server   *sandbox.APIServer
		registry *windowsnode.Registry
		windows  machine
		install  []string
		standIn  []byte
	)

	publish := func(ctx context.Context, release string) {
		GinkgoHelper()
		Expect(registry.Push(repository+release, slices.Concat(standIn, []byte("\nrelease "+release)))).To(Succeed())
		Expect(windowsnode.Publish(ctx, server, cnmservice.Objects(cnmservice.Values{
			Image: repository + release, Executable: "cloud-node-manager.exe", Args: []string{"--wait-routes=true"}, Confine: true,
		}))).To(Succeed())
	}
	status := func(ctx context.Context) string {
		output, _ := windows.run(ctx, agent, "status", "-o", "json")
		return output
	}
	healthyWith := func(release string) OmegaMatcher {
		return And(ContainSubstring(`"healthy": true`), ContainSubstring(`"image": %q`, repository+release))
	}
	// served lists the releases that have begun to serve, from the log that the agent keeps for them.
	served := func() (releases []string) {
		for _, match := range regexp.MustCompile(`release (\w+) serves node `+node).FindAllStringSubmatch(windows.read(managerLog), -1) {
			releases = append(releases, match[1])
		}
		return releases
	}
	// processes lists the IDs of the running programs whose name starts with the prefix.
	processes := func(ctx context.Context, prefix string) (ids []string) {
		for line := range strings.Lines(windows.succeed(ctx, "wmic", "process", "get", "name,processid")) {
			if fields := strings.Fields(strings.ReplaceAll(line, "\x00", "")); len(fields) == 2 && strings.HasPrefix(fields[0], prefix) {
				ids = append(ids, fields[1])
			}
		}
		return ids
	}
	exists := func(ctx context.Context, service string) bool {
		_, code := windows.run(ctx, "reg", "query", services+service)
		return code == 0
	}

	BeforeAll(func(ctx context.Context) {
		sb := Must(sandbox.New(GinkgoWriter))
		DeferCleanup(sb.Close)
		server = Must(sb.StartAPIServer(ctx, sandbox.ServerOptions{}))
		registry = windowsnode.StartRegistry()
		DeferCleanup(registry.Close)
		kubelet := Must(windowsnode.Join(ctx, server, node, corev1.Windows))
		standIn = build(ctx, "standin")
		publish(ctx, "first")

		windows = newMachine(ctx)
		windows.write(agent, Must(os.ReadFile(*agentFile)))
		writeAsKubelet(windows, kubelet, `C:\k\config`)
		install = []string{agent, "install", `--kubeconfig=C:\k\config`, registry.MirrorFlag(), "--interval=500ms", "--probation=3s"}
	})

	JustAfterEach(func() {
		if CurrentSpecReport().Failed() {
			GinkgoWriter.Println(windows.read(agentLog), windows.read(managerLog))
		}
	})

	It("leaves somebody else's service alone", func(ctx context.Context) {
		windows.succeed(ctx, "sc", "create", "cloud-node-manager", "binpath=", `C:\k\cloud-node-manager.exe`)

		output, code := windows.run(ctx, install...)
		Expect(code).To(Equal(1))
		Expect(output).To(ContainSubstring("cloud-node-manager was not created by this agent"))
		windows.succeed(ctx, agent, "uninstall")
		Expect(exists(ctx, "cloud-node-manager")).To(BeTrue())

		windows.succeed(ctx, "sc", "delete", "cloud-node-manager")
	})

	It("changes nothing in a dry run", func(ctx context.Context) {
		Expect(windows.succeed(ctx, append(install, "--dry-run")...)).To(ContainSubstring("create " + directory))
		Expect(windows.path(directory)).NotTo(BeADirectory())
		Expect(exists(ctx, "cloud-node-agent")).To(BeFalse())
	})

	It("installs itself, and starts the service with a token that initializes the Node", func(ctx context.Context) {
		windows.succeed(ctx, install...)

		Eventually(status).WithContext(ctx).Should(healthyWith("first"))
		Expect(served()).To(Equal([]string{"first"}))
		Expect(windows.succeed(ctx, "reg", "query", services+"cloud-node-manager")).To(And(
			MatchRegexp(`Start\s+REG_DWORD\s+0x2`),
			MatchRegexp(`ObjectName\s+REG_SZ\s+LocalSystem`),
			ContainSubstring(` --windows-service --wait-routes=true --node-name=%s "--kubeconfig=%s\kubeconfig"`, node, directory),
		))
		Expect(windows.read(directory + `\kubeconfig`)).To(ContainSubstring(`tokenFile: %s\token`, directory))
		service := Must(server.TokenUser(windows.read(directory + `\token`)))
		Expect(windowsnode.Initialize(ctx, service.Kubeconfig, node)).To(Succeed())
	})

	It("upgrades in place", func(ctx context.Context) {
		publish(ctx, "second")

		Eventually(status).WithContext(ctx).Should(healthyWith("second"))
		Expect(served()).To(Equal([]string{"first", "second"}))
		Expect(windows.read(managerLog)).To(ContainSubstring("stopping as asked"))
		Expect(processes(ctx, "cloud-node-manager")).To(HaveLen(1))
		Eventually(filepath.Glob).WithArguments(windows.path(directory + `\bin\cloud-node-manager*`)).Should(HaveLen(1))
	})

	DescribeTable("rolls back", func(ctx context.Context, release, problem, lastWords string) {
		before := len(served())
		publish(ctx, release)

		Eventually(status).WithContext(ctx).Should(And(
			MatchRegexp("trying "+repository+release+": "+problem),
			ContainSubstring(`"service": "Running"`),
			ContainSubstring(`"image": %q`, repository+"second"),
		))
		Expect(served()[before:]).To(Or(Equal([]string{"second"}), Equal([]string{release, "second"})))
		Expect(windows.read(managerLog)).To(ContainSubstring(lastWords))
		Expect(processes(ctx, "cloud-node-manager")).To(HaveLen(1))
	},
		Entry("a release that crashes", "crashing", "the service did not stay up", "release crashing gives up"),
		Entry("a release that cannot start", "unstartable", "starting the service", "release unstartable cannot start"),
	)

	It("comes back after a power cut", func(ctx context.Context) {
		publish(ctx, "second")
		Eventually(status).WithContext(ctx).Should(healthyWith("second"))
		before := len(served())

		windows.reboot(ctx)

		Eventually(func() []string { return served()[before:] }).Should(ContainElement("second"))
		Eventually(status).WithContext(ctx).Should(healthyWith("second"))
	})

	It("leaves no process behind when the services are killed, and is repaired by another install", func(ctx context.Context) {
		for _, id := range processes(ctx, "cloud-node-agent") {
			windows.succeed(ctx, "taskkill", "/f", "/pid", id)
		}
		Eventually(processes).WithContext(ctx).WithArguments("cloud-node-").Should(BeEmpty())

		windows.succeed(ctx, install...)
		Eventually(status).WithContext(ctx).Should(healthyWith("second"))
	})

	It("updates itself while it runs", func(ctx context.Context) {
		windows.write(agent, append(Must(os.ReadFile(*agentFile)), "a later build"...))
		windows.succeed(ctx, install...)

		Eventually(status).WithContext(ctx).Should(healthyWith("second"))
		installed := Must(filepath.Glob(windows.path(directory + `\bin\cloud-node-agent*`)))
		Expect(installed).To(HaveLen(1))
		Expect(strings.HasSuffix(string(Must(os.ReadFile(installed[0]))), "a later build")).To(BeTrue())
	})

	It("removes the service when the shoot turns it off, and brings it back", func(ctx context.Context) {
		Expect(windowsnode.Publish(ctx, server, cnmservice.Off())).To(Succeed())
		Eventually(status).WithContext(ctx).Should(And(ContainSubstring(`"service": "Absent"`), ContainSubstring(`"healthy": true`)))
		Expect(exists(ctx, "cloud-node-manager")).To(BeFalse())
		Expect(windows.path(directory + `\token`)).NotTo(BeAnExistingFile())

		publish(ctx, "third")
		Eventually(status).WithContext(ctx).Should(healthyWith("third"))
	})

	It("uninstalls", func(ctx context.Context) {
		windows.succeed(ctx, agent, "uninstall")

		Expect(exists(ctx, "cloud-node-agent")).To(BeFalse())
		Expect(exists(ctx, "cloud-node-manager")).To(BeFalse())
		Expect(processes(ctx, "cloud-node-")).To(BeEmpty())
		Expect(windows.path(directory)).NotTo(BeADirectory())
	})
})
