package sandbox_test

import (
	"context"
	"crypto/x509/pkix"
	"path/filepath"
	"time"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/ccmctltest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

func containersOf(ctx context.Context, c client.Reader, selector client.ListOption) (containers []corev1.ContainerStatus, err error) {
	pods := &corev1.PodList{}
	err = c.List(ctx, pods, selector)
	for _, pod := range pods.Items {
		containers = append(containers, pod.Status.ContainerStatuses...)
	}
	return containers, err
}

func haveRestartedAfter(exitCode int32) OmegaMatcher {
	return And(HaveField("RestartCount", BeNumerically(">", 0)), HaveField("LastTerminationState.Terminated", HaveValue(HaveField("ExitCode", exitCode))))
}

var _ = Describe("A seed and a shoot with nodes", Ordered, func() {
	const (
		ccmImage     = "/azure-cloud-controller-manager:"
		cnmImage     = "/azure-cloud-node-manager:"
		seedResource = "extension-controlplane-seed"
	)
	var (
		sb      *sandbox.Sandbox
		seed    *sandbox.Seed
		shoot   *sandbox.Shoot
		fixture *sandbox.Fixture
	)
	health := func(name string) func() error {
		return func() error {
			return sandbox.CheckHealthy(Get[resourcesv1alpha1.ManagedResource](seed.Client, fixture.Namespace, name))
		}
	}
	// nodeManagers maps each Node to the DaemonSet whose node manager runs there.
	nodeManagers := func(ctx context.Context) map[string]string {
		pods, found := &corev1.PodList{}, map[string]string{}
		Expect(shoot.Client.List(ctx, pods)).To(Succeed())
		for _, pod := range pods.Items {
			if pod.Spec.Containers[0].Name == "cloud-node-manager" && pod.Status.Phase == corev1.PodRunning {
				found[pod.Spec.NodeName] += metav1.GetControllerOf(&pod).Name
			}
		}
		return found
	}

	BeforeAll(func(ctx context.Context) {
		sb, _ = newSandbox()
		seed = Must(sb.StartSeed(ctx, sandbox.SeedOptions{Nodes: &sandbox.NodeOptions{Linux: 1, HealthSyncPeriod: 15 * time.Second}}))
		shoot = Must(sb.StartShoot(ctx, sandbox.ShootOptions{Nodes: &sandbox.NodeOptions{Linux: 1, Windows: 1, HealthSyncPeriod: 15 * time.Second}}))
		Must(seed.StartExtension(ctx, sandbox.ExtensionOptions{}))
		fixture = seed.NewFixture("nodes", shoot.Version.String())
		fixture.SetWindowsMode(shootv1alpha1.WindowsModeHostProcess)
		Expect(shoot.Attach(ctx, seed, fixture.Namespace)).To(Succeed())
	})

	It("makes all of the extension's ManagedResources healthy", func(ctx context.Context) {
		Expect(fixture.Reconcile(ctx)).To(Succeed())
		Expect(seed.WaitHealthy(ctx, fixture.Namespace)).To(Succeed())
		Eventually(nodeManagers).WithContext(ctx).Should(Equal(map[string]string{"linux-1": "cloud-node-manager", "windows-1": "cloud-node-manager-windows"}))
	})

	It("shows a crash loop that begins later, with its moments of health, and its end", func(ctx context.Context) {
		seed.Nodes.SetImageIn(fixture.Namespace, ccmImage, sandbox.CrashLoop(3*time.Second, 3*time.Second))
		for range 2 {
			Eventually(health(seedResource)).Should(MatchError(ContainSubstring("cloud-controller-manager")))
			Eventually(health(seedResource)).Should(Succeed())
		}
		seed.Nodes.SetImage(ccmImage, sandbox.Works)
		Expect(seed.WaitHealthy(ctx, fixture.Namespace)).To(Succeed())
		Expect(containersOf(ctx, seed.Client, client.MatchingLabels{"role": "cloud-controller-manager"})).To(ConsistOf(haveRestartedAfter(2)))
	})

	It("restarts the containers of a Node that was out", func(ctx context.Context) {
		onNode := client.MatchingFields{"spec.nodeName": "windows-1"}
		Expect(shoot.Nodes.PowerOff(ctx, "windows-1")).To(Succeed())
		Eventually(Getter[appsv1.DaemonSet](shoot.Client, "kube-system", "cloud-node-manager-windows")).Should(HaveField("Status.NumberReady", BeZero()))
		Expect(shoot.Nodes.PowerOn(ctx, "windows-1")).To(Succeed())
		Eventually(containersOf).WithArguments(ctx, shoot.Client, onNode).Should(ConsistOf(haveRestartedAfter(255)))
	})

	It("shows an image that a new node cannot pull, until it can", func(ctx context.Context) {
		shoot.Nodes.SetImage(cnmImage, sandbox.FailsToPull)
		Expect(shoot.Nodes.Add(ctx, sandbox.NewNode("late", corev1.Linux))).To(Succeed())
		Eventually(health("extension-controlplane-shoot")).Should(MatchError(ContainSubstring("cloud-node-manager")))
		Expect(nodeManagers(ctx)).To(And(HaveKey("linux-1"), Not(HaveKey("late"))))

		shoot.Nodes.SetImage(cnmImage, sandbox.Works)
		Expect(seed.WaitHealthy(ctx, fixture.Namespace)).To(Succeed())
		Eventually(nodeManagers).WithContext(ctx).Should(HaveKey("late"))
		Expect(shoot.Nodes.Remove(ctx, "late")).To(Succeed())
		Eventually(nodeManagers).WithContext(ctx).ShouldNot(HaveKey("late"))
	})

	It("is healthy again after a sleep", func(ctx context.Context) {
		Expect(fixture.Hibernate(ctx)).To(Succeed())
		Expect(shoot.ResourceManager.Exited()).To(BeClosed())
		Eventually(func() ([]corev1.Pod, error) {
			pods := &corev1.PodList{}
			err := seed.Client.List(ctx, pods, client.InNamespace(fixture.Namespace))
			return pods.Items, err
		}).Should(BeEmpty())

		Expect(fixture.WakeUp(ctx)).To(Succeed())
		Expect(seed.WaitHealthy(ctx, fixture.Namespace)).To(Succeed())
		Eventually(Getter[appsv1.Deployment](seed.Client, fixture.Namespace, "cloud-controller-manager")).Should(HaveField("Status.ReadyReplicas", BeEquivalentTo(1)))
	})

	It("is healthy again after a migration, with the CA that the ShootState has carried", func(ctx context.Context) {
		inNamespace, persisted := client.InNamespace(fixture.Namespace), client.MatchingLabels{"persist": "true"}
		before, after := &corev1.SecretList{}, &corev1.SecretList{}
		Expect(seed.Client.List(ctx, before, inNamespace, persisted)).To(Succeed())
		Expect(before.Items).To(HaveLen(1))

		Expect(fixture.Migrate(ctx)).To(Succeed())
		Expect(seed.Client.DeleteAllOf(ctx, &corev1.Secret{}, inNamespace, persisted)).To(Succeed())
		Expect(fixture.Restore(ctx)).To(Succeed())

		Expect(seed.WaitHealthy(ctx, fixture.Namespace)).To(Succeed())
		Expect(seed.Client.List(ctx, after, inNamespace, persisted)).To(Succeed())
		Expect(after.Items).To(ConsistOf(HaveField("Data", before.Items[0].Data)))
	})

	It("serves a Node with that node's own credentials", func(ctx context.Context) {
		shoot.Nodes.SetImage(cnmImage, sandbox.FailsToPull) // Only the other kubelet can start the pod now.
		DeferCleanup(shoot.Nodes.SetImage, cnmImage, sandbox.Works)
		user := Must(shoot.NewUser("system:node:joined", "system:nodes"))
		Must(sb.StartKubelet(ctx, user.Kubeconfig, sandbox.NewNode("joined", corev1.Windows)))
		Eventually(nodeManagers).WithContext(ctx).Should(HaveKeyWithValue("joined", "cloud-node-manager-windows"))
	})

	It("gives a kubelet's certificate to the holder of a bootstrap token", func(ctx context.Context) {
		dir := GinkgoT().TempDir()
		Expect(ccmctltest.Run("windows", "join", "winworker-1", "--kubeconfig", shoot.Kubeconfig, "--output-dir", dir)).To(HaveField("Code", 0))
		bootstrapper := Must(kubernetes.NewForConfig(Must(clientcmd.BuildConfigFromFlags("", filepath.Join(dir, "bootstrap-kubeconfig")))))
		key := Must(keyutil.ParsePrivateKeyPEM(Must(keyutil.MakeEllipticPrivateKeyPEM())))
		request := &certificatesv1.CertificateSigningRequest{ObjectMeta: metav1.ObjectMeta{Name: "winworker-1"}, Spec: certificatesv1.CertificateSigningRequestSpec{
			SignerName: certificatesv1.KubeAPIServerClientKubeletSignerName,
			Usages:     []certificatesv1.KeyUsage{certificatesv1.UsageDigitalSignature, certificatesv1.UsageClientAuth},
			Request:    Must(cert.MakeCSR(key, &pkix.Name{CommonName: "system:node:winworker-1", Organization: []string{"system:nodes"}}, nil, nil)),
		}}

		// The API server learns of the token a moment after its creation.
		Eventually(bootstrapper.CertificatesV1().CertificateSigningRequests().Create).WithArguments(ctx, request, metav1.CreateOptions{}).ShouldNot(BeNil())
		Eventually(Getter[certificatesv1.CertificateSigningRequest](shoot.Client, "", request.Name)).Should(HaveField("Status.Certificate", Not(BeEmpty())))
	})

	It("keeps a load balancer pending with Azure's error, until the annotation is removed", func(ctx context.Context) {
		doctor := func() string { return ccmctltest.Run("doctor", "--kubeconfig", shoot.Kubeconfig).Stdout }
		service := &corev1.Service{
			ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "web", Annotations: map[string]string{sandbox.AzureErrorAnnotation: "PublicIPCountLimitReached"}},
			Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer, Ports: []corev1.ServicePort{{Port: 80}}},
		}
		Expect(shoot.Client.Create(ctx, service)).To(Succeed())
		Eventually(doctor).Should(MatchRegexp(`\[load-balancer-pending\] The Service default/web .*PublicIPCountLimitReached\n +A quota`))

		service.Annotations = nil
		Expect(shoot.Client.Update(ctx, service)).To(Succeed())
		Eventually(Getter[corev1.Service](shoot.Client, "default", "web")).Should(HaveField("Status.LoadBalancer.Ingress", HaveLen(1)))
		Expect(doctor()).To(And(ContainSubstring("linux-1"), Not(ContainSubstring("default/web"))))
	})

	token := []corev1.KeyToPath{{Key: "token", Path: "token"}}

	DescribeTable("keeps a pod pending while it mounts an object or a key that is missing", func(ctx context.Context, name string, missing client.Object, source corev1.VolumeSource) {
		Expect(shoot.Client.Create(ctx, &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "any"}}, Volumes: []corev1.Volume{{Name: "files", VolumeSource: source}}},
		})).To(Succeed())
		pod := Getter[corev1.Pod](shoot.Client, "default", name)
		Eventually(pod).Should(HaveField("Status.ContainerStatuses", ConsistOf(HaveField("State.Waiting.Reason", "ContainerCreating"))))

		missing.SetNamespace("default")
		missing.SetName(name)
		Expect(shoot.Client.Create(ctx, missing)).To(Succeed())
		Consistently(pod, 3*time.Second, 100*time.Millisecond).Should(HaveField("Status.Phase", corev1.PodPending))

		Expect(shoot.Client.Patch(ctx, missing, client.RawPatch(types.MergePatchType, []byte(`{"data": {"token": "dGV4dA=="}}`)))).To(Succeed())
		Eventually(pod).Should(HaveField("Status.Phase", corev1.PodRunning))
	},
		Entry("a Secret", "a", &corev1.Secret{}, corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "a", Items: token}}),
		Entry("a projected ConfigMap", "b", &corev1.ConfigMap{}, corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{
			{ConfigMap: &corev1.ConfigMapProjection{LocalObjectReference: corev1.LocalObjectReference{Name: "b"}, Items: token}},
		}}}),
	)
})
