package windows_test

import (
	"context"
	"encoding/json"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	admissionv1beta1 "k8s.io/api/admissionregistration/v1beta1"
	appsv1 "k8s.io/api/apps/v1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/ccmctltest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("Gardener's DaemonSets", Ordered, func() {
	onLinuxAlone := And(
		HaveField("Spec.Template.Spec.NodeSelector", linuxOnly),
		HaveField("Status.NumberMisscheduled", BeZero()), HaveField("Status.DesiredNumberScheduled", BeEquivalentTo(1)),
	)

	withNodes := func(minor string, mode shootv1alpha1.WindowsMode) {
		var l *landscape

		BeforeAll(func(ctx context.Context) {
			l = startLandscape(ctx, "v"+minor[2:], minor, &sandbox.NodeOptions{Linux: 1})
			l.deployDetector(ctx)
		})

		It("turn it unhealthy when a Windows node joins without the policy", func(ctx context.Context) {
			l.joinWindows(ctx)
			lacksPods := MatchError(ContainSubstring("too many unavailable pods"))
			Eventually(l.health).Should(lacksPods)
			l.resync(ctx)
			Expect(l.detector().Spec.Template.Spec.NodeSelector).To(BeEmpty())
			Eventually(l.health).Should(lacksPods)
			// doctor finds the pod only once it is scheduled.
			Eventually(func() string { return ccmctltest.Run("doctor", "--kubeconfig", l.Kubeconfig).Stdout }).
				Should(MatchRegexp(detector + `.\n.*MutatingAdmissionPolicy named ` + policyName))
		})

		It("leave the Windows node at their next update once Windows is on, and are rolled only once", func(ctx context.Context) {
			before := l.detector().Generation
			l.turnOn(ctx, mode)
			l.resync(ctx)
			Eventually(l.detector).Should(onLinuxAlone)
			Eventually(l.health).Should(Succeed())

			for range 3 {
				l.resync(ctx)
			}
			Expect(l.detector()).To(And(onLinuxAlone, HaveField("Generation", before+1)))
			Eventually(l.health).Should(Succeed())
		})

		It("are the only ones that the policy touches, and only if they select no system", func(ctx context.Context) {
			const affinity = "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: "
			owners, elsewhere := gardeners(""), gardeners("")
			owners.Labels, elsewhere.Namespace = nil, "default"
			for _, untouched := range []*appsv1.DaemonSet{
				owners, elsewhere,
				gardeners("nodeSelector: {kubernetes.io/os: windows}"),
				gardeners("nodeSelector: {worker.gardener.cloud/pool: a}"),
				gardeners("os: {name: windows}"),
				gardeners(affinity + "[{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [windows]}]}]}}}"),
			} {
				Expect(l.selectorOf(ctx, untouched)).To(Equal(untouched.Spec.Template.Spec.NodeSelector), "%v", untouched)
			}
			for _, pod := range []string{
				"affinity: {}",
				affinity + "[{matchExpressions: [{key: kubernetes.io/arch, operator: Exists}]}, {matchFields: [{key: metadata.name, operator: In, values: [a]}]}]}}}",
			} {
				Expect(l.selectorOf(ctx, gardeners(pod))).To(Equal(linuxOnly), pod)
			}
		})

		It("are left alone again when Windows is turned off", func(ctx context.Context) {
			l.fixture.Settings.CloudNodeManager = nil
			Expect(l.fixture.Reconcile(ctx)).To(Succeed())
			Eventually(l.selectorOf).WithArguments(ctx, gardeners("")).Should(BeEmpty())
		})
	}
	OldServerContext("on 1.34 with the gate", func() { withNodes("1.34", shootv1alpha1.WindowsModeService) })
	Context("on 1.36", func() { withNodes("1.36", shootv1alpha1.WindowsModeHostProcess) })

	Context("on a shoot that has had Windows turned on first", func() {
		var l *landscape

		BeforeAll(func(ctx context.Context) {
			l = startLandscape(ctx, "v35", "1.35", &sandbox.NodeOptions{Linux: 1})
			l.deployDetector(ctx)
			l.turnOn(ctx, shootv1alpha1.WindowsModeService)
		})

		It("leave a new Windows node without waiting for the hourly update", func(ctx context.Context) {
			Expect(l.detector().Spec.Template.Spec.NodeSelector).To(BeEmpty())
			l.joinWindows(ctx)
			Eventually(l.detector).Should(onLinuxAlone)
			Eventually(l.health).Should(Succeed())
		})

		It("come with advice in the status, and with no warning, if the shoot hibernates on a schedule", func(ctx context.Context) {
			l.fixture.Shoot.Spec.Hibernation = &gardencorev1beta1.Hibernation{Schedules: []gardencorev1beta1.HibernationSchedule{{Start: new("0 20 * * *")}}}
			var status shootv1alpha1.Status
			Expect(json.Unmarshal(Must(l.fixture.Extension().Reconcile(ctx)).Status.ProviderStatus.Raw, &status)).To(Succeed())
			Expect(status).To(And(HaveField("Advice", ConsistOf(HavePrefix("spec.hibernation.schedules: "))), HaveField("Warnings", BeEmpty())))
		})

		It("stay off through an upgrade from 1.35 to 1.36 that also drops the beta API", func(ctx context.Context) {
			policy, generation := Get[admissionv1beta1.MutatingAdmissionPolicy](l.Client, "", policyName), l.detector().Generation

			Expect(l.Restart(ctx, "--emulated-version=1.36", "--emulation-forward-compatible=false", "--runtime-config="+betaAPI+"=false")).To(Succeed())
			l.fixture.Shoot.Spec.Kubernetes.Version, l.fixture.Shoot.Spec.Kubernetes.KubeAPIServer = "1.36.0", nil
			l.turnOn(ctx, shootv1alpha1.WindowsModeService)
			l.resync(ctx)

			Expect(Get[admissionv1.MutatingAdmissionPolicy](l.Client, "", policyName).UID).To(Equal(policy.UID))
			Expect(l.detector()).To(And(onLinuxAlone, HaveField("Generation", generation)))
		})
	})
})
