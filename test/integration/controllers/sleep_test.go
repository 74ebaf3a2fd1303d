package controllers_test

import (
	"fmt"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("A shoot with Windows", func() {
	var f *sandbox.Fixture

	daemonSet := func() (bool, error) { return Exists[appsv1.DaemonSet](shoot.Client, "kube-system", windowsName)() }
	token := func() (bool, error) {
		return Exists[corev1.Secret](shoot.Client, "kube-system", windowsName+"-agent")()
	}
	record := func() (string, error) {
		configMap, err := Getter[corev1.ConfigMap](shoot.Client, "kube-system", windowsName+"-service")()
		if err != nil {
			return "", err
		}
		return configMap.Data["record.json"], nil
	}
	start := func(mode shootv1alpha1.WindowsMode) {
		GinkgoHelper()
		f.SetWindowsMode(mode)
		Expect(f.Reconcile(ctx)).To(Succeed())
		Expect(seed.WaitApplied(ctx, f.Namespace, windowsResource)).To(Succeed())
	}

	BeforeEach(func() {
		f = newFixture("1.31.4")
		Expect(shoot.Attach(ctx, seed, f.Namespace)).To(Succeed())
	})
	// The shoot's API server serves the next spec too.
	AfterEach(func() { Expect(f.Delete(ctx)).To(Succeed()) })

	DescribeTable("whose entry goes while it sleeps keeps its Extension until the agents can read that the service is off",
		func(addOn bool) {
			if f.AddOn = addOn; addOn {
				useExtension(asAddOn)
			}
			start(shootv1alpha1.WindowsModeService)
			Expect(f.Hibernate(ctx)).To(Succeed())

			f.SetRawSettings("")
			Expect(f.Reconcile(ctx)).To(Succeed())
			expectWaiting(f.Extension(), "the shoot to be awake")
			Expect(record()).To(ContainSubstring(`"Service"`))
			// A restart, and for an owner the hand-back.
			useExtension(asAddOn)

			wakeUp(f)
			Expect(f.Sync(ctx)).To(Succeed())
			Expect(shoot.StartResourceManager(ctx)).To(Succeed())
			Eventually(Exists[extensionsv1alpha1.Extension](seed.Client, f.Namespace, shootv1alpha1.ExtensionType)).Should(BeFalse())
			Expect(record()).To(ContainSubstring(`"Off"`))
			Eventually(resourceNames(f)).ShouldNot(ContainElement(windowsResource))
			Expect(token()).To(BeFalse())
			if !addOn {
				startExtension(sandbox.ExtensionOptions{})
			}
		},
		Entry("as add-on", true),
		Entry("as owner, which then hands back", false),
	)

	It("can turn it off and on again while it sleeps", func() {
		start(shootv1alpha1.WindowsModeHostProcess)
		Expect(f.Hibernate(ctx)).To(Succeed())
		f.Settings.CloudNodeManager = nil
		reconcile(f)

		f.SetWindowsMode(shootv1alpha1.WindowsModeHostProcess)
		Expect(reconcile(f).Pending).To(ConsistOf(BeEquivalentTo("UpdateWindows")))

		Expect(f.WakeUp(ctx)).To(Succeed())
		Eventually(func() shootv1alpha1.Status { return statusOf(Must(f.ControlPlane().Get(ctx))) }).Should(
			And(HaveField("WindowsMode", BeEquivalentTo("HostProcess")), HaveField("Pending", BeEmpty()), HaveField("Warnings", BeEmpty())))
		Eventually(daemonSet).Should(BeTrue())
	})

	It("loses its DaemonSet when it is moved in its sleep and wakes up in Service mode", func() {
		start(shootv1alpha1.WindowsModeHostProcess)
		Expect(f.Hibernate(ctx)).To(Succeed())
		Expect(f.Migrate(ctx)).To(Succeed())
		Expect(shoot.StartResourceManager(ctx)).To(Succeed())
		Eventually(resourceNames(f)).Should(BeEmpty())
		shoot.StopResourceManager()
		Expect(f.Restore(ctx)).To(Succeed())
		Expect(daemonSet()).To(BeTrue())

		f.SetWindowsMode(shootv1alpha1.WindowsModeService)
		Expect(f.WakeUp(ctx)).To(Succeed())
		Eventually(daemonSet).Should(BeFalse())
		Expect(record()).To(ContainSubstring(`"Service"`))
	})

	It("is restored although its API server does not answer, and gets its DaemonSet once that does", func() {
		f.SetWindowsMode(shootv1alpha1.WindowsModeHostProcess)
		var closed string
		Expect(sandbox.FreeAddresses(&closed)).To(Succeed())
		access := Get[corev1.Secret](seed.Client, f.Namespace, "gardener")
		access.Data["kubeconfig"] = fmt.Appendf(nil, `{"apiVersion": "v1", "kind": "Config", "current-context": "c",
			"contexts": [{"name": "c", "context": {"cluster": "c"}}], "clusters": [{"name": "c", "cluster": {"server": "https://%s"}}]}`, closed)
		Expect(seed.Client.Update(ctx, access)).To(Succeed())

		f.MarkRestoring()
		restored := Must(f.ControlPlane().Restore(ctx))
		Expect(statusOf(restored).Warnings).To(ConsistOf(ContainSubstring("waiting for the shoot's API server to answer")))

		Expect(shoot.Attach(ctx, seed, f.Namespace)).To(Succeed())
		Eventually(daemonSet).Should(BeTrue())
	})

	It("loses the agents' token when Service mode ends before the resource manager has seen it", func() {
		reconcileShoot(f)
		shoot.StopResourceManager()
		f.SetWindowsMode(shootv1alpha1.WindowsModeService)
		reconcile(f)
		// The token requestor was quicker.
		Expect(shoot.Client.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "kube-system", Name: windowsName + "-agent"}})).To(Succeed())
		f.SetWindowsMode(shootv1alpha1.WindowsModeHostProcess)
		reconcile(f)

		Expect(shoot.StartResourceManager(ctx)).To(Succeed())
		Eventually(token).Should(BeFalse())
		Expect(daemonSet()).To(BeTrue())
	})

	It("has a true status on its Extension after each switch of the mode", func() {
		useExtension(asAddOn)
		f.AddOn = true
		start(shootv1alpha1.WindowsModeHostProcess)
		images := func() map[string]shootv1alpha1.Image { return statusOf(Must(f.Extension().Get(ctx))).Images }
		Expect(images()).To(HaveKey(windowsName))

		startExtension(sandbox.ExtensionOptions{})
		f.AddOn = false
		Eventually(images).Should(BeEmpty())
	})
})

