package rollouts_test

import (
	"fmt"
	"os"
	"time"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/seed"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("A look at a shoot with 200 Nodes", func() {
	It("finds the one new pod in a few requests, and repeats none", func() {
		const namespace, old, offered = "shoot--test--large", "example.com/cnm:old", "example.com/cnm:new"
		// This server has no controllers, so it can be the shoot as well, and its pods stay as they are made.
		server := addOn.seed
		proxy := Must(server.StartProxy())
		Expect(server.EnsureNamespace(ctx, namespace)).To(Succeed())
		Expect(server.Client.Create(ctx, &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "gardener"},
			Data:       map[string][]byte{"kubeconfig": Must(os.ReadFile(proxy.Kubeconfig))},
		})).To(Succeed())
		objects := cnm.Linux(cnm.LinuxValues{Values: cnm.Values{Image: offered}})
		for _, object := range objects {
			Expect(server.Client.Create(ctx, object)).To(Succeed())
		}
		template := objects[len(objects)-1].(*appsv1.DaemonSet).Spec.Template

		for i := range 200 {
			node := sandbox.NewNode(fmt.Sprintf("node-%03d", i), corev1.Linux)
			node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
			Expect(server.Client.Create(ctx, node)).To(Succeed())

			pod := &corev1.Pod{ObjectMeta: *template.ObjectMeta.DeepCopy(), Spec: *template.Spec.DeepCopy()}
			pod.Namespace, pod.Name, pod.Spec.NodeName = metav1.NamespaceSystem, node.Name, node.Name
			state := corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}
			pod.Labels["pod-template-generation"], pod.Spec.Containers[0].Image = "0", old
			if i == 199 {
				state = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ImagePullBackOff"}}
				pod.Labels["pod-template-generation"], pod.Spec.Containers[0].Image = "1", offered
			}
			Expect(server.Client.Create(ctx, pod)).To(Succeed())
			pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: pod.Spec.Containers[0].Name, State: state}}
			Expect(server.Client.Status().Update(ctx, pod)).To(Succeed())
		}

		observe := seed.NewObserver(ctx, server.Client, namespace, map[string]*resourcesv1alpha1.ManagedResource{render.Shoot: {}}, "")
		for range 2 {
			Expect(observe(rollout.Question{Name: images.CloudNodeManager, Image: offered, Grace: time.Minute, Now: time.Now()})).To(And(
				HaveField("Health", shootv1alpha1.HealthFailing), HaveField("Others", ConsistOf(old))))
			Expect(proxy.Requests()).To(HaveExactElements(
				HaveField("Resource", "daemonsets"), HaveField("Resource", "pods"), HaveField("Resource", "pods"), HaveField("Name", "node-199")))
		}
	})
})
