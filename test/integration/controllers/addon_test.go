package controllers_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imagestest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("Add-on mode", Ordered, func() {
	var f *sandbox.Fixture

	daemonSet := func() *appsv1.DaemonSet {
		GinkgoHelper()
		return Get[appsv1.DaemonSet](shoot.Client, "kube-system", windowsName)
	}
	reconcileExtension := func() shootv1alpha1.Status {
		GinkgoHelper()
		status := statusOf(Must(f.Extension().Reconcile(ctx)))
		Expect(seed.WaitApplied(ctx, f.Namespace)).To(Succeed())
		return status
	}
	foreignPods := func(command ...string) (*metav1.LabelSelector, corev1.PodTemplateSpec) {
		labels := map[string]string{"owner": "someone-else"}
		return &metav1.LabelSelector{MatchLabels: labels}, corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: labels},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "example.com/theirs", Command: command}}},
		}
	}

	BeforeAll(func() {
		useExtension(asAddOn)
		f = newFixture("1.33.4")
		f.SetWindowsMode(shootv1alpha1.WindowsModeHostProcess)
		Expect(shoot.Attach(ctx, seed, f.Namespace)).To(Succeed())
		// Later specs run the extension as owner, which would answer the request below and deploy into the shared shoot.
		DeferCleanup(shoot.StopResourceManager)
		Expect(f.Sync(ctx)).To(Succeed())
		Must(f.ControlPlane().Request(ctx, sandbox.Reconcile))

		theirs := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: f.Namespace, Name: ccmName}}
		theirs.Spec.Selector, theirs.Spec.Template = foreignPods("cloud-controller-manager", "--configure-cloud-routes=false")
		Expect(seed.Client.Create(ctx, theirs)).To(Succeed())
	})

	It("does not overwrite a DaemonSet that a user installed", func() {
		theirs := &appsv1.DaemonSet{ObjectMeta: metav1.ObjectMeta{Namespace: "kube-system", Name: windowsName}}
		theirs.Spec.Selector, theirs.Spec.Template = foreignPods()
		Expect(shoot.Client.Create(ctx, theirs)).To(Succeed())

		Expect(refused(f.Extension()).Status.LastError.Description).To(ContainSubstring("that this extension did not create. Delete it"))
		Expect(resourceNames(f)()).To(BeEmpty())
		Expect(shoot.Client.Delete(ctx, theirs, client.PropagationPolicy(metav1.DeletePropagationBackground))).To(Succeed())
	})

	It("deploys the Windows variant alone, in step with the routes of the live cloud-controller-manager", func() {
		Expect(reconcileExtension().Images).To(And(HaveLen(1), HaveKey(windowsName)))

		Expect(container(daemonSet().Spec.Template).Command).To(ContainElement("--wait-routes=false"))
		Expect(resourceNames(f)()).To(ConsistOf(windowsResource))
		Expect(Must(f.ControlPlane().Get(ctx)).Status.LastOperation).To(BeNil())
	})

	It("follows a Kubernetes upgrade", func() {
		f.Shoot.Spec.Kubernetes.Version = "1.34.3"
		reconcileExtension()
		Expect(container(daemonSet().Spec.Template).Image).To(HaveSuffix(":" + imagestest.Windows("1.34")))
	})

	It("refuses settings that need owner mode, and writes nothing", func() {
		f.Settings.CloudControllerManager = &shootv1alpha1.CloudControllerManager{Verbosity: new(int32(4))}
		proxy.Reset()

		lastError := refused(f.Extension()).Status.LastError
		Expect(lastError.Description).To(ContainSubstring("cloudControllerManager: needs owner mode"))
		Expect(lastError.Codes).To(BeEmpty())
		Expect(written(f)).To(HaveEach("extensions"))
		f.Settings.CloudControllerManager = nil
	})

	It("hibernates and wakes up without waiting for the shoot", func() {
		shoot.StopResourceManager()
		f.SetHibernation(true)
		fallAsleep(f)
		Expect(reconcileExtension().Warnings).To(BeEmpty())

		wakeUp(f)
		Expect(reconcileExtension().Warnings).To(BeEmpty())
		f.Shoot.Status.IsHibernated = false
		Expect(shoot.StartResourceManager(ctx)).To(Succeed())
	})

	It("migrates and is restored with the DaemonSet in place", func() {
		uid := daemonSet().UID
		f.MarkMigrating()
		Must(f.Extension().Migrate(ctx))
		Expect(resourceNames(f)()).To(BeEmpty())
		Expect(f.Extension().Delete(ctx)).To(Succeed())

		f.MarkRestoring()
		Expect(statusOf(Must(f.Extension().Restore(ctx))).Warnings).To(BeEmpty())
		Expect(seed.WaitApplied(ctx, f.Namespace)).To(Succeed())
		Expect(daemonSet().UID).To(Equal(uid))
		f.Shoot.Status.LastOperation.Type = "Reconcile"
	})

	It("replaces the DaemonSet with the service's objects", func() {
		f.SetWindowsMode(shootv1alpha1.WindowsModeService)
		reconcileExtension()

		Eventually(Exists[appsv1.DaemonSet](shoot.Client, "kube-system", windowsName)).Should(BeFalse())
		Eventually(func() ([]corev1.Secret, error) {
			var secrets corev1.SecretList
			err := shoot.Client.List(ctx, &secrets)
			return secrets.Items, err
		}).Should(ContainElement(HaveField("Data", HaveKey("token"))))
	})

	It("removes everything with the Shoot's entry, apart from the record that turns the service off", func() {
		f.Settings = nil
		f.SetRawSettings("")
		Expect(f.Extension().Delete(ctx)).To(Succeed())

		Expect(resourceNames(f)()).To(BeEmpty())
		Expect(secretNames(f)()).NotTo(ContainElement(HavePrefix("shoot-access-")))
		var secrets corev1.SecretList
		var configMaps corev1.ConfigMapList
		Expect(shoot.Client.List(ctx, &secrets)).To(Succeed())
		Expect(shoot.Client.List(ctx, &configMaps, client.HasLabels{"shoot.gardener.cloud/no-cleanup"})).To(Succeed())
		Expect(secrets.Items).To(BeEmpty())
		Expect(configMaps.Items).To(ConsistOf(HaveField("Data", ContainElement(ContainSubstring(`"Off"`)))))
	})

	It("is deleted by force without waiting for the shoot", func() {
		f.SetWindowsMode(shootv1alpha1.WindowsModeHostProcess)
		reconcileExtension()
		shoot.StopResourceManager()

		f.MarkForceDeleted()
		Expect(f.Extension().Delete(ctx)).To(Succeed())

		Expect(shoot.StartResourceManager(ctx)).To(Succeed())
		Eventually(resourceNames(f)).Should(BeEmpty())
	})
})
