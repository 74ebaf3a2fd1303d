package doctor_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnmservice"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/ccmctltest"
)

var _ = Describe("A healthy shoot has no findings", func() {
	It("without nodes", func() {
		Expect(doctor(reader)).To(Equal(ccmctltest.Outcome{Stdout: "The shoot has no nodes.\nNo findings.\n"}))
	})

	It("in owner mode with hostProcess pods", func(ctx context.Context) {
		given(ctx, ccm.ShootObjects()...)
		given(ctx, node("win-1", "windows", withRuntime("containerd://1.6.0-rc.1")), node("linux-1", "linux", withRuntime("docker://19.3.15")))
		givenPod(ctx, givenLinux(ctx), "linux-1", "Running")
		givenPod(ctx, givenHostProcess(ctx), "win-1", "ContainerCreating")

		Expect(doctor(reader)).To(Equal(ccmctltest.Outcome{Stdout: "linux-1 (linux): initialised\nwin-1 (windows): initialised\nNo findings.\n"}))
	})

	It("in add-on mode with the service, on a containerd without hostProcess", func(ctx context.Context) {
		kept, removed := providerBindings()
		given(ctx, kept, removed, node("linux-1", "linux"), node("win-1", "windows", withRuntime("containerd://1.5.9"), withToken(time.Hour)))
		givenPod(ctx, givenLinux(ctx), "linux-1", "Running")
		givenService(ctx)

		Expect(diagnose(reader)).To(BeEmpty())
	})

	It("with the in-tree fork", func(ctx context.Context) {
		given(ctx, ccm.ShootObjects()...)
		given(ctx, node("linux-1", "linux"), node("win-1", "windows"))

		Expect(diagnose(reader)).To(BeEmpty())
	})

	It("after it was handed back to provider-azure", func(ctx context.Context) {
		kept, removed := providerBindings()
		given(ctx, append(ccm.ShootObjects(), kept, removed)...)

		Expect(diagnose(reader)).To(BeEmpty())
	})

	It("with a report that lingers after Service mode", func(ctx context.Context) {
		given(ctx, append(cnmservice.Off(), node("win-1", "windows", withToken(-time.Hour)))...)

		Expect(diagnose(reader)).To(BeEmpty())
	})

	It("with a virtual node", func(ctx context.Context) {
		given(ctx, node("aci", "linux", passedOver, func(n *corev1.Node) { n.Labels["type"] = "virtual-kubelet" }))

		Expect(diagnose(reader)).To(BeEmpty())
	})

	It("with DaemonSets that run on Windows, or are about to", func(ctx context.Context) {
		labels := map[string]string{"app": "test"}
		running, starting := daemonSet("default", "running", labels), daemonSet("default", "starting", labels)
		starting.Spec.Template.Spec.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
				MatchExpressions: []corev1.NodeSelectorRequirement{{Key: "kubernetes.io/os", Operator: "In", Values: []string{"linux", "windows"}}},
			}}},
		}}
		given(ctx, running, starting, node("win-1", "windows"))
		givenPod(ctx, running, "win-1", "Running")
		givenPod(ctx, starting, "win-1", "ContainerCreating")

		Expect(diagnose(reader)).To(BeEmpty())
	})
})
