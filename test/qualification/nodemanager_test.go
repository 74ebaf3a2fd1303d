package qualification_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	cnmconfig "sigs.k8s.io/cloud-provider-azure/cmd/cloud-node-manager/app/config"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/kubelet"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/nodecontroller"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

func providerID(node string) string { return "azure:///virtualMachines/" + node }

// host stands in for a machine's kubelet, and acts with no more than a kubelet's permissions.
type host struct {
	server  *sandbox.APIServer
	node    *corev1.Node
	kubelet *sandbox.User
	// root stands for the container's file system.
	root string
}

func joinHost(ctx context.Context, server *sandbox.APIServer, name string, os corev1.OSName) *host {
	GinkgoHelper()
	h := &host{server: server, kubelet: Must(server.NewUser("system:node:"+name, "system:nodes")), root: GinkgoT().TempDir(), node: &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelOSStable: string(os)}},
		Spec:       corev1.NodeSpec{Taints: []corev1.Taint{nodecontroller.Taint}},
		Status:     corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}},
	}}
	Expect(h.kubelet.Client.Create(ctx, h.node)).To(Succeed())
	return h
}

func (h *host) currentNode() (*corev1.Node, error) {
	return Getter[corev1.Node](h.server.Client, "", h.node.Name)()
}

// startPod stands in for the DaemonSet controller, and prepares the pod. Beside a real controller, use awaitPod:
// that controller would delete this pod as a duplicate.
func (h *host) startPod(ctx context.Context, daemonSet *appsv1.DaemonSet) []string {
	GinkgoHelper()
	pod := kubelet.PodOf(daemonSet, daemonSet.Spec.Template)
	pod.Spec.NodeName = h.node.Name

	// gardener-resource-manager's webhook gives a token to every pod that does not opt out.
	if ptr.Deref(pod.Spec.AutomountServiceAccountToken, true) {
		container := &pod.Spec.Containers[0]
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: "in-cluster", VolumeSource: corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{
			Sources: []corev1.VolumeProjection{{ServiceAccountToken: &corev1.ServiceAccountTokenProjection{Path: "token"}}},
		}}})
		container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: "in-cluster", MountPath: "/in-cluster"})
	}
	runPod(ctx, h.server, pod)
	return h.prepare(ctx, pod)
}

// awaitPod returns the pod that the real DaemonSet controller and scheduler put here.
func (h *host) awaitPod(ctx context.Context, daemonSet *appsv1.DaemonSet) *corev1.Pod {
	GinkgoHelper()
	pods := &corev1.PodList{}
	Eventually(func() ([]corev1.Pod, error) {
		err := h.kubelet.Client.List(ctx, pods, client.MatchingLabels(daemonSet.Spec.Selector.MatchLabels), client.MatchingFields{"spec.nodeName": h.node.Name})
		return pods.Items, err
	}).Should(HaveLen(1))
	return &pods.Items[0]
}

// prepare fills a pod's volumes, and returns the program's arguments.
func (h *host) prepare(ctx context.Context, pod *corev1.Pod) []string {
	GinkgoHelper()
	Expect(h.node.Labels).To(HaveKeyWithValue(corev1.LabelOSStable, pod.Spec.NodeSelector[corev1.LabelOSStable]))
	for _, mount := range pod.Spec.Containers[0].VolumeMounts {
		kubelet.FilesOf(ctx, h.kubelet, pod, kubelet.VolumeOf(pod, mount)).WriteTo(filepath.Join(h.root, mount.MountPath))
	}

	onThisMachine := strings.NewReplacer("%CONTAINER_SANDBOX_MOUNT_POINT%", h.root, `\`, "/")
	var args []string
	for _, arg := range kubelet.CommandLine(pod)[1:] {
		args = append(args, onThisMachine.Replace(arg))
	}
	if ptr.Deref(pod.Spec.AutomountServiceAccountToken, true) {
		// The in-cluster config has fixed paths, so a kubeconfig carries the same token.
		token := Must(os.ReadFile(filepath.Join(h.root, "in-cluster", "token")))
		args = append(args, "--kubeconfig="+Must(h.server.TokenUser(string(token))).Kubeconfig)
	}
	return args
}

func runPod(ctx context.Context, server *sandbox.APIServer, pod *corev1.Pod) {
	GinkgoHelper()
	Expect(server.Client.Create(ctx, pod)).To(Succeed())
	pod.Status.Phase = corev1.PodRunning
	Expect(server.Client.Status().Update(ctx, pod)).To(Succeed())
}

func requestToken(ctx context.Context, as *sandbox.User, account string, spec authenticationv1.TokenRequestSpec) (token string) {
	GinkgoHelper()
	Eventually(func() (err error) {
		token, err = kubelet.RequestToken(ctx, as, metav1.NamespaceSystem, account, spec)
		return err
	}).Should(Succeed())
	return token
}

// startService follows the chain from the kubelet's identity to the service's token. It returns the program's arguments.
func (h *host) startService(ctx context.Context, bindToNode bool) []string {
	GinkgoHelper()
	const agent, service = "cloud-node-manager-windows-agent", "cloud-node-manager-windows-service"

	// Gardener's token requestor does this.
	secret := Get[corev1.Secret](h.server.Client, metav1.NamespaceSystem, agent)
	secret.Data = map[string][]byte{"token": []byte(requestToken(ctx, h.server.User, agent, authenticationv1.TokenRequestSpec{}))}
	Expect(h.server.Client.Update(ctx, secret)).To(Succeed())

	var record struct{ Args []string }
	Expect(json.Unmarshal([]byte(Get[corev1.ConfigMap](h.kubelet.Client, metav1.NamespaceSystem, service).Data["record.json"]), &record)).To(Succeed())
	Eventually(Getter[corev1.Secret](h.kubelet.Client, metav1.NamespaceSystem, agent)).ShouldNot(BeNil(), "the authorizer learns of an admission a moment later")
	asAgent := Must(h.server.TokenUser(string(Get[corev1.Secret](h.kubelet.Client, metav1.NamespaceSystem, agent).Data["token"])))
	var spec authenticationv1.TokenRequestSpec
	if bindToNode {
		spec.BoundObjectRef = &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Node", Name: h.node.Name, UID: h.node.UID}
	}
	asService := Must(h.server.TokenUser(requestToken(ctx, asAgent, service, spec)))

	// Upstream has this flag on Windows alone.
	args := slices.DeleteFunc(record.Args, func(arg string) bool { return arg == "--windows-service" })
	return append(args, "--node-name="+h.node.Name, "--kubeconfig="+asService.Kubeconfig)
}

func (h *host) machine() nodecontroller.Machine {
	return nodecontroller.Machine{ProviderID: providerID(h.node.Name), Address: "10.250.0.4"}
}

func (h *host) runNodeController(config *cnmconfig.Config) {
	GinkgoHelper()
	nodecontroller.Start(untilCleanup(), config, h.machine())
}

func (h *host) awaitInitialisation() {
	GinkgoHelper()
	Eventually(h.currentNode).Should(h.machine().BeInitialised())
}
