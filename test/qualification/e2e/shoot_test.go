package e2e_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var _ = Describe("The shoot", func() {
	It("runs the planned images", func(ctx context.Context) {
		Eventually(ctx, checkImages).Should(Succeed())
	})

	It("has every node initialised", func(ctx context.Context) {
		Eventually(ctx, checkNodes).Should(Succeed())
	})

	It("gives a LoadBalancer Service an address", func(ctx context.Context) {
		// It selects no pod, so its address leads nowhere.
		service := &corev1.Service{
			ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, GenerateName: "azure-cloud-provider-test-"},
			Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer, Ports: []corev1.ServicePort{{Port: 80}}},
		}
		Expect(shoot.Create(ctx, service)).To(Succeed())
		refresh := func(ctx context.Context) error { return shoot.Get(ctx, client.ObjectKeyFromObject(service), service) }
		DeferCleanup(func(ctx context.Context) {
			Expect(shoot.Delete(ctx, service)).To(Succeed())
			Eventually(ctx, refresh).Should(MatchError(apierrors.IsNotFound, "IsNotFound"), "the load balancer was not released")
		})

		Eventually(ctx, func(ctx context.Context) ([]corev1.LoadBalancerIngress, error) {
			err := refresh(ctx)
			return service.Status.LoadBalancer.Ingress, err
		}).Should(ContainElement(HaveField("IP", Not(BeEmpty()))))
	})
})

func checkNodes(ctx context.Context) error {
	const taint = "node.cloudprovider.kubernetes.io/uninitialized"

	nodes := &corev1.NodeList{}
	if err := shoot.List(ctx, nodes); err != nil {
		return err
	}
	if len(nodes.Items) == 0 {
		return errors.New("the shoot has no Node")
	}
	var problems []error
	for _, node := range nodes.Items {
		if slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.Key == taint }) {
			problems = append(problems, fmt.Errorf("Node %s still has the taint %s", node.Name, taint))
		} else if !strings.HasPrefix(node.Spec.ProviderID, "azure://") {
			problems = append(problems, fmt.Errorf("Node %s has no provider ID of Azure, but %q", node.Name, node.Spec.ProviderID))
		}
	}
	return errors.Join(problems...)
}
