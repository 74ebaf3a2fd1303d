package windows_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/ccmctltest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// powerOff makes a Node's kubelet fall silent.
func (l *landscape) powerOff(ctx context.Context, name string) {
	GinkgoHelper()
	Expect(l.Client.Status().Patch(ctx, Get[corev1.Node](l.Client, "", name), client.RawPatch(types.StrategicMergePatchType,
		[]byte(`{"status": {"conditions": [{"type": "Ready", "status": "Unknown"}]}}`)))).To(Succeed())
}

func (l *landscape) windowsCommand(args ...string) ccmctltest.Outcome {
	return ccmctltest.Run(append([]string{"windows", "--kubeconfig", l.Kubeconfig}, args...)...)
}

var _ = Describe("A host that is powered off", func() {
	It("holds a change of mode up only briefly, and nothing joins meanwhile", func(ctx context.Context) {
		l := startLandscape(ctx, "off", "1.36", &sandbox.NodeOptions{Windows: 1})
		daemonSet := Getter[appsv1.DaemonSet](l.Client, metav1.NamespaceSystem, cnm.HostProcessName)
		join := func() ccmctltest.Outcome { return l.windowsCommand("join", "win-2", "--dry-run") }
		l.turnOn(ctx, shootv1alpha1.WindowsModeHostProcess)
		Eventually(daemonSet).Should(HaveField("Status.NumberReady", BeEquivalentTo(1)))
		l.powerOff(ctx, "windows-1")

		l.fixture.SetWindowsMode(shootv1alpha1.WindowsModeService)
		l.fixture.Settings.CloudNodeManager.Windows.Nodes = []string{"windows-1"}
		Expect(l.fixture.Reconcile(ctx)).To(Succeed())
		Eventually(daemonSet).Should(HaveField("DeletionTimestamp", Not(BeNil())))
		Expect(join()).To(And(HaveField("Code", 1), HaveField("Stderr", ContainSubstring("mode is being changed"))))

		Eventually(join, 4*time.Minute, time.Second).Should(HaveField("Stderr", ContainSubstring("nodes does not list win-2")))
		var pods corev1.PodList
		Expect(l.Client.List(ctx, &pods)).To(Succeed())
		Expect(pods.Items).To(ConsistOf(HaveField("DeletionTimestamp", Not(BeNil()))), "the host has not ended its pod")
	})
})
