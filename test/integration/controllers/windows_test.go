package controllers_test

import (
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("Windows in owner mode", func() {
	DescribeTable("fails only the Extension on wrong settings, with no error code",
		func(version, windows, message string) {
			f := newFixture(version)
			f.SetRawSettings(settings(`"cloudNodeManager": {"windows": ` + windows + `}`))

			Expect(reconcile(f).Warnings).To(ConsistOf(ContainSubstring(message)))
			Expect(resourceNames(f)()).To(And(ContainElement(shootResource), Not(ContainElement(windowsResource))))

			lastError := refused(f.Extension()).Status.LastError
			Expect(lastError.Description).To(ContainSubstring(message))
			Expect(lastError.Codes).To(BeEmpty())
		},
		Entry("hostProcess on 1.21", "1.21.2", `{"mode": "HostProcess"}`, "windows.mode: HostProcess needs Kubernetes 1.22 or later"),
		Entry("hostProcess on 1.22 without the gate", "1.22.4", `{"mode": "HostProcess"}`, "needs the feature gate WindowsHostProcessContainers"),
		Entry("the service on 1.22", "1.22.4", `{"mode": "Service"}`, "cloud-node-manager v1.1.1 has no --windows-service flag"),
	)

	DescribeTable("does not trap a sleeping shoot that has lost its entry since its last reconcile",
		func(operate func(*sandbox.Fixture) error) {
			f := newFixture("1.34.3")
			f.SetWindowsMode(shootv1alpha1.WindowsModeHostProcess)
			Expect(f.Reconcile(ctx)).To(Succeed())
			Expect(f.Hibernate(ctx)).To(Succeed())
			Expect(resourceNames(f)()).To(ContainElement(windowsResource))

			f.Settings = nil
			f.SetRawSettings("")
			Expect(operate(f)).To(Succeed())
			Expect(resourceNames(f)()).NotTo(ContainElement(windowsResource))
		},
		Entry("in a migration", func(f *sandbox.Fixture) error { return f.Migrate(ctx) }),
		Entry("when it wakes up refused", func(f *sandbox.Fixture) error {
			delete(f.Credentials.Data, "clientID")
			return f.WakeUp(ctx)
		}),
	)

	Context("with a DaemonSet deployed", Ordered, func() {
		var f *sandbox.Fixture

		BeforeAll(func() {
			f = newFixture("1.24.3")
			f.SetWindowsMode(shootv1alpha1.WindowsModeHostProcess)
			f.Shoot.Status.AdvertisedAddresses = nil
			Expect(f.Sync(ctx)).To(Succeed())
			Expect(seed.Client.Create(ctx, &extensionsv1alpha1.DNSRecord{
				ObjectMeta: metav1.ObjectMeta{Namespace: f.Namespace, Name: f.Shoot.Name + "-internal"},
				Spec: extensionsv1alpha1.DNSRecordSpec{
					DefaultSpec: extensionsv1alpha1.DefaultSpec{Type: "azure-dns"},
					Name:        "api.from-record.example.com", RecordType: "A", Values: []string{"192.0.2.1"},
				},
			})).To(Succeed())
			reconcile(f)
		})

		It("took the API server's name from the DNSRecord, since the Shoot advertised none yet", func() {
			objects := Must(seed.ManagedObjects(ctx, f.Namespace, windowsResource))
			Expect(sandbox.Find[*corev1.ConfigMap](objects, windowsName+"-kubeconfig").Data["kubeconfig"]).
				To(ContainSubstring(`"server": "https://api.from-record.example.com"`))
		})

		It("keeps it when the settings turn wrong, while Linux follows an upgrade", func() {
			f.SetWindowsMode("Hostprocess")
			f.Shoot.Spec.Kubernetes.Version = "1.25.3"
			status := reconcile(f)

			Expect(status.Images[linuxName].Image).To(HaveSuffix(":v1.25.24"))
			Expect(status.Images[windowsName].Image).To(HaveSuffix(":v1.24.22"))
			objects := Must(seed.ManagedObjects(ctx, f.Namespace, windowsResource))
			Expect(container(sandbox.Find[*appsv1.DaemonSet](objects, windowsName).Spec.Template).Image).To(HaveSuffix(":v1.24.22"))
		})

		It("does not fail the Extension while the shoot hibernates", func() {
			refused(f.Extension())
			f.SetHibernation(true)
			Expect(statusOf(Must(f.Extension().Reconcile(ctx))).Refusal).To(Equal("InvalidWindowsSettings"))
			f.SetHibernation(false)
		})

		It("removes it with the Shoot's entry", func() {
			f.Settings = nil
			f.SetRawSettings("")
			Expect(reconcile(f).Images).NotTo(HaveKey(windowsName))
			Expect(resourceNames(f)()).NotTo(ContainElement(windowsResource))
			Expect(f.Extension().Delete(ctx)).To(Succeed())
		})
	})
})