var _ = Describe("A sleeping shoot whose settings are refused", func() {
	It("follows every Secret that a CA rotation renames", func() {
		f := newFixture("1.33.4")
		Expect(f.Hibernate(ctx)).To(Succeed())
		Eventually(replicas(f)).Should(BeZero())
		certificate := mounted(f, "server-certificate").Name
		f.SetRawSettings(settings(`"typo": true`))

		started := metav1.NewTime(time.Now())
		for i, phase := range []gardencorev1beta1.CredentialsRotationPhase{"Preparing", "Completing"} {
			f.Shoot.Status.Credentials = &gardencorev1beta1.ShootCredentials{Rotation: &gardencorev1beta1.ShootCredentialsRotation{
				CertificateAuthorities: &gardencorev1beta1.CARotation{Phase: phase, LastInitiationTime: &started},
			}}
			Expect(f.Sync(ctx)).To(Succeed())
			renamed := fmt.Sprint("generic-token-kubeconfig-", i)
			Expect(seed.Client.Patch(ctx, &extensionsv1alpha1.Cluster{ObjectMeta: metav1.ObjectMeta{Name: f.Namespace}}, client.RawPatch("application/merge-patch+json",
				fmt.Appendf(nil, `{"metadata": {"annotations": {"generic-token-kubeconfig.secret.gardener.cloud/name": %q}}}`, renamed)))).To(Succeed())
			Expect(statusOf(Must(Must(f.ControlPlane().Request(ctx, sandbox.Reconcile)).Wait(ctx))).Refusal).To(Equal("InvalidSettings"))

			Expect(seed.WaitApplied(ctx, f.Namespace, seedResource)).To(Succeed())
			for _, name := range []string{ccmName, "csi-driver-controller-disk"} {
				deployment := Get[appsv1.Deployment](seed.Client, f.Namespace, name)
				Expect(deployment.Annotations).To(And(ContainElement(renamed), Not(ContainElement("generic-token-kubeconfig"))))
			}
		}
		Expect(mounted(f, "server-certificate").Name).NotTo(Equal(certificate))
	})
})
