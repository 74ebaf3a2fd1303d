//go:build linux

package e2e_test

import (
	"context"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/kubelet"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/nodecontroller"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// machine is a simulated VM with its Node.
type machine struct {
	nodecontroller.Machine
	shoot              *shoot
	name, podRange     string
	stopNodeController context.CancelFunc
}

// addMachine registers a Node as a kubelet with --cloud-provider=external does: tainted, and with nothing from Azure.
func (s *shoot) addMachine(ctx context.Context) *machine {
	GinkgoHelper()
	n := len(s.machines) + 1
	m := &machine{shoot: s, name: fmt.Sprint("machine-", n), podRange: fmt.Sprintf("100.96.%d.0/24", n)}
	m.Address = fmt.Sprint("10.250.0.", 10+n)
	m.ProviderID = "azure://" + s.cloud.AddMachine(m.name, m.Address)
	s.machines = append(s.machines, m)

	node := sandbox.NewNode(m.name, corev1.Linux)
	node.Spec = corev1.NodeSpec{
		PodCIDR:  m.podRange,
		PodCIDRs: []string{m.podRange},
		Taints:   []corev1.Taint{nodecontroller.Taint},
	}
	Expect(s.server.Nodes.Add(ctx, node)).To(Succeed())
	return m
}

func (m *machine) node() (*corev1.Node, error) {
	return Getter[corev1.Node](m.shoot.server.Client, "", m.name)()
}

func (m *machine) route() string { return m.podRange + " via " + m.Address }

// delete removes the VM and leaves the Node. kube-controller-manager would soon find that the kubelet is silent.
func (m *machine) delete(ctx context.Context) {
	GinkgoHelper()
	m.stopNodeController()
	m.shoot.cloud.DeleteMachine(m.name)
	Expect(m.shoot.server.Client.Status().Patch(ctx, Must(m.node()), client.RawPatch(types.StrategicMergePatchType,
		[]byte(`{"status": {"conditions": [{"type": "Ready", "status": "Unknown"}]}}`)))).To(Succeed())
}

func (m *machine) nodeManagerPod(ctx context.Context) *corev1.Pod {
	GinkgoHelper()
	pods := &corev1.PodList{}
	Eventually(func() ([]corev1.Pod, error) {
		err := m.shoot.server.Client.List(ctx, pods, client.InNamespace(metav1.NamespaceSystem),
			client.MatchingLabels{"k8s-app": "cloud-node-manager"}, client.MatchingFields{"spec.nodeName": m.name})
		return pods.Items, err
	}).Should(HaveLen(1))
	return &pods.Items[0]
}

// runNodeController runs upstream's controller with the pod's flags and token.
func (m *machine) runNodeController(ctx context.Context, pod *corev1.Pod) {
	GinkgoHelper()
	var mount corev1.VolumeMount
	Expect(pod.Spec.Containers[0].VolumeMounts).To(ContainElement(HaveField("MountPath", "/var/run/secrets/kubernetes.io/serviceaccount"), &mount))
	token := kubelet.FilesOf(ctx, m.shoot.server.User, pod, kubelet.VolumeOf(pod, mount))[corev1.ServiceAccountTokenKey]
	args := append(kubelet.CommandLine(pod)[1:], "--kubeconfig="+Must(m.shoot.server.TokenUser(string(token))).Kubeconfig)

	ctx, m.stopNodeController = context.WithCancel(context.WithoutCancel(ctx))
	nodecontroller.Start(ctx, nodecontroller.Configure(args), m.Machine)
}
