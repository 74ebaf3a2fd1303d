package qualification_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/kubelet"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/nodecontroller"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("A landscape in the sandbox", Ordered, func() {
	var (
		seed      *sandbox.Seed
		shoot     *sandbox.Shoot
		namespace string
		suite     string
	)
	runSuite := func(ctx context.Context, args ...string) (string, error) {
		printed, err := exec.CommandContext(ctx, suite, append(args,
			"-ginkgo.no-color", "-seed-kubeconfig="+seed.Kubeconfig, "-shoot-kubeconfig="+shoot.Kubeconfig, "-namespace="+namespace)...).CombinedOutput()
		GinkgoWriter.Println(string(printed))
		return string(printed), err
	}

	BeforeAll(func(ctx context.Context) {
		sb := New()
		suite = filepath.Join(sb.Dir, "e2e")
		printed, err := exec.CommandContext(ctx, "go", "test", "-c", "-vet=off", "-ldflags=-s -w", "-o", suite, "./e2e").CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), string(printed))

		seed = Must(sb.StartSeed(ctx, sandbox.SeedOptions{}))
		Must(seed.StartExtension(ctx, sandbox.ExtensionOptions{Env: []string{images.OverwriteEnv + "=" + os.Getenv(images.OverwriteEnv)}}))
		shoot = Must(sb.StartShoot(ctx, sandbox.ShootOptions{}))

		fixture := seed.NewFixture("e2e", shoot.Version.String())
		fixture.SetWindowsMode(shootv1alpha1.WindowsModeHostProcess)
		fixture.Shoot.Status.AdvertisedAddresses[1].URL = shoot.URL
		namespace = fixture.Namespace
		Expect(shoot.Attach(ctx, seed, namespace)).To(Succeed())
		Must(fixture.ControlPlane().Reconcile(ctx))
		Expect(seed.WaitApplied(ctx, namespace)).To(Succeed())
	})

	It("has a seed that accepts the objects of every case strictly, with no warning and no dropped field", func(ctx context.Context) {
		objects := distinct(objectsIn(toSeed, outputsFor(release.Minors()...)...)...)
		Expect(seed.EnsureNamespace(ctx, objects[0].GetNamespace())).To(Succeed())
		Expect(objections(ctx, seed.APIServer, objects)).To(BeEmpty())
	})

	It("fails each spec of the suite for real shoots while nothing runs", func(ctx context.Context) {
		joinHost(ctx, shoot.APIServer, "early", corev1.Linux)
		printed, err := runSuite(ctx, "-wait=1s")
		Expect(err).To(HaveOccurred())
		Expect(printed).To(And(ContainSubstring("0 Passed | 3 Failed"), ContainSubstring("Node early still has the taint")))
		Expect(shoot.Client.Delete(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "early"}})).To(Succeed())
	})

	It("passes that suite once the programs run", func(ctx context.Context) {
		startPods(ctx, seed, shoot, namespace)
		Expect(runSuite(ctx)).To(ContainSubstring("3 Passed | 0 Failed"))
	})

	It("fails that suite on a planted image", func(ctx context.Context) {
		pods := &corev1.PodList{}
		Expect(seed.Client.List(ctx, pods, client.InNamespace(namespace), client.MatchingLabels{"role": "cloud-controller-manager"})).To(Succeed())
		pods.Items[0].Spec.Containers[0].Image = "registry.example.com/azure-cloud-controller-manager:v1.1.1"
		Expect(seed.Client.Update(ctx, &pods.Items[0])).To(Succeed())

		printed, err := runSuite(ctx, "-wait=1s", "-ginkgo.focus=images")
		Expect(err).To(HaveOccurred())
		Expect(printed).To(ContainSubstring("runs [registry.example.com/azure-cloud-controller-manager:v1.1.1]"))
	})
})

// startPods stands in for the workload controllers and kubelets, and runs upstream's controllers in place of the
// two programs, from what the extension has deployed.
func startPods(ctx context.Context, seed *sandbox.Seed, shoot *sandbox.Shoot, namespace string) {
	GinkgoHelper()
	deployments := &appsv1.DeploymentList{}
	Expect(seed.Client.List(ctx, deployments, client.InNamespace(namespace))).To(Succeed())
	for _, deployment := range deployments.Items {
		runPod(ctx, seed.APIServer, kubelet.PodOf(&deployment, deployment.Spec.Template))
	}

	access := Getter[corev1.Secret](seed.Client, namespace, "shoot-access-cloud-controller-manager")
	Eventually(access).Should(HaveField("Data", HaveKey("token")))
	command := Get[appsv1.Deployment](seed.Client, namespace, "cloud-controller-manager").Spec.Template.Spec.Containers[0].Command
	runControllerManager(command[1:], Must(shoot.TokenUser(string(Must(access()).Data["token"]))))

	daemonSets := &appsv1.DaemonSetList{}
	Expect(shoot.Client.List(ctx, daemonSets)).To(Succeed())
	hosts := map[string]*host{
		"linux":   joinHost(ctx, shoot.APIServer, "linux", corev1.Linux),
		"windows": joinHost(ctx, shoot.APIServer, "windows", corev1.Windows),
	}
	for _, daemonSet := range daemonSets.Items {
		machine := hosts[daemonSet.Spec.Template.Spec.NodeSelector[corev1.LabelOSStable]]
		if daemonSet.Spec.Template.Spec.Containers[0].Name == "cloud-node-manager" {
			machine.runNodeController(nodecontroller.Configure(machine.startPod(ctx, &daemonSet)))
			continue
		}
		pod := kubelet.PodOf(&daemonSet, daemonSet.Spec.Template)
		pod.Spec.NodeName = machine.node.Name
		runPod(ctx, shoot.APIServer, pod)
	}
}
