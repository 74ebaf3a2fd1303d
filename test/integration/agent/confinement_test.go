package agent_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/windowsnode"
)

var _ = Describe("Confining a DaemonSet's cloud-node-manager", func() {
	values := cnm.Values{Image: imageOf("any"), Confine: true}
	touch := client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"annotations": {"touched": "yes"}}}`))

	// inPodOn returns the account as a pod on the Node has it, with the token that its kubelet requests.
	inPodOn := func(ctx context.Context, name string, os corev1.OSName, account string) *sandbox.User {
		GinkgoHelper()
		kubelet := Must(windowsnode.Join(ctx, server, name, os))
		pod := &corev1.Pod{ObjectMeta: inSystem(name), Spec: corev1.PodSpec{
			NodeName: name, ServiceAccountName: account, Containers: []corev1.Container{{Name: "main", Image: values.Image}},
			Volumes: []corev1.Volume{{Name: "token", VolumeSource: corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{
				Sources: []corev1.VolumeProjection{{ServiceAccountToken: &corev1.ServiceAccountTokenProjection{Path: "token"}}},
			}}}},
		}}
		Expect(server.Client.Create(ctx, pod)).To(Succeed())
		request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{
			BoundObjectRef: &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Pod", Name: pod.Name, UID: pod.UID},
		}}
		Eventually(kubelet.Client.SubResource("token").Create).WithArguments(ctx, &corev1.ServiceAccount{ObjectMeta: inSystem(account)}, request).Should(Succeed())
		return Must(server.TokenUser(request.Status.Token))
	}

	DescribeTable("keeps it to its pod's Node, and leaves other accounts free", func(ctx context.Context, os corev1.OSName, account string, objects []component.Object) {
		Expect(windowsnode.Publish(ctx, server, objects)).To(Succeed())
		own, other := "own-"+string(os), "other-"+string(os)
		manager := inPodOn(ctx, own, os, account)
		Must(windowsnode.Join(ctx, server, other, os))
		otherNode := &corev1.Node{}
		otherNode.Name = other

		Eventually(manager.Client.Patch).WithArguments(ctx, otherNode, touch, client.DryRunAll).Should(complain("only the Node that its token is bound to"))
		Expect(windowsnode.Initialize(ctx, manager.Kubeconfig, own)).To(Succeed())
		Expect(windowsnode.Initialize(ctx, server.Kubeconfig, other)).To(Succeed())
	},
		Entry("on Linux", corev1.Linux, "cloud-node-manager", cnm.Linux(cnm.LinuxValues{Values: values})),
		Entry("on Windows", corev1.Windows, "cloud-node-manager-windows",
			cnm.HostProcess(cnm.HostProcessValues{Values: values, Executable: "cloud-node-manager.exe", APIServer: "https://api.example.com"})),
	)
})
