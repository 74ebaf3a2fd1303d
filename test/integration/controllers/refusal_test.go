package controllers_test

import (
	"fmt"
	"strings"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var configurationProblem = []gardencorev1beta1.ErrorCode{"ERR_CONFIGURATION_PROBLEM"}

var _ = Describe("Bad input", func() {
	DescribeTable("is refused before anything is written",
		func(edit func(*sandbox.Fixture), message string, codes []gardencorev1beta1.ErrorCode) {
			f := newFixture("1.27.5")
			edit(f)

			lastError := refused(f.ControlPlane()).Status.LastError
			Expect(lastError.Description).To(MatchRegexp(message))
			Expect(lastError.Codes).To(Equal(codes))
			Expect(strings.Contains(lastError.Description, "gardener.cloud/operation=retry")).To(Equal(codes != nil))
			Expect(written(f)).To(HaveEach("controlplanes"))
		},
		Entry("a version with no image, which is the operator's to fix", func(f *sandbox.Fixture) { f.Shoot.Spec.Kubernetes.Version = "1.99.0" },
			`spec.kubernetes.version: .*1\.99`, nil),
		Entry("a missing credential key", func(f *sandbox.Fixture) { delete(f.Credentials.Data, "tenantID") },
			`data.tenantID: is missing or empty. Add it`, configurationProblem),
		Entry("a missing infrastructure field", func(f *sandbox.Fixture) { f.Infrastructure.RouteTables = nil },
			`infrastructureProviderStatus.routeTables.*is missing. Reconcile`, configurationProblem),
		Entry("an unknown setting", func(f *sandbox.Fixture) { f.SetRawSettings(settings(`"cloudNodeManager": {"verbosty": 3}`)) },
			`spec.extensions\[0\].providerConfig.cloudNodeManager.verbosty: unknown field. Did you mean "verbosity"`, configurationProblem),
		Entry("workload identity before 1.28", func(f *sandbox.Fixture) { f.UseWorkloadIdentity("token") },
			`workload identity needs Kubernetes 1.28 or later.*Upgrade the shoot`, configurationProblem),
		Entry("no Secret yet, which gardenlet's retry can cure", func(f *sandbox.Fixture) { f.Credentials = nil },
			`spec.secretRef: the Secret .*/cloudprovider does not exist`, nil),
	)

	Context("in a running shoot", Ordered, func() {
		var f *sandbox.Fixture

		BeforeAll(func() {
			f = newFixture("1.27.5")
			reconcile(f)
			f.Shoot.Spec.Kubernetes.Version = "1.99.0"
		})

		It("leaves what runs alone, and is not retried in a loop", func() {
			proxy.Reset()
			status := statusOf(refused(f.ControlPlane()))
			Expect(status.Refusal).To(Equal("NoImage"))
			Expect(status.Images[ccmName].Image).To(HaveSuffix(":v1.27.21"))

			// The start, the annotation and the error.
			Eventually(func() []string { return written(f) }).Should(HaveLen(3))
			Consistently(func() []string { return written(f) }).WithTimeout(2 * time.Second).Should(And(HaveLen(3), HaveEach("controlplanes")))
		})

		It("does not block hibernation", func() {
			f.SetHibernation(true)
			Expect(reconcile(f).Warnings).To(ConsistOf(ContainSubstring("keeping the last good objects: spec.kubernetes.version")))
			Expect(replicas(f)()).To(BeEquivalentTo(1))

			fallAsleep(f)
			Eventually(replicas(f)).Should(BeZero())
		})

		It("does not block waking up, with credentials that changed meanwhile", func() {
			f.Credentials.Data["clientSecret"] = []byte("changed-in-sleep")
			wakeUp(f)
			reconcile(f)

			Expect(replicas(f)()).To(BeEquivalentTo(1))
			Expect(mountedCloudConfig(f).ClientSecret).To(Equal("changed-in-sleep"))
			Expect(container(ccm(f).Spec.Template).Image).To(HaveSuffix(":v1.27.21"))
			f.Shoot.Status.IsHibernated = false
		})

		It("is refused again once the shoot is awake, until it is corrected", func() {
			refused(f.ControlPlane())

			f.Shoot.Spec.Kubernetes.Version = "1.28.1"
			Expect(reconcile(f)).To(And(HaveField("Refusal", ""), HaveField("Warnings", BeEmpty())))
		})

		It("does not block a migration, after which the shoot runs on the default settings", func() {
			f.SetRawSettings(settings(`"typo": true`))
			f.MarkMigrating()
			reconcile(f)
			Must(f.ControlPlane().Migrate(ctx))
			Eventually(resourceNames(f)).Should(BeEmpty())
			Expect(f.ControlPlane().Delete(ctx)).To(Succeed())

			f.MarkRestoring()
			Expect(statusOf(Must(f.ControlPlane().Restore(ctx))).Warnings).To(ConsistOf(ContainSubstring("typo: unknown field")))
			Eventually(replicas(f)).Should(BeEquivalentTo(1))
		})

		It("does not block deletion", func() {
			f.MarkDeleted()
			f.Credentials = nil
			reconcile(f)
			Expect(f.ControlPlane().Delete(ctx)).To(Succeed())
			Eventually(resourceNames(f)).Should(BeEmpty())
		})
	})

	It("in 10,000 Windows nodes fails the Extension alone, with the first few problems and a count", func() {
		f := newFixture("1.31.4")
		f.SetWindowsMode(shootv1alpha1.WindowsModeService)
		windows := f.Settings.CloudNodeManager.Windows
		for i := range 10_000 {
			windows.Nodes = append(windows.Nodes, fmt.Sprint("Node_", i))
		}
		Expect(reconcile(f).Warnings).To(ConsistOf(ContainSubstring("10000 in all")))
		Expect(refused(f.Extension()).Status.LastError.Description).To(And(ContainSubstring("nodes[9]: "), ContainSubstring("9990 more problems")))

		for i := range windows.Nodes {
			windows.Nodes[i] = fmt.Sprint("node-", i)
		}
		Expect(reconcile(f).WindowsMode).To(BeEquivalentTo("Service"))
		Must(f.Extension().Reconcile(ctx))
	})

	It("does not block the deletion of a shoot that never ran", func() {
		f := newFixture("1.99.0")
		refused(f.ControlPlane())

		f.MarkDeleted()
		Must(f.ControlPlane().Reconcile(ctx))
		Expect(f.ControlPlane().Delete(ctx)).To(Succeed())
	})
})
