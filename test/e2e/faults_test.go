//go:build linux

package e2e_test

import (
	"context"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

func (l *landscape) catchesFaults() {
	// expectCaught applies the two checks that the other shoots pass.
	expectCaught := func(ctx context.Context, pod *corev1.Pod, complaint types.GomegaMatcher) {
		GinkgoHelper()
		s := l.faulty
		Expect(s.target().Complaints()).NotTo(ContainElement(complaint))
		s.runControllerManager(ctx, pod)
		Eventually(s.target().Complaints).Should(ContainElement(complaint))
		Expect(s.exposed(ctx)).Error().To(MatchError(ContainSubstring("has no address")))

		s.target().Stop(ctx, s.controllerManager)
	}

	It("catches a wrong client secret", func(ctx context.Context) {
		s := l.faulty
		right := s.Credentials.Data["clientSecret"]
		s.Credentials.Data["clientSecret"] = []byte("wrong")
		s.reconcile(ctx)
		expectCaught(ctx, s.controllerManagerPod(ctx), Equal("Azure refused a sign-in"))

		s.Credentials.Data["clientSecret"] = right
		s.reconcile(ctx)
	})

	It("catches a removed flag", func(ctx context.Context) {
		pod := l.faulty.controllerManagerPod(ctx)
		container := &pod.Spec.Containers[0]
		container.Command = slices.DeleteFunc(container.Command, func(arg string) bool { return arg == "--use-service-account-credentials" })
		expectCaught(ctx, pod, HavePrefix("RBAC denied cloud-controller-manager patch services/status"))
	})

	It("catches a missing RBAC verb", func(ctx context.Context) {
		s := l.faulty
		role := Get[rbacv1.Role](s.server.Client, metav1.NamespaceSystem, "system:azure-cloud-provider")
		right := role.DeepCopy().Rules
		for i, rule := range role.Rules {
			role.Rules[i].Verbs = slices.DeleteFunc(rule.Verbs, func(verb string) bool { return verb == "update" })
		}
		// Its resource manager would put the verb back within a minute.
		s.server.StopResourceManager()
		Expect(s.server.Client.Update(ctx, role)).To(Succeed())
		expectCaught(ctx, s.controllerManagerPod(ctx), HavePrefix("RBAC denied azure-cloud-provider update leases"))

		role.Rules = right
		Expect(s.server.Client.Update(ctx, role)).To(Succeed())
	})

	It("gets its addresses once the faults are gone", func(ctx context.Context) {
		s := l.faulty
		s.runControllerManager(ctx, s.controllerManagerPod(ctx))
		s.awaitExposed(ctx, 2)
	})

	Describe("and then with a new image", l.rollsBack)
}
