package windows_test

import (
	"context"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	"github.com/gardener/gardener/pkg/component/nodemanagement/nodeproblemdetector"
	"github.com/gardener/gardener/pkg/utils/kubernetes/health"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const (
	policyName = "gardener-daemonsets-linux-only"
	detector   = "node-problem-detector"
	betaAPI    = "admissionregistration.k8s.io/v1beta1"
)

var linuxOnly = map[string]string{"kubernetes.io/os": "linux"}

// landscape is a shoot on a seed where the extension runs as an add-on.
type landscape struct {
	*sandbox.Shoot
	seed    *sandbox.Seed
	fixture *sandbox.Fixture
}

var sharedSeed *sandbox.Seed

// addOnSeed returns the suite's seed, which it starts at the first call.
func addOnSeed(ctx context.Context) *sandbox.Seed {
	GinkgoHelper()
	if sharedSeed == nil {
		sharedSeed = Must(sb.StartSeed(ctx, sandbox.SeedOptions{WithoutResourceManager: true}))
		Must(sharedSeed.StartExtension(ctx, sandbox.ExtensionOptions{Args: []string{"--disable-controllers=controlplane"}}))
	}
	return sharedSeed
}

func startLandscape(ctx context.Context, name, minor string, nodes *sandbox.NodeOptions) *landscape {
	GinkgoHelper()
	seed := addOnSeed(ctx)
	l := &landscape{seed: seed, fixture: seed.NewFixture(name, minor+".0")}
	l.fixture.AddOn = true
	options := sandbox.ShootOptions{Name: name, Version: minor, Exact: minor == "1.34", Nodes: nodes, ConfigureResourceManager: func(config *sandbox.ResourceManagerConfig) {
		// Gardener sets these in every shoot.
		config.Controllers.ManagedResource.AlwaysUpdate = new(true)
		config.Controllers.ManagedResource.SyncPeriod = &metav1.Duration{Duration: time.Hour}
	}}
	if minor < "1.36" {
		options.Flags = []string{"--feature-gates=MutatingAdmissionPolicy=true", "--runtime-config=" + betaAPI + "=true"}
		if !options.Exact {
			// A newer server's admission plugin reads v1 even while it emulates, and would never get ready without it.
			options.Flags = append(options.Flags, "--emulation-forward-compatible=true")
		}
		l.fixture.Shoot.Spec.Kubernetes.KubeAPIServer = &gardencorev1beta1.KubeAPIServerConfig{
			KubernetesConfig: gardencorev1beta1.KubernetesConfig{FeatureGates: map[string]bool{"MutatingAdmissionPolicy": true}},
			RuntimeConfig:    map[string]bool{betaAPI: true},
		}
	}
	l.Shoot = Must(sb.StartShoot(ctx, options))
	DeferCleanup(l.Stop)
	DeferCleanup(l.StopResourceManager)
	Expect(l.Attach(ctx, seed, l.fixture.Namespace)).To(Succeed())
	return l
}

func (l *landscape) turnOn(ctx context.Context, mode shootv1alpha1.WindowsMode) {
	GinkgoHelper()
	l.fixture.SetWindowsMode(mode)
	Expect(l.fixture.Reconcile(ctx)).To(Succeed())
	Expect(l.seed.WaitApplied(ctx, l.fixture.Namespace, render.ShootWindows)).To(Succeed())
	Eventually(l.selectorOf).WithArguments(ctx, gardeners("")).Should(Equal(linuxOnly))
}

// gardeners returns a DaemonSet of Gardener's, with these fields in its pod.
func gardeners(pod string) *appsv1.DaemonSet {
	labels := map[string]string{resourcesv1alpha1.ManagedBy: "gardener"}
	daemonSet := &appsv1.DaemonSet{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: "probe", Labels: labels}}
	daemonSet.Spec.Selector, daemonSet.Spec.Template.Labels = &metav1.LabelSelector{MatchLabels: labels}, labels
	Expect(yaml.UnmarshalStrict([]byte("{containers: [{name: main, image: any}], "+pod+"}"), &daemonSet.Spec.Template.Spec)).To(Succeed())
	return daemonSet
}

// selectorOf returns the nodeSelector that the API server would store.
func (l *landscape) selectorOf(ctx context.Context, daemonSet *appsv1.DaemonSet) (map[string]string, error) {
	daemonSet = daemonSet.DeepCopy()
	err := l.Client.Create(ctx, daemonSet, client.DryRunAll)
	return daemonSet.Spec.Template.Spec.NodeSelector, err
}

// deployDetector deploys one of the DaemonSets that cause the trouble, with gardenlet's own code.
func (l *landscape) deployDetector(ctx context.Context) {
	GinkgoHelper()
	Expect(l.Client.Create(ctx, &schedulingv1.PriorityClass{ObjectMeta: metav1.ObjectMeta{Name: v1beta1constants.PriorityClassNameShootSystem900}})).To(Succeed())
	Expect(nodeproblemdetector.New(l.seed.Client, l.fixture.Namespace, nodeproblemdetector.Values{Image: detector}).Deploy(ctx)).To(Succeed())
	Eventually(l.health).Should(Succeed())
}

// joinWindows adds a node that is tainted as `ccmctl windows join` asks, and that cannot start a Linux image.
func (l *landscape) joinWindows(ctx context.Context) {
	GinkgoHelper()
	node := sandbox.NewNode("win-1", corev1.Windows)
	node.Spec.Taints = []corev1.Taint{{Key: "os", Value: "windows", Effect: corev1.TaintEffectNoSchedule}}
	Must(sb.StartKubelet(ctx, l.Kubeconfig, node)).SetImage(detector, sandbox.FailsToPull)
}

// health is the check that gardenlet makes for SystemComponentsHealthy.
func (l *landscape) health() error {
	return health.CheckManagedResource(Get[resourcesv1alpha1.ManagedResource](l.seed.Client, l.fixture.Namespace, nodeproblemdetector.ManagedResourceName))
}

func (l *landscape) detector() *appsv1.DaemonSet {
	return Get[appsv1.DaemonSet](l.Client, metav1.NamespaceSystem, detector)
}

// resync has the resource manager do what it does every hour. The mark that it wipes shows that it has written.
func (l *landscape) resync(ctx context.Context) {
	GinkgoHelper()
	annotate := func(c client.Client, object client.Object, annotation string) {
		Expect(c.Patch(ctx, object, client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"annotations": {`+annotation+`}}}`)))).To(Succeed())
	}
	annotate(l.Client, l.detector(), `"resources.gardener.cloud/description": "mark"`)
	annotate(l.seed.Client, Get[resourcesv1alpha1.ManagedResource](l.seed.Client, l.fixture.Namespace, nodeproblemdetector.ManagedResourceName),
		`"gardener.cloud/operation": "reconcile"`)
	Eventually(l.detector).ShouldNot(HaveField("Annotations", ContainElement("mark")))
	// Its first try may have met a conflict, which stays in the status until after the write.
	Expect(l.seed.WaitApplied(ctx, l.fixture.Namespace, nodeproblemdetector.ManagedResourceName)).To(Succeed())
}
