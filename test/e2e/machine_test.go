//go:build linux

package e2e_test

import (
	"context"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	cloudprovider "k8s.io/cloud-provider"
	cloudproviderapi "k8s.io/cloud-provider/api"
	"sigs.k8s.io/cloud-provider-azure/cmd/cloud-node-manager/app/options"
	"sigs.k8s.io/cloud-provider-azure/pkg/nodemanager"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// machine is a simulated VM with its Node. It also stands in for the instance metadata, as a nodemanager.NodeProvider.
type machine struct {
	shoot                   *shoot
	name, address, podRange string
	providerID              string
	stopNodeController      context.CancelFunc
}

// addMachine registers a Node as a kubelet with --cloud-provider=external does: tainted, and with nothing from Azure.
func (s *shoot) addMachine(ctx context.Context) *machine {
	GinkgoHelper()
	n := len(s.machines) + 1
	m := &machine{shoot: s, name: fmt.Sprint("machine-", n), address: fmt.Sprint("10.250.0.", 10+n), podRange: fmt.Sprintf("100.96.%d.0/24", n)}
	m.providerID = "azure://" + s.cloud.AddMachine(m.name, m.address)
	s.machines = append(s.machines, m)

	node := sandbox.NewNode(m.name, corev1.Linux)
	node.Spec = corev1.NodeSpec{
		PodCIDR:  m.podRange,
		PodCIDRs: []string{m.podRange},
		Taints:   []corev1.Taint{{Key: cloudproviderapi.TaintExternalCloudProvider, Value: "true", Effect: corev1.TaintEffectNoSchedule}},
	}
	Expect(s.server.Nodes.Add(ctx, node)).To(Succeed())
	return m
}

func (m *machine) node() (*corev1.Node, error) {
	return Getter[corev1.Node](m.shoot.server.Client, "", m.name)()
}

func (m *machine) route() string { return m.podRange + " via " + m.address }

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

// runNodeController runs upstream's controller with the pod's flags and token. Upstream's program must never run
// here: it calls the address of the instance metadata.
func (m *machine) runNodeController(ctx context.Context, pod *corev1.Pod) {
	GinkgoHelper()
	container := pod.Spec.Containers[0]
	var mount corev1.VolumeMount
	Expect(container.VolumeMounts).To(ContainElement(HaveField("MountPath", "/var/run/secrets/kubernetes.io/serviceaccount"), &mount))
	token := filesOf(ctx, m.shoot.server.APIServer, pod, volumeOf(pod, mount))[corev1.ServiceAccountTokenKey]

	args := []string{"--kubeconfig=" + Must(m.shoot.server.TokenUser(string(token))).Kubeconfig}
	for _, arg := range container.Command[1:] {
		for _, variable := range container.Env {
			arg = strings.ReplaceAll(arg, "$("+variable.Name+")", valueOf(pod, variable))
		}
		args = append(args, arg)
	}
	settings, flags := Must(options.NewCloudNodeManagerOptions()), pflag.NewFlagSet(container.Name, pflag.ContinueOnError)
	for _, section := range settings.Flags().FlagSets {
		flags.AddFlagSet(section)
	}
	Expect(flags.Parse(args)).To(Succeed())
	config := Must(settings.Config())

	ctx, m.stopNodeController = context.WithCancel(context.WithoutCancel(ctx))
	go nodemanager.NewCloudNodeController(config.NodeName, config.SharedInformers.Core().V1().Nodes(), config.Client, m,
		config.NodeStatusUpdateFrequency.Duration, config.WaitForRoutes, config.EnableDeprecatedBetaTopologyLabels).Run(ctx)
	config.SharedInformers.Start(ctx.Done())
}

func (m *machine) InstanceID(context.Context, types.NodeName) (string, error) {
	return m.providerID, nil
}

func (m *machine) NodeAddresses(context.Context, types.NodeName) ([]corev1.NodeAddress, error) {
	return []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: m.address}, {Type: corev1.NodeHostName, Address: m.name}}, nil
}

func (m *machine) InstanceType(context.Context, types.NodeName) (string, error) {
	return m.shoot.Shoot.Spec.Provider.Workers[0].Machine.Type, nil
}

func (m *machine) GetZone(context.Context, types.NodeName) (cloudprovider.Zone, error) {
	region := m.shoot.Shoot.Spec.Region
	return cloudprovider.Zone{Region: region, FailureDomain: region + "-1"}, nil
}

func (*machine) GetPlatformSubFaultDomain(context.Context) (string, error) { return "", nil }

func (*machine) GetInterconnectGroupID(context.Context) (string, error) { return "", nil }
