package rollouts_test

import (
	"io"
	"os"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/host"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/windowsnode"
)

func nodeManagers(p *plot) {
	const name = images.CloudNodeManager
	good, unpullable, idle := p.image(name, 90), p.image(name, 91), p.image(name, 92)
	p.configure()
	f := p.newShoot()
	shoot := Must(sb.StartShoot(ctx, sandbox.ShootOptions{Name: f.Shoot.Name, Nodes: &sandbox.NodeOptions{Linux: 2}}))
	Expect(shoot.Attach(ctx, p.seed, f.Namespace)).To(Succeed())
	p.reconcile()
	daemonSet := Getter[appsv1.DaemonSet](shoot.Client, metav1.NamespaceSystem, name)
	hold := func(image string) OmegaMatcher {
		return HaveField("Spec.Template.Spec.Containers", ConsistOf(HaveField("Image", image)))
	}
	await(daemonSet).Should(HaveField("Status.NumberReady", BeEquivalentTo(2)))

	// A Node is out for longer than the deadline, and comes back while the other is replaced.
	Expect(shoot.Nodes.PowerOff(ctx, "linux-1")).To(Succeed())
	p.configure(p.offer(name, good))
	p.reconcile()
	staysOnIt := And(HaveField("Image", good), HaveField("Rollback", BeNil()), Not(haveHealth(shootv1alpha1.HealthFailing)))
	Consistently(imageOf).WithArguments(f, name).WithTimeout(deadline + 2*time.Second).WithPolling(time.Second).Should(staysOnIt)
	Expect(shoot.Nodes.PowerOn(ctx, "linux-1")).To(Succeed())
	Expect(shoot.Nodes.Add(ctx, sandbox.NewNode("linux-3", corev1.Linux))).To(Succeed())
	Expect(shoot.Nodes.Remove(ctx, "linux-2")).To(Succeed())
	await(imageOf, f, name).Should(And(staysOnIt, haveHealth(shootv1alpha1.HealthSteady), HaveField("StillRunning", BeEmpty()), HaveField("Watch.Failed.Duration", BeZero())))

	shoot.Nodes.SetImage(unpullable, sandbox.FailsToPull)
	p.configure(p.offer(name, unpullable))
	p.reconcile()
	await(imageOf, f, name).Should(haveLeft(unpullable, "cannot be pulled"))
	// The soak is so short that the image in between may or may not be proven by now. pkg/desired tests the choice in both cases.
	lastGood := imageOf(f, name).Image
	Expect(lastGood).To(BeElementOf(good, p.builtIn(name).Image))
	await(daemonSet).Should(hold(lastGood))

	// The stand-in kubelet runs no program, so nothing initializes a new Node.
	p.configure(p.offer(name, idle))
	p.reconcile()
	await(daemonSet).Should(hold(idle))
	time.Sleep(time.Second) // a Node's age has whole seconds
	joining := sandbox.NewNode("linux-4", corev1.Linux)
	joining.Spec.Taints = []corev1.Taint{{Key: agentapi.UninitializedTaint, Effect: corev1.TaintEffectNoSchedule}}
	Expect(shoot.Nodes.Add(ctx, joining)).To(Succeed())
	await(imageOf, f, name).Should(haveLeft(idle, agentapi.UninitializedTaint))
}

func windowsService(p *plot) {
	const name, node = images.CloudNodeManagerWindows, "windows-1"
	good, bad := p.builtIn(name).Image, windowsnode.Upstream+"/cloud-node-manager:v1.34.90"
	registry := windowsnode.StartRegistry()
	defer registry.Close()
	Expect(registry.Push(good, []byte("good"))).To(Succeed())
	Expect(registry.Push(bad, []byte(windowsnode.Crashing))).To(Succeed())

	p.configure()
	f := p.newShoot()
	f.AddOn = true
	f.SetWindowsMode(shootv1alpha1.WindowsModeService)
	shoot := Must(sb.StartShoot(ctx, sandbox.ShootOptions{Name: f.Shoot.Name}))
	Expect(shoot.Attach(ctx, p.seed, f.Namespace)).To(Succeed())
	p.reconcile()
	Expect(p.seed.WaitApplied(ctx, f.Namespace)).To(Succeed())

	kubelet := Must(windowsnode.Join(ctx, shoot.APIServer, node, corev1.Windows))
	ready := client.RawPatch(types.MergePatchType, []byte(`{"status": {"conditions": [{"type": "Ready", "status": "True"}]}}`))
	Expect(kubelet.Client.Status().Patch(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: node}}, ready)).To(Succeed())
	windows := Must(windowsnode.NewHost(Must(os.MkdirTemp(sb.Dir, node))))
	runAgent := func(args ...string) int {
		return agent.Main(ctx, func() (host.Host, error) { return windows, nil }, args, io.Discard, io.Discard)
	}
	Expect(runAgent("install", "--kubeconfig="+kubelet.Kubeconfig, registry.MirrorFlag(), "--probation=1us")).To(BeZero())
	Expect(windows.Stop("cloud-node-agent")).To(Succeed())
	report := func() (agentapi.Report, error) {
		runAgent("run", "--once")
		return agentapi.ParseReport(Get[corev1.Node](shoot.Client, "", node).Annotations[agentapi.ReportAnnotation])
	}
	await(report).Should(HaveField("Image", good))
	Expect(windowsnode.Initialize(ctx, shoot.Kubeconfig, node)).To(Succeed())

	p.configure(p.offer(name, bad))
	p.reconcile()
	await(report).Should(And(HaveField("Image", good), HaveField("FailedImage", bad)))
	await(imageOf, f, name).Should(And(HaveField("Image", good), haveLeft(bad, "did not stay up")))
	await(report).Should(And(HaveField("Image", good), HaveField("FailedImage", ""), HaveField("Problem", "")))
}
