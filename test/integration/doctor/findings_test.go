package doctor_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("The doctor finds", func() {
	DescribeTable("why a node is still tainted",
		func(ctx context.Context, state, why, remedy string) {
			given(ctx, node("linux-1", "linux", tainted), node("linux-2", "linux"))
			givenPod(ctx, givenLinux(ctx), "linux-1", state)

			Expect(diagnose(reader)).To(Equal(checks{"linux-1": {"still-tainted"}}))
			Expect(doctor(reader).Stdout).To(And(ContainSubstring(why), ContainSubstring(remedy)))
		},
		Entry("an image", "ImagePullBackOff", "cannot pull registry.example.com/cloud-node-manager:v1.34.13.", "ask the operator for a mirror"),
		Entry("a crash", "CrashLoopBackOff", "keeps stopping", "kubectl -n kube-system logs cloud-node-manager-linux-1"),
		Entry("an exit", "Error", "keeps stopping", "kubectl -n kube-system logs cloud-node-manager-linux-1"),
		Entry("a start", "ContainerCreating", "does not run (ContainerCreating)", "kubectl -n kube-system describe pod cloud-node-manager-linux-1"),
		Entry("nothing visible", "Running", "cloud-node-manager runs", "named after its VM"),
	)

	It("the log of a hostProcess pod on its host", func(ctx context.Context) {
		given(ctx, node("win-1", "windows", tainted))
		givenPod(ctx, givenHostProcess(ctx), "win-1", "CrashLoopBackOff")

		Expect(doctor(reader).Stdout).To(ContainSubstring(`Read the pod's log in C:\var\log\pods on the host`))
	})

	It("that a tainted node's kubelet is gone, whatever its pod last reported", func(ctx context.Context) {
		given(ctx, node("linux-1", "linux", tainted, func(n *corev1.Node) {
			n.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionUnknown}}
		}))
		givenPod(ctx, givenLinux(ctx), "linux-1", "Running")

		Expect(doctor(reader).Stdout).To(ContainSubstring("Its kubelet has stopped reporting."))
	})

	It("nodes that joined without the taint", func(ctx context.Context) {
		given(ctx, node("linux-1", "linux", passedOver), node("win-1", "windows", passedOver), node("win-2", "windows", withoutInstanceType))
		windows := givenHostProcess(ctx)
		givenPod(ctx, windows, "win-1", "Running")
		givenPod(ctx, windows, "win-2", "Running")

		skipped := []string{"joined-without-taint"}
		Expect(diagnose(reader)).To(Equal(checks{"linux-1": skipped, "win-1": skipped, "win-2": skipped}))
		Expect(doctor(reader).Stdout).To(ContainSubstring("kubectl taint node win-1 node.cloudprovider.kubernetes.io/uninitialized=true:NoSchedule\n"))
	})

	DescribeTable("no cloud-node-manager",
		func(ctx context.Context, n *corev1.Node, install func(context.Context), advice string) {
			given(ctx, n)
			install(ctx)

			Expect(diagnose(reader)).To(Equal(checks{"node-1": {"no-node-manager", "still-tainted"}}))
			Expect(doctor(reader).Stdout).To(ContainSubstring(advice))
		},
		Entry("for Windows", node("node-1", "windows", tainted), func(ctx context.Context) { givenLinux(ctx) },
			"Set cloudNodeManager.windows.mode to HostProcess or Service in"),
		Entry("for Windows with Docker", node("node-1", "windows", tainted, withRuntime("docker://20.10.9")), func(ctx context.Context) { givenLinux(ctx) },
			"Set cloudNodeManager.windows.mode to Service in"),
		Entry("for Linux", node("node-1", "linux", tainted), func(ctx context.Context) { givenHostProcess(ctx) },
			"no cloud-node-manager for Linux"),
		Entry("on the node", node("node-1", "windows", tainted), func(ctx context.Context) { givenHostProcess(ctx) },
			"The DaemonSet cloud-node-manager-windows has no pod on the node."),
		Entry("in Service mode", node("node-1", "windows", tainted), func(ctx context.Context) { givenService(ctx) },
			"run cloud-node-agent install"),
	)

	It("Linux DaemonSets on a Windows node, and tells Gardener's from the owner's", func(ctx context.Context) {
		gardeners := daemonSet("kube-system", "node-exporter", map[string]string{"resources.gardener.cloud/managed-by": "gardener"})
		owners := daemonSet("default", "logs", map[string]string{"app": "logs"})
		given(ctx, gardeners, owners, node("linux-1", "linux"), node("win-1", "windows"))
		givenPod(ctx, gardeners, "win-1", "ContainerCreating")
		givenPod(ctx, owners, "win-1", "ImagePullBackOff")
		givenPod(ctx, owners, "linux-1", "ImagePullBackOff")

		Expect(diagnose(reader)).To(Equal(checks{"win-1": {"linux-daemonsets", "linux-daemonsets"}}))
		Expect(doctor(reader).Stdout).To(And(
			ContainSubstring("stuck here: default/logs.\n    Add \"kubernetes.io/os: linux\""),
			MatchRegexp(`stuck here: kube-system/node-exporter.\n.*keeps them off with a MutatingAdmissionPolicy`),
		))
	})

	It("what a shoot without MutatingAdmissionPolicy must set", func(ctx context.Context) {
		newest := shoot
		shoot = Must(sb.StartAPIServer(ctx, sandbox.ServerOptions{Version: "1.35"}))
		DeferCleanup(func() { shoot.Stop(); shoot = newest })
		gardeners := daemonSet("kube-system", "node-exporter", map[string]string{"resources.gardener.cloud/managed-by": "gardener"})
		given(ctx, gardeners, node("win-1", "windows"))
		givenPod(ctx, gardeners, "win-1", "ContainerCreating")

		Expect(doctor(shoot.User).Stdout).To(ContainSubstring("which this shoot of Kubernetes 1.35 lacks. " +
			"Upgrade to Kubernetes 1.36, or in spec.kubernetes.kubeAPIServer set featureGates.MutatingAdmissionPolicy and runtimeConfig"))
	})

	It("a Node that is not named after its VM", func(ctx context.Context) {
		given(ctx,
			node("win-1", "windows", onVM("g", "virtualMachines/WIN-1")),
			node("win-2", "windows", onVM("g", "virtualMachines/Win-2-of-many")),
			node("win-3", "windows", onVM("g", "virtualMachineScaleSets/win/virtualMachines/3")),
		)

		Expect(diagnose(reader)).To(Equal(checks{"win-2": {"name-mismatch"}}))
		Expect(doctor(reader).Stdout).To(ContainSubstring(`The node's VM is named "win-2-of-many".`))
	})

	It("a VM that lies elsewhere than its Node says", func(ctx context.Context) {
		const label = "kubernetes.azure.com/resource-group"
		given(ctx,
			node("by-hand", "linux", onVM("other", "virtualMachines/by-hand")),
			node("linux-1", "linux", labelled("worker.gardener.cloud/pool", "a")),
			node("win-1", "windows", onVM("G", "virtualMachines/win-1")),
			node("win-2", "windows", onVM("other", "virtualMachines/win-2"), labelled(label, "Other")),
			node("win-3", "windows", onVM("other", "virtualMachines/win-3")),
			node("win-4", "windows", labelled(label, "other")),
			node("win-5", "windows", onVM("team(a)", "virtualMachines/win-5")),
		)

		found := []string{"resource-group"}
		Expect(diagnose(reader)).To(Equal(checks{"by-hand": found, "win-3": found, "win-4": found, "win-5": found}))
		Expect(doctor(reader).Stdout).To(And(
			ContainSubstring(`lies in the resource group "other", but is looked for in "g"`),
			ContainSubstring("kubectl label --overwrite node win-3 "+label+"=other\n"),
			ContainSubstring("Move the VM"), Not(ContainSubstring("=team(a)")),
		))
	})

	It("a Windows node without the os taint", func(ctx context.Context) {
		given(ctx, node("linux-1", "linux"), node("win-1", "windows", func(n *corev1.Node) { n.Spec.Taints = nil }),
			node("win-2", "windows", func(n *corev1.Node) { n.Spec.Taints[0].Effect = corev1.TaintEffectPreferNoSchedule }))

		Expect(diagnose(reader)).To(Equal(checks{"win-1": {"no-os-taint"}, "win-2": {"no-os-taint"}}))
		Expect(doctor(reader).Stdout).To(ContainSubstring("kubectl taint node win-1 os=windows:NoSchedule\n"))
	})

	It("a stale token on a host, and what agents report", func(ctx context.Context) {
		givenService(ctx)
		given(ctx,
			node("win-1", "windows", withToken(-3*time.Hour)),
			node("win-2", "windows", tainted, withReport(`{"formatVersion": 1, "problem": "the download failed"}`)),
			node("win-3", "windows", withReport(`{"formatVersion": 2}`)),
			node("win-4", "windows", tainted, withToken(time.Hour)),
			node("win-5", "windows"),
		)

		Expect(diagnose(reader)).To(Equal(checks{
			"win-1": {"stale-token"}, "win-2": {"agent-problem", "still-tainted"}, "win-3": {"agent-problem"},
			"win-4": {"still-tainted"}, "win-5": {"no-node-manager"},
		}))
		Expect(doctor(reader).Stdout).To(And(
			MatchRegexp(`service expired 3h\w* ago`), ContainSubstring("reports: the download failed"), ContainSubstring("run cloud-node-agent status and read")))
	})

	DescribeTable("a host that may not read the agents' token", func(ctx context.Context, remedy string, listed ...string) {
		givenService(ctx, listed...)
		given(ctx, node("linux-1", "linux"), node("win-1", "windows", withToken(time.Hour)), node("win-9", "windows", withToken(time.Hour)))

		Expect(diagnose(reader)).To(Equal(checks{"win-9": {"no-token-access"}}))
		Expect(doctor(reader).Stdout).To(ContainSubstring(remedy))
	},
		Entry("since it is not admitted", "run: ccmctl windows join win-9 --admit-only"),
		Entry("since it is not listed", "add it to cloudNodeManager.windows.nodes", "win-1"),
	)

	It("a host that has not come back after a hibernation", func(ctx context.Context) {
		givenHostProcess(ctx)
		given(ctx, node("win-1", "windows"), &corev1.ConfigMap{
			ObjectMeta: system("cloud-node-manager-windows-absent-hosts"), Data: map[string]string{"win-1": "", "win-2": ""},
		})

		Expect(diagnose(reader)).To(Equal(checks{"shoot": {"kubelet-needs-restart"}}))
		Expect(doctor(reader).Stdout).To(ContainSubstring("The Node win-2 was deleted when the shoot hibernated"))
	})

	DescribeTable("that the agents' own token is stale",
		func(ctx context.Context, token, message string) {
			givenService(ctx)
			setAgentToken(ctx, token)

			Expect(diagnose(reader)).To(Equal(checks{"shoot": {"stale-token"}}))
			Expect(doctor(reader).Stdout).To(ContainSubstring(message))
		},
		Entry("missing", "", "holds no token"),
		Entry("expired", "header."+base64.RawURLEncoding.EncodeToString([]byte(`{"exp": 1700000000}`))+".signature", "holds a token that expired"),
	)

	It("a containerd that is too old, as the manual shows", func(ctx context.Context) {
		given(ctx, node("linux-1", "linux"), node("winworker-1", "windows", tainted, withRuntime("containerd://1.5.9")))
		givenPod(ctx, givenHostProcess(ctx), "winworker-1", "CreateContainerError")

		result := doctor(reader)
		_, want, _ := strings.Cut(manual("console"), "\n")
		Expect(regexp.MustCompile(`joined \w+ ago`).ReplaceAllString(result.Stdout+result.Stderr, "joined 3h ago")).To(Equal(want))
		Expect(result.Code).To(Equal(1))
	})

	It("the cluster-admin binding that a takeover leaves", func(ctx context.Context) {
		kept, _ := providerBindings()
		given(ctx, append(ccm.ShootObjects(), kept)...)

		Expect(diagnose(reader)).To(Equal(checks{"shoot": {"leftover-cluster-admin"}}))
		Expect(doctor(reader).Stdout).To(ContainSubstring("kubectl delete clusterrolebinding " + adminBinding + "\n"))
	})
})

var _ = DescribeTable("The doctor prints neither a token nor a terminal control that a node reports",
	func(ctx context.Context, format string) {
		token := givenService(ctx)
		given(ctx, node("win-1", "windows", withReport(fmt.Sprintf(`{"formatVersion": 1, "problem": "refused: %s\u001b[2J"}`, token))))

		result := doctor(reader, "-o", format)
		Expect(result.Stdout).To(MatchRegexp(`refused: \[token\]\s+\[2J`))
		Expect(result.Stdout + result.Stderr).NotTo(ContainSubstring(strings.Split(token, ".")[2]))
	},
	Entry("in text", "text"),
	Entry("in JSON", "json"),
	Entry("in YAML", "yaml"),
)
