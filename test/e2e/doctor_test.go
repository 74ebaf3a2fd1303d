//go:build linux

package e2e_test

import (
	"context"
	"net/http"
	"os/exec"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/azure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// addInitialisedNode adds a VM and its Node as a cloud-node-manager leaves it.
func (s *shoot) addInitialisedNode(ctx context.Context, name string, os corev1.OSName, address string) {
	GinkgoHelper()
	node := sandbox.NewNode(name, os)
	node.Spec.ProviderID = "azure://" + s.cloud.AddMachine(name, address)
	node.Status.Addresses = []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: address}}
	if os == corev1.Windows {
		// A Windows node is not ready until its owner has installed a CNI.
		node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionFalse}}
	}
	Expect(s.server.Client.Create(ctx, node)).To(Succeed())
}

// doctor returns what ccmctl doctor prints. It exits with 1 on a finding.
func (s *shoot) doctor(ctx context.Context, ccmctl string) string {
	printed, _ := exec.CommandContext(ctx, ccmctl, "doctor", "--kubeconfig", s.server.Kubeconfig).CombinedOutput()
	return string(printed)
}

// This shoot needs no garden, so it has a seed of its own.
var _ = Describe("The owner of a shoot without zones", Ordered, ContinueOnFailure, func() {
	var (
		s      *shoot
		ccmctl string
	)
	diagnosis := func(ctx context.Context) AsyncAssertion {
		return Eventually(s.doctor).WithArguments(ctx, ccmctl).WithPolling(time.Second)
	}

	BeforeAll(func(ctx context.Context) {
		ccmctl = Must(sb.Build(ctx, "ccmctl"))
		l := &landscape{}
		l.startSeed(ctx)
		Must(l.seed.StartExtension(ctx, sandbox.ExtensionOptions{}))
		s = newShoot(l.seed, "unzoned", newest, withSecret)
		s.Infrastructure.Zoned = false
		s.start(ctx)
		s.reconcile(ctx)

		s.addInitialisedNode(ctx, "linux-1", corev1.Linux, "10.250.0.11")
		s.addInitialisedNode(ctx, "win-1", corev1.Windows, "10.250.0.21")
		s.addInitialisedNode(ctx, "win-2", corev1.Windows, "10.250.0.22")
		s.cloud.NameComputer("win-1", "WIN-1")
		s.cloud.NameComputer("win-2", "another")
	})

	It("learns from ccmctl doctor that no cloud-controller-manager holds the lease, until one does", func(ctx context.Context) {
		diagnosis(ctx).Should(MatchRegexp(`allow-tcp-egress .* has no address. No cloud-controller-manager holds the lease`))
		s.runControllerManager(ctx, s.controllerManagerPod(ctx))
		s.awaitExposed(ctx, 2)
		diagnosis(ctx).Should(And(ContainSubstring("linux-1 (linux): initialised"), Not(ContainSubstring("[load-balancer-"))))
	})

	It("loses a Windows Node that is not named after its computer, which is why ccmctl windows join refuses that", func() {
		Eventually(Exists[corev1.Node](s.server.Client, "", "win-2")).Should(BeFalse())
		Eventually(s.audit.Allowed).Should(ContainElement("node-controller delete nodes win-2"))
		Expect(Exists[corev1.Node](s.server.Client, "", "win-1")()).To(BeTrue())
	})

	DescribeTable("learns why a load balancer is pending", func(ctx context.Context, name string, fault azure.Fault, annotations map[string]string, message, remedy string) {
		if fault.Code != "" {
			DeferCleanup(s.cloud.Refuse(fault))
		}
		service := webService()
		service.Name, service.Annotations = name, annotations
		Expect(s.server.Client.Create(ctx, service)).To(Succeed())

		diagnosis(ctx).Should(MatchRegexp(`\[load-balancer-pending\] The Service default/%s .* The provider says: .*%s.*\n +%s`, name, message, remedy))
	},
		Entry("a quota", "quota", azure.Fault{Method: http.MethodPut, Path: "/publicIPAddresses", Status: 400, Code: "PublicIPCountLimitReached"}, nil,
			"PublicIPCountLimitReached", "A quota"),
		Entry("a policy", "policy", azure.Fault{Method: http.MethodPut, Path: "/publicIPAddresses", Status: 403, Code: "RequestDisallowedByPolicy"}, nil,
			"RequestDisallowedByPolicy", "An Azure Policy"),
		Entry("a role", "role", azure.Fault{Method: http.MethodPut, Path: "/loadBalancers", Status: 403, Code: "AuthorizationFailed"}, nil,
			"AuthorizationFailed", "The shoot's Azure identity lacks a role"),
		Entry("an annotation", "annotation", azure.Fault{}, map[string]string{"service.beta.kubernetes.io/azure-load-balancer-tcp-idle-timeout": "1000"},
			"idle timeout", "Correct or remove the Service's annotation"),
	)
})
