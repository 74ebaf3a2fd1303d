package doctor_test

import (
	"context"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnmservice"
)

const adminBinding = "extensions.gardener.cloud:provider-azure:cloud-controller-manager"

// given creates objects for the current spec.
func given(ctx context.Context, objects ...component.Object) {
	GinkgoHelper()
	for _, object := range objects {
		Expect(shoot.Client.Create(ctx, object)).To(Succeed())
		DeferCleanup(func(ctx context.Context) error {
			return client.IgnoreNotFound(shoot.Client.Delete(ctx, object, client.GracePeriodSeconds(0)))
		})
	}
}

// node returns an initialised Node.
func node(name, os string, changes ...func(*corev1.Node)) *corev1.Node {
	n := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"kubernetes.io/os": os, "node.kubernetes.io/instance-type": "Standard_D4s_v5"}},
		Spec:       corev1.NodeSpec{ProviderID: "azure:///subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/virtualMachines/" + name},
		Status:     corev1.NodeStatus{NodeInfo: corev1.NodeSystemInfo{OperatingSystem: os, ContainerRuntimeVersion: "containerd://1.7.20"}},
	}
	if os == "windows" {
		n.Spec.Taints = []corev1.Taint{{Key: "os", Value: "windows", Effect: corev1.TaintEffectNoSchedule}}
	}
	for _, change := range changes {
		change(n)
	}
	return n
}

func withoutInstanceType(n *corev1.Node) { delete(n.Labels, "node.kubernetes.io/instance-type") }

func passedOver(n *corev1.Node) {
	withoutInstanceType(n)
	n.Spec.ProviderID = ""
}

func tainted(n *corev1.Node) {
	passedOver(n)
	n.Spec.Taints = append(n.Spec.Taints, corev1.Taint{Key: "node.cloudprovider.kubernetes.io/uninitialized", Value: "true", Effect: corev1.TaintEffectNoSchedule})
}

func onVM(group, vm string) func(*corev1.Node) {
	return func(n *corev1.Node) {
		n.Spec.ProviderID = "azure:///subscriptions/s/resourceGroups/" + group + "/providers/Microsoft.Compute/" + vm
	}
}

func labelled(key, value string) func(*corev1.Node) {
	return func(n *corev1.Node) { n.Labels[key] = value }
}

func withRuntime(version string) func(*corev1.Node) {
	return func(n *corev1.Node) { n.Status.NodeInfo.ContainerRuntimeVersion = version }
}

func withReport(report string) func(*corev1.Node) {
	return func(n *corev1.Node) {
		n.Annotations = map[string]string{"azure-cloud-provider.extensions.gardener.cloud/cloud-node-agent": report}
	}
}

// withToken adds the report of an agent whose service has a token for so much longer.
func withToken(left time.Duration) func(*corev1.Node) {
	return withReport(`{"formatVersion": 1, "tokenExpires": "` + time.Now().Add(left).Format(time.RFC3339) + `"}`)
}

var nodeManager = cnm.Values{Image: "registry.example.com/cloud-node-manager:v1.34.13"}

func givenLinux(ctx context.Context) *appsv1.DaemonSet {
	GinkgoHelper()
	return givenDaemonSet(ctx, cnm.Linux(cnm.LinuxValues{Values: nodeManager}))
}

func givenHostProcess(ctx context.Context) *appsv1.DaemonSet {
	GinkgoHelper()
	return givenDaemonSet(ctx, cnm.HostProcess(cnm.HostProcessValues{Values: nodeManager, Executable: "cloud-node-manager.exe", APIServer: shoot.URL}))
}

func givenDaemonSet(ctx context.Context, objects []component.Object) *appsv1.DaemonSet {
	GinkgoHelper()
	given(ctx, objects...)
	var found component.Object
	Expect(objects).To(ContainElement(BeAssignableToTypeOf(&appsv1.DaemonSet{}), &found))
	return found.(*appsv1.DaemonSet)
}

// givenService turns Service mode on, and returns the agents' token. Without a list, the specs' usual hosts are admitted.
func givenService(ctx context.Context, listed ...string) string {
	GinkgoHelper()
	given(ctx, cnmservice.Objects(cnmservice.Values{Image: nodeManager.Image, Executable: "cloud-node-manager.exe", Nodes: listed})...)
	if len(listed) == 0 {
		given(ctx, cnmservice.Admissions("node-1", "win-1", "win-2", "win-3", "win-4", "win-5"))
	}

	request := &authenticationv1.TokenRequest{}
	account := &corev1.ServiceAccount{ObjectMeta: system(agentapi.AgentAccount)}
	Expect(shoot.Client.SubResource("token").Create(ctx, account, request)).To(Succeed())
	setAgentToken(ctx, request.Status.Token)
	return request.Status.Token
}

func setAgentToken(ctx context.Context, token string) {
	GinkgoHelper()
	Expect(shoot.Client.Update(ctx, &corev1.Secret{ObjectMeta: system(agentapi.TokenSecret), StringData: map[string]string{"token": token}})).To(Succeed())
}

// daemonSet returns a DaemonSet that selects no operating system.
func daemonSet(namespace, name string, labels map[string]string) *appsv1.DaemonSet {
	return &appsv1.DaemonSet{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Spec: appsv1.DaemonSetSpec{
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels},
				Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: name, Image: "registry.example.com/" + name}}},
			},
		},
	}
}

// givenPod puts a pod of the DaemonSet on a node. The state is "Running", "Error" for a container that has ended, or why it waits.
func givenPod(ctx context.Context, of *appsv1.DaemonSet, nodeName, state string) {
	GinkgoHelper()
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: of.Namespace, Name: of.Name + "-" + nodeName, Labels: of.Spec.Template.Labels,
			OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(of, appsv1.SchemeGroupVersion.WithKind("DaemonSet"))},
		},
		Spec: *of.Spec.Template.Spec.DeepCopy(),
	}
	pod.Spec.NodeName = nodeName
	given(ctx, pod)

	if slices.Contains([]string{"Running", "CrashLoopBackOff", "Error"}, state) {
		pod.Status.Phase = corev1.PodRunning
	}
	if state != "Running" {
		container := corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: state}}
		if state == "Error" {
			container = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Reason: state, ExitCode: 1}}
		}
		pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: pod.Spec.Containers[0].Name, State: container}}
	}
	Expect(shoot.Client.Status().Update(ctx, pod)).To(Succeed())
}

// providerBindings returns provider-azure's binding that outlasts it, and one that goes with it.
func providerBindings() (kept, removed component.Object) {
	binding := func(name, role string) component.Object {
		return &rbacv1.ClusterRoleBinding{ObjectMeta: metav1.ObjectMeta{Name: name}, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: role}}
	}
	return binding(adminBinding, "cluster-admin"), binding("system:cloud-controller-manager", "system:cloud-controller-manager")
}

func system(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: name}
}
