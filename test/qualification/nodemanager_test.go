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
	"k8s.io/apimachinery/pkg/types"
	cloudprovider "k8s.io/cloud-provider"
	cloudproviderapi "k8s.io/cloud-provider/api"
	"k8s.io/utils/ptr"
	cnmconfig "sigs.k8s.io/cloud-provider-azure/cmd/cloud-node-manager/app/config"
	"sigs.k8s.io/cloud-provider-azure/pkg/nodemanager"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// machine stands in for Azure's instance metadata.
type machine struct{}

func providerID(node string) string { return "azure:///virtualMachines/" + node }

func (machine) InstanceID(_ context.Context, node types.NodeName) (string, error) {
	return providerID(string(node)), nil
}

func (machine) NodeAddresses(context.Context, types.NodeName) ([]corev1.NodeAddress, error) {
	return []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: "10.250.0.4"}}, nil
}

func (machine) GetZone(context.Context, types.NodeName) (cloudprovider.Zone, error) {
	return cloudprovider.Zone{Region: "westeurope", FailureDomain: "westeurope-1"}, nil
}

func (machine) InstanceType(context.Context, types.NodeName) (string, error) {
	return "Standard_D4s_v5", nil
}
func (machine) GetPlatformSubFaultDomain(context.Context) (string, error) { return "", nil }
func (machine) GetInterconnectGroupID(context.Context) (string, error)    { return "", nil }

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
		Spec:       corev1.NodeSpec{Taints: []corev1.Taint{{Key: cloudproviderapi.TaintExternalCloudProvider, Value: "true", Effect: corev1.TaintEffectNoSchedule}}},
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
	pod := podOf(daemonSet, daemonSet.Spec.Template)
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
	container := pod.Spec.Containers[0]
	for _, mount := range container.VolumeMounts {
		volume := pod.Spec.Volumes[slices.IndexFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })]
		h.project(ctx, pod, volume.Projected, filepath.Join(h.root, mount.MountPath))
	}

	replacements := []string{"%CONTAINER_SANDBOX_MOUNT_POINT%", h.root, `\`, "/"}
	for _, variable := range container.Env {
		Expect(variable.ValueFrom.FieldRef.FieldPath).To(Equal("spec.nodeName"))
		replacements = append(replacements, "$("+variable.Name+")", h.node.Name)
	}
	var args []string
	for _, arg := range container.Command[1:] {
		args = append(args, strings.NewReplacer(replacements...).Replace(arg))
	}
	if ptr.Deref(pod.Spec.AutomountServiceAccountToken, true) {
		// The in-cluster config has fixed paths, so a kubeconfig carries the same token.
		token := Must(os.ReadFile(filepath.Join(h.root, "in-cluster", "token")))
		args = append(args, "--kubeconfig="+Must(h.server.TokenUser(string(token))).Kubeconfig)
	}
	return args
}

func podOf(owner metav1.Object, template corev1.PodTemplateSpec) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: owner.GetNamespace(), GenerateName: owner.GetName() + "-", Labels: template.Labels},
		Spec:       *template.Spec.DeepCopy(),
	}
}

func runPod(ctx context.Context, server *sandbox.APIServer, pod *corev1.Pod) {
	GinkgoHelper()
	Expect(server.Client.Create(ctx, pod)).To(Succeed())
	pod.Status.Phase = corev1.PodRunning
	Expect(server.Client.Status().Update(ctx, pod)).To(Succeed())
}

// project waits for each source, because the API server lets a kubelet read it only once it has seen the pod.
func (h *host) project(ctx context.Context, pod *corev1.Pod, volume *corev1.ProjectedVolumeSource, dir string) {
	GinkgoHelper()
	Expect(os.MkdirAll(dir, 0o700)).To(Succeed())
	write := func(name, content string) {
		Expect(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)).To(Succeed())
	}
	for _, source := range volume.Sources {
		if token := source.ServiceAccountToken; token != nil {
			spec := authenticationv1.TokenRequestSpec{
				ExpirationSeconds: token.ExpirationSeconds,
				BoundObjectRef:    &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Pod", Name: pod.Name, UID: pod.UID},
			}
			if token.Audience != "" {
				spec.Audiences = []string{token.Audience}
			}
			write(token.Path, requestToken(ctx, h.kubelet, pod.Spec.ServiceAccountName, spec))
			continue
		}
		configMap := &corev1.ConfigMap{}
		Eventually(h.kubelet.Client.Get).WithArguments(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: source.ConfigMap.Name}, configMap).Should(Succeed())
		for _, item := range source.ConfigMap.Items {
			write(item.Path, configMap.Data[item.Key])
		}
	}
}

func requestToken(ctx context.Context, as *sandbox.User, account string, spec authenticationv1.TokenRequestSpec) string {
	GinkgoHelper()
	request := &authenticationv1.TokenRequest{Spec: spec}
	Eventually(func() error {
		return as.Client.SubResource("token").Create(ctx, &corev1.ServiceAccount{ObjectMeta: inSystem(account)}, request)
	}).Should(Succeed())
	return request.Status.Token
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

func configureNodeManager(args []string) *cnmconfig.Config {
	GinkgoHelper()
	options := Must(parseNodeManager(args))
	Expect(options.Kubeconfig).NotTo(BeEmpty(), "the program would look for a cluster around this test")
	return Must(options.Config())
}

// runNodeManager starts upstream's controller as its program does, but with machine as the provider.
func runNodeManager(c *cnmconfig.Config) {
	ctx := untilCleanup()
	controller := nodemanager.NewCloudNodeController(c.NodeName, c.SharedInformers.Core().V1().Nodes(), Must(c.ClientBuilder.Client("node-controller")),
		machine{}, c.NodeStatusUpdateFrequency.Duration, c.WaitForRoutes, c.EnableDeprecatedBetaTopologyLabels)
	go controller.Run(ctx)
	c.SharedInformers.Start(ctx.Done())
}

func (h *host) awaitInitialisation() {
	GinkgoHelper()
	Eventually(h.currentNode).Should(And(
		HaveField("Spec.Taints", Not(ContainElement(HaveField("Key", cloudproviderapi.TaintExternalCloudProvider)))),
		HaveField("Spec.ProviderID", providerID(h.node.Name)),
		HaveField("Labels", HaveKeyWithValue(corev1.LabelTopologyZone, "westeurope-1")),
		HaveField("Status.Addresses", ContainElement(HaveField("Address", "10.250.0.4"))),
	))
}
