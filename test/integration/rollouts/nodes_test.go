package rollouts_test

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("A node manager's image in two shoots with nodes", Ordered, func() {
	const linux, windows = "cloud-node-manager", "cloud-node-manager-windows"
	var (
		o        operator
		fixtures []*sandbox.Fixture
		shoots   []*sandbox.Shoot
	)
	policy := fmt.Sprintf("{canaries: 1, deadline: %s}", deadline)
	imageIn := func(shoot *sandbox.Shoot, name string) string {
		return Get[appsv1.DaemonSet](shoot.Client, "kube-system", name).Spec.Template.Spec.Containers[0].Image
	}
	setAddresses := func(shoot *sandbox.Shoot, addresses []corev1.LoadBalancerIngress) {
		GinkgoHelper()
		for _, name := range []string{"allow-tcp-egress", "allow-udp-egress"} {
			service := Get[corev1.Service](shoot.Client, "kube-system", name)
			patch := client.MergeFrom(service.DeepCopy())
			service.Status.LoadBalancer.Ingress = addresses
			Expect(shoot.Client.Status().Patch(ctx, service, patch)).To(Succeed())
		}
	}
	window := func() {
		GinkgoHelper()
		for _, f := range fixtures {
			Expect(seed.WaitHealthy(ctx, f.Namespace)).To(Succeed())
			Expect(f.Reconcile(ctx)).To(Succeed())
		}
	}

	BeforeAll(func() {
		o.restart()
		DeferCleanup(func() { o.extension.Kill() })
		// The first has no Windows node.
		for i := range 2 {
			f := seed.NewFixture(fmt.Sprint("nodes", i), "1.30.3")
			f.SetWindowsMode(shootv1alpha1.WindowsModeHostProcess)
			nodes := &sandbox.NodeOptions{Linux: 2, Windows: i, WithoutLoadBalancers: true, HealthSyncPeriod: healthSyncPeriod}
			shoot := Must(sb.StartShoot(ctx, sandbox.ShootOptions{Name: f.Shoot.Name, Nodes: nodes}))
			Expect(shoot.Attach(ctx, seed, f.Namespace)).To(Succeed())
			Expect(f.Reconcile(ctx)).To(Succeed())
			Expect(seed.WaitApplied(ctx, f.Namespace)).To(Succeed())
			setAddresses(shoot, []corev1.LoadBalancerIngress{{IP: "192.0.2.1"}})
			fixtures, shoots = append(fixtures, f), append(shoots, shoot)
		}
		window()
	})

	It("is rolled back and halted if it cannot be pulled", func() {
		before := imageIn(shoots[0], linux)
		image := o.offer(linux, "v1.30.90", policy)
		shoots[0].Nodes.SetImage(image, sandbox.FailsToPull)
		window()

		await(image).Should(HaveField("State", "Halted"))
		Expect([]string{imageIn(shoots[0], linux), imageIn(shoots[1], linux)}).To(HaveEach(before))
		Expect(Get[appsv1.DaemonSet](shoots[1].Client, "kube-system", linux).Generation).To(BeEquivalentTo(1))
	})

	It("is not rolled back for nodes that join and go, or for an egress Service that waits for its address", func() {
		image := o.offer(linux, "v1.30.91", policy)
		window()
		soaking := HaveField("Canaries", ConsistOf(HaveField("State", "Soaking")))
		await(image).Should(soaking)

		Expect(shoots[0].Nodes.Add(ctx, sandbox.NewNode("linux-3", corev1.Linux))).To(Succeed())
		Expect(shoots[0].Nodes.Remove(ctx, "linux-1")).To(Succeed())
		await(image).Should(soaking)

		setAddresses(shoots[0], nil)
		Eventually(ccmctl).WithArguments("status", "--namespace", fixtures[0].Namespace).WithPolling(time.Second).
			Should(ContainSubstring(`Service "kube-system/allow-tcp-egress" is unhealthy`))
		// The Service hides the DaemonSet, so the canary stays as it was last seen, which may be in the middle of a node's change.
		Consistently(rolloutOf).WithArguments(image).WithTimeout(deadline + 3*time.Second).WithPolling(time.Second).
			Should(HaveField("Canaries", ConsistOf(HaveField("State", BeElementOf("Soaking", "Troubled")))))
		Expect(eventsAbout(image)).To(ConsistOf("ImageOnTrial"))
	})

	It("is tried, by an add-on, only where a Windows node runs it", func() {
		o.options.Args = []string{"--disable-controllers=controlplane"}
		o.options.ConfigFile, o.options.Env = "", nil
		o.restart()
		for _, f := range fixtures {
			f.AddOn = true
			Expect(f.Reconcile(ctx)).To(Succeed())
		}
		before := imageIn(shoots[1], windows)
		image := o.offer(windows, "v1.30.92", policy)
		shoots[1].Nodes.SetImage(image, sandbox.CrashLoops)
		atOnce(fixtures, (*sandbox.Fixture).Reconcile)

		await(image).Should(HaveField("State", "Halted"))
		Expect(imageIn(shoots[1], windows)).To(Equal(before))
		Expect(Get[appsv1.DaemonSet](shoots[0].Client, "kube-system", windows).Generation).To(BeEquivalentTo(1))
	})
})
