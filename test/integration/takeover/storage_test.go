package takeover_test

import (
	"context"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/csi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// storageRights asks the API server what an account of kube-system may do with all that provider-azure's node plugins may touch.
func storageRights(ctx context.Context, server *sandbox.APIServer, account string) map[string]string {
	GinkgoHelper()
	rights := map[string]string{}
	for _, name := range []string{"namespaces", "nodes", "secrets", "persistentvolumes", "csinodes.storage.k8s.io", "volumeattachments.storage.k8s.io"} {
		resource := schema.ParseGroupResource(name)
		for _, verb := range []string{"get", "list", "watch", "create", "update", "patch", "delete"} {
			review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
				User:               "system:serviceaccount:kube-system:" + account,
				ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: verb, Group: resource.Group, Resource: resource.Resource},
			}}
			Expect(server.Client.Create(ctx, review)).To(Succeed())
			if review.Status.Allowed {
				rights[resource.Resource] = strings.TrimSpace(rights[resource.Resource] + " " + verb)
			}
		}
	}
	return rights
}

var _ = Describe("The storage drivers", Ordered, func() {
	const (
		notReady = "disk.csi.azure.com/agent-not-ready"
		// liftTaint has the shape of the disk plugin's request.
		liftTaint = `[{"op": "test", "path": "/spec/taints", "value": [{"key": "` + notReady + `", "effect": "NoSchedule"}]},
			{"op": "replace", "path": "/spec/taints", "value": null}]`
	)
	var server *sandbox.APIServer

	// pluginOn returns a client with the token of a plugin's pod.
	pluginOn := func(ctx context.Context, node, account string) client.Client {
		GinkgoHelper()
		pod := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, GenerateName: account},
			Spec:       corev1.PodSpec{NodeName: node, ServiceAccountName: account, Containers: []corev1.Container{{Name: "driver", Image: "driver"}}},
		}
		Expect(server.Client.Create(ctx, pod)).To(Succeed())
		request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{
			BoundObjectRef: &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Pod", Name: pod.Name, UID: pod.UID},
		}}
		Expect(server.Client.SubResource("token").Create(ctx, Get[corev1.ServiceAccount](server.Client, pod.Namespace, account), request)).To(Succeed())
		return Must(server.TokenUser(request.Status.Token)).Client
	}
	lift := func(ctx context.Context, plugin client.Client, node string, options ...client.PatchOption) error {
		return plugin.Patch(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: node}}, client.RawPatch(types.JSONPatchType, []byte(liftTaint)), options...)
	}

	BeforeAll(func(ctx context.Context) {
		server = Must(box.StartAPIServer(ctx, sandbox.ServerOptions{Name: "storage", Version: "1.32"}))
		DeferCleanup(server.Stop)
		values := csi.NodeValues{Images: csi.Images{}}
		for _, name := range images.StorageNames() {
			values.Images[name] = images.Choice{Image: name}
		}
		for _, object := range csi.Nodes(values) {
			Expect(server.Client.Create(ctx, object)).To(Succeed())
		}
		for _, name := range []string{"own", "other"} {
			node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
			Expect(server.Client.Create(ctx, node)).To(Succeed())
			node.Spec.Taints = []corev1.Taint{{Key: notReady, Effect: corev1.TaintEffectNoSchedule}}
			Expect(server.Client.Update(ctx, node)).To(Succeed())
		}
	})

	DescribeTable("have these rights and no others", func(ctx context.Context, account string, rights map[string]string) {
		Eventually(storageRights).WithArguments(ctx, server, account).Should(Equal(rights))
	},
		Entry("on the node, for disks", "csi-driver-node-disk", map[string]string{"nodes": "get patch", "secrets": "get", "csinodes": "get"}),
		Entry("on the node, for files", "csi-driver-node-file", map[string]string{"nodes": "get", "secrets": "get", "csinodes": "get"}),
		Entry("in the seed, for disks", "csi-driver-controller-disk", map[string]string{
			"nodes": "get list watch", "persistentvolumes": "get list update", "volumeattachments": "get list watch",
		}),
		Entry("in the seed, for files", "csi-driver-controller-file", map[string]string{"secrets": "get create"}),
	)

	DescribeTable("let a sidecar get the Secret that a class names, and list none", func(ctx context.Context, account string) {
		key := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, GenerateName: "account-key"}}
		Expect(server.Client.Create(ctx, key)).To(Succeed())
		// In a shoot, gardener-resource-manager creates the accounts that the seed's containers act as.
		Expect(server.Client.Create(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: account}})).To(Succeed())
		sidecar := Must(server.ServiceAccountUser(ctx, metav1.NamespaceSystem, account)).Client

		Eventually(func() error { return sidecar.Get(ctx, client.ObjectKeyFromObject(key), &corev1.Secret{}) }).Should(Succeed())
		Expect(storageRights(ctx, server, account)).To(HaveKeyWithValue("secrets", "get"))
	}, Entry(nil, "csi-provisioner"), Entry(nil, "csi-resizer"), Entry(nil, "csi-attacher"))

	It("lift the disk plugin's taint from its own Node, and from no other", func(ctx context.Context) {
		const confined = "csi-driver-node-disk may change only the Node that its token is bound to"
		disk := pluginOn(ctx, "own", "csi-driver-node-disk")
		unbound := Must(server.ServiceAccountUser(ctx, metav1.NamespaceSystem, "csi-driver-node-disk")).Client

		Eventually(func() error { return lift(ctx, disk, "other", client.DryRunAll) }).Should(MatchError(ContainSubstring(confined)))
		Expect(lift(ctx, unbound, "own")).To(MatchError(ContainSubstring(confined)))
		Expect(lift(ctx, pluginOn(ctx, "own", "csi-driver-node-file"), "own")).To(MatchError(apierrors.IsForbidden, "IsForbidden"))
		Expect(lift(ctx, disk, "own")).To(Succeed())

		Expect(Get[corev1.Node](server.Client, "", "own").Spec.Taints).To(BeEmpty())
		Expect(Get[corev1.Node](server.Client, "", "other").Spec.Taints).To(HaveLen(1))
	})
})
