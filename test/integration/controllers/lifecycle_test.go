package controllers_test

import (
	"crypto/x509"
	"encoding/pem"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	vpav1 "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/apis/autoscaling.k8s.io/v1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imagestest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("A shoot's life", Ordered, func() {
	var f *sandbox.Fixture

	daemonSet := func(name string) *appsv1.DaemonSet {
		GinkgoHelper()
		return Get[appsv1.DaemonSet](shoot.Client, "kube-system", name)
	}

	BeforeAll(func() {
		f = newFixture("1.33.4")
		f.SetWindowsMode(shootv1alpha1.WindowsModeHostProcess)
		f.Config.CloudControllerManager.FeatureGates = map[string]bool{"AllBeta": false, "AllAlpha": true}
		Expect(shoot.Attach(ctx, seed, f.Namespace)).To(Succeed())
	})

	It("starts with a first reconcile that succeeds, and says which images it chose and why", func() {
		status := reconcileShoot(f)

		Expect(status.Kubernetes).To(Equal("1.33.4"))
		Expect(status.WindowsMode).To(BeEquivalentTo("HostProcess"))
		Expect(status.Warnings).To(BeEmpty())
		Expect(status.Images[ccmName].Image).To(Equal(newRegistry + "azure-cloud-controller-manager:" + imagestest.CCM("1.33")))
		Expect(status.Images[ccmName].Reason).To(ContainSubstring("1.33"))
		Expect(Must(f.Extension().Reconcile(ctx)).Status.LastError).To(BeNil())
	})

	It("has the cloud-controller-manager in the seed, with all around it", func() {
		program := container(ccm(f).Spec.Template)
		Expect(program.Image).To(Equal(newRegistry + "azure-cloud-controller-manager:" + imagestest.CCM("1.33")))
		Expect(program.Command).To(ContainElements("--cluster-name="+f.Namespace, "--feature-gates=AllAlpha=true,AllBeta=false"))

		Expect(Get[corev1.Service](seed.Client, f.Namespace, ccmName).Spec.Ports[0].Port).To(BeEquivalentTo(10258))
		Expect(Get[policyv1.PodDisruptionBudget](seed.Client, f.Namespace, ccmName).Spec.Selector).To(Equal(ccm(f).Spec.Selector))
		Expect(Get[vpav1.VerticalPodAutoscaler](seed.Client, f.Namespace, ccmName+"-vpa").Spec.TargetRef.Name).To(Equal(ccmName))
		Expect(Get[monitoringv1.ServiceMonitor](seed.Client, f.Namespace, "shoot-"+ccmName).Labels).To(HaveKeyWithValue("prometheus", "shoot"))
		Expect(Get[monitoringv1.PrometheusRule](seed.Client, f.Namespace, "shoot-"+ccmName).Spec.Groups[0].Rules[0].Alert).To(Equal("CloudControllerManagerDown"))

		block, _ := pem.Decode(mounted(f, "server-certificate").Data["tls.crt"])
		Expect(Must(x509.ParseCertificate(block.Bytes)).DNSNames).To(ContainElement(ccmName + "." + f.Namespace + ".svc"))
	})

	It("gives the cloud-controller-manager a token that can watch, but is no administrator's", func() {
		access := Getter[corev1.Secret](seed.Client, f.Namespace, "shoot-access-"+ccmName)
		Eventually(access).Should(HaveField("Data", HaveKey("token")))
		user := Must(shoot.TokenUser(string(Must(access()).Data["token"])))

		Eventually(user.Client.List).WithArguments(ctx, &corev1.NodeList{}).Should(Succeed())
		Expect(user.Client.List(ctx, &corev1.SecretList{})).To(MatchError(apierrors.IsForbidden, "forbidden"))
	})

	It("has both node managers in the shoot", func() {
		linux, windows := daemonSet(linuxName).Spec.Template, daemonSet(windowsName).Spec.Template

		Expect(container(linux).Image).To(Equal(newRegistry + "azure-cloud-node-manager:" + imagestest.CNM("1.33")))
		Expect(linux.Spec.Tolerations).To(ConsistOf(corev1.Toleration{Operator: "Exists"}))
		Expect(container(windows).Image).To(Equal(newRegistry + "azure-cloud-node-manager:" + imagestest.Windows("1.33")))
		Expect(windows.Spec.SecurityContext.WindowsOptions.HostProcess).To(HaveValue(BeTrue()))
	})

	It("writes only to the ControlPlane, three times, when nothing changed", func() {
		proxy.Reset()
		reconcile(f)
		Expect(written(f)).To(HaveExactElements("controlplanes", "controlplanes", "controlplanes"))
	})

	It("follows a Kubernetes upgrade", func() {
		f.Shoot.Spec.Kubernetes.Version = "1.34.3"
		Expect(reconcileShoot(f).Kubernetes).To(Equal("1.34.3"))

		Expect(container(ccm(f).Spec.Template).Image).To(HaveSuffix(":" + imagestest.CCM("1.34")))
		Expect(container(daemonSet(linuxName).Spec.Template).Image).To(HaveSuffix(":" + imagestest.CNM("1.34")))
		Expect(container(daemonSet(windowsName).Spec.Template).Image).To(HaveSuffix(":" + imagestest.Windows("1.34")))
	})

	It("rolls the cloud-controller-manager once for new credentials, in that reconcile, and passes them unchanged", func() {
		generation := ccm(f).Generation
		f.Credentials.Data["clientSecret"] = []byte(`a"b\c\n {{ .d }}: #e` + "\n")

		reconcile(f)
		Expect(mountedCloudConfig(f).ClientSecret).To(Equal(`a"b\c\n {{ .d }}: #e`))
		reconcile(f)
		Expect(ccm(f).Generation).To(Equal(generation + 1))
	})

	It("rolls nothing for a renewed workload identity token", func() {
		f.UseWorkloadIdentity("first")
		reconcile(f)
		Expect(mountedCloudConfig(f)).To(Equal(cloudConfig{TokenFile: "/var/run/secrets/gardener.cloud/workload-identity/token"}))

		proxy.Reset()
		f.UseWorkloadIdentity("second")
		reconcile(f)
		Expect(written(f)).To(HaveEach("controlplanes"))
	})

	It("hibernates only after the API server has stopped", func() {
		f.SetHibernation(true)
		reconcile(f)
		Expect(replicas(f)()).To(BeEquivalentTo(1))

		shoot.StopResourceManager()
		fallAsleep(f)
		Eventually(replicas(f)).Should(BeZero())
	})

	It("wakes up", func() {
		wakeUp(f)
		Expect(shoot.StartResourceManager(ctx)).To(Succeed())
		reconcileShoot(f)
		Expect(replicas(f)()).To(BeEquivalentTo(1))
		f.Shoot.Status.IsHibernated = false
	})

	It("migrates and is restored, with the shoot's objects and the CA in place", func() {
		linux, windows, certificate := daemonSet(linuxName).UID, daemonSet(windowsName).UID, mounted(f, "server-certificate").UID

		f.MarkMigrating()
		Must(f.ControlPlane().Migrate(ctx))
		Eventually(resourceNames(f)).Should(BeEmpty())
		Expect(Exists[appsv1.Deployment](seed.Client, f.Namespace, ccmName)()).To(BeFalse())
		Expect(f.ControlPlane().Delete(ctx)).To(Succeed())

		f.MarkRestoring()
		Expect(statusOf(Must(f.ControlPlane().Restore(ctx))).Warnings).To(BeEmpty())
		Expect(seed.WaitApplied(ctx, f.Namespace)).To(Succeed())
		Expect(replicas(f)()).To(BeEquivalentTo(1))
		Expect(daemonSet(linuxName).UID).To(Equal(linux))
		Expect(daemonSet(windowsName).UID).To(Equal(windows))
		Expect(mounted(f, "server-certificate").UID).To(Equal(certificate))
	})

	It("keeps the cloud-controller-manager, with fresh credentials, until the load balancers are gone", func() {
		Change(shoot.Client, "kube-system", "allow-tcp-egress", func(egress *corev1.Service) {
			egress.Finalizers = []string{"service.kubernetes.io/load-balancer-cleanup"}
		})
		before := mounted(f, "cloud-provider-config").Name

		f.MarkDeleted()
		f.Credentials.Data["clientID"] = []byte("another-client")
		Expect(f.Sync(ctx)).To(Succeed())
		Must(f.ControlPlane().Request(ctx, sandbox.Delete))

		Eventually(Getter[corev1.Service](shoot.Client, "kube-system", "allow-tcp-egress")).Should(HaveField("DeletionTimestamp", Not(BeNil())))
		Expect(seed.WaitApplied(ctx, f.Namespace, configResource, seedResource)).To(Succeed())
		Expect(mounted(f, "cloud-provider-config").Name).NotTo(Equal(before))
		Expect(replicas(f)()).To(BeEquivalentTo(1))
		Expect(Exists[rbacv1.RoleBinding](shoot.Client, "kube-system", "system:azure-cloud-provider")()).To(BeTrue())
	})

	It("is deleted without a trace, although the credentials are gone by then", func() {
		f.Credentials = nil
		Expect(f.Sync(ctx)).To(Succeed())
		Change(shoot.Client, "kube-system", "allow-tcp-egress", func(egress *corev1.Service) {
			egress.Finalizers = nil
		})

		Expect(f.ControlPlane().Delete(ctx)).To(Succeed())
		Eventually(resourceNames(f)).Should(BeEmpty())
		Eventually(secretNames(f)).Should(HaveEach(BeElementOf("gardener", "generic-token-kubeconfig")))
		Expect(Exists[appsv1.DaemonSet](shoot.Client, "kube-system", linuxName)()).To(BeFalse())
		Expect(Exists[appsv1.DaemonSet](shoot.Client, "kube-system", windowsName)()).To(BeFalse())
	})
})

var _ = Describe("Force deletion", func() {
	It("waits neither for a resource manager that is down nor for credentials", func() {
		f := newFixture("1.24.3")
		reconcile(f)
		holdResource(f, shootResource)

		f.MarkForceDeleted()
		f.Credentials = nil
		Expect(f.ControlPlane().Delete(ctx)).To(Succeed())

		Eventually(resourceNames(f)).Should(ConsistOf(shootResource))
		Eventually(secretNames(f)).Should(ConsistOf("generic-token-kubeconfig"))
	})
})

// holdResource gives a ManagedResource the finalizer of a resource manager that has since stopped.
func holdResource(f *sandbox.Fixture, name string) {
	GinkgoHelper()
	Change(seed.Client, f.Namespace, name, func(resource *resourcesv1alpha1.ManagedResource) {
		resource.Finalizers = []string{"resources.gardener.cloud/gardener-resource-manager"}
	})
}
