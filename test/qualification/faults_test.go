package qualification_test

import (
	"context"
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/nodecontroller"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

func (m *minorUnderTest) objectsToPlantedFields() {
	DescribeTable("objects to a planted fault", func(ctx context.Context, field string, value any, objection types.GomegaMatcher) {
		objects := distinct(named[*appsv1.DaemonSet](m.objects(), "cloud-node-manager"))
		Expect(unstructured.SetNestedField(objects[0].Object, value, strings.Split("spec template spec "+field, " ")...)).To(Succeed())
		Expect(objections(ctx, m.APIServer, objects)).To(ContainElement(objection))
	},
		Entry("an unknown field", "hostNetworks", true, MatchRegexp(`(refused|dropped).*hostNetworks`)),
		Entry("a field that it overwrites", "serviceAccount", "other", HaveSuffix("dropped .spec.template.spec.serviceAccount")),
		Entry("a value that it refuses", "restartPolicy", "Never", MatchRegexp(`refused.*restartPolicy`)),
		Entry("a label that it warns about", "nodeSelector beta.kubernetes.io/os", "linux", MatchRegexp(`warning.*deprecated`)),
	)
}

func (m *minorUnderTest) usesEveryPermission() {
	It("each permission is used", func() {
		var granted []string
		objects := m.objects()
		for account, role := range map[string]string{
			"cloud-controller-manager": "extensions.gardener.cloud:azure-cloud-provider:cloud-controller-manager",
			"azure-cloud-provider":     "system:azure-cloud-provider",
		} {
			for _, rule := range slices.Concat(named[*rbacv1.ClusterRole](objects, role).Rules, named[*rbacv1.Role](objects, role).Rules) {
				for _, verb := range rule.Verbs {
					// An event recorder changes an event only when it recurs, and an informer lists only where the
					// server cannot stream.
					if resource := rule.Resources[0]; verb != "list" && (resource != "events" || verb == "create") {
						granted = append(granted, fmt.Sprintf("%s %s %s", account, verb, resource))
					}
				}
			}
		}
		Eventually(m.allowed).Should(ContainElements(granted))
	})
}

func withoutVerb(rules []rbacv1.PolicyRule, verb string) {
	for i := range rules {
		rules[i].Verbs = slices.DeleteFunc(rules[i].Verbs, func(granted string) bool { return granted == verb })
	}
}

func (m *minorUnderTest) missesPlantedVerbs() {
	It("a Service gets no address once a verb on the provider's lease is missing", func(ctx context.Context) {
		role := named[*rbacv1.Role](m.objects(), "system:azure-cloud-provider")
		withoutVerb(role.Rules, "update")
		m.apply(ctx, role)
		m.apply(ctx, named[*corev1.Service](m.objects(), "allow-udp-egress"))

		Eventually(m.denied).Should(ContainElement("azure-cloud-provider update leases"))
		Expect(Get[corev1.Service](m.Client, metav1.NamespaceSystem, "allow-udp-egress").Status.LoadBalancer.Ingress).To(BeEmpty())
	})

	It("a node keeps its taint once a verb of the cloud-node-manager is missing", func(ctx context.Context) {
		role := named[*rbacv1.ClusterRole](m.objects(), "cloud-node-manager")
		withoutVerb(role.Rules, "update")
		m.apply(ctx, role)
		machine := joinHost(ctx, m.APIServer, "stuck", corev1.Linux)
		machine.runNodeController(nodecontroller.Configure(machine.startPod(ctx, named[*appsv1.DaemonSet](m.objects(), "cloud-node-manager"))))

		Eventually(m.denied).Should(ContainElement("cloud-node-manager update nodes"))
		Expect(machine.currentNode()).To(nodecontroller.HaveTaint())
	})
}
