//go:build linux

package e2e_test

import (
	"context"
	"time"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/audit"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/nodecontroller"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// upstreamsPace allows for several rounds of upstream's route writer, and for its cache of VMs.
const upstreamsPace = 5 * time.Minute

func haveNetworkUnavailable(status corev1.ConditionStatus) types.GomegaMatcher {
	return HaveField("Status.Conditions", ContainElement(And(HaveField("Type", corev1.NodeNetworkUnavailable), HaveField("Status", status))))
}

func webService() *corev1.Service {
	return &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "web"},
		Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer, Ports: []corev1.ServicePort{{Port: 443}}},
	}
}

func (l *landscape) initialisesNodes() {
	It("upstream's node controller lifts the taint, with the token of the node manager's pod", func(ctx context.Context) {
		each(l.healthy(), func(s *shoot) {
			for range 2 {
				m := s.addMachine(ctx)
				pod := m.nodeManagerPod(ctx)
				Expect(pod.Spec.Containers[0].Env).To(ContainElement(HaveField("Value", shootAPIServerHost)), "a webhook adds it")
				Expect(m.node()).To(nodecontroller.HaveTaint())

				m.runNodeController(ctx, pod)
				Eventually(m.node).Should(And(m.BeInitialised(), haveNetworkUnavailable(corev1.ConditionTrue)), s.Namespace)
				Eventually(s.audit.Allowed).Should(ContainElement("cloud-node-manager update nodes " + m.name))
			}
		})
	})
}

func (l *landscape) servesLoadBalancers() {
	It("upstream's cloud-controller-manager starts as its pod says", func(ctx context.Context) {
		each(l.healthy(), func(s *shoot) {
			pod := s.controllerManagerPod(ctx)
			Expect(pod.Spec.SecurityContext.SeccompProfile).NotTo(BeNil(), "a webhook adds it")
			s.runControllerManager(ctx, pod)
			s.controllerManager.AwaitProbes(ctx)
		})
	})

	It("it signs in, and gives a LoadBalancer Service and the egress Services an address", func(ctx context.Context) {
		each(l.healthy(), func(s *shoot) {
			Expect(s.server.Client.Create(ctx, webService())).To(Succeed())
			s.awaitExposed(ctx, 3)

			ports := Must(s.exposed(ctx))
			Eventually(s.cloud.Network).Should(And(
				HaveField("LoadBalancers", ConsistOf(s.Namespace)),
				HaveField("Forwarded", ConsistOf(ports)),
				HaveField("Allowed", ConsistOf(ports)),
				HaveField("Backends", ConsistOf(s.machines[0].Address, s.machines[1].Address)),
			), s.Namespace)
			Expect(s.cloud.SignIns()).To(HaveEach(s.signIn), s.Namespace)
		})
	})
}

func (l *landscape) followsMachines() {
	It("it writes a route for each node, and then declares the node's network available", func() {
		each(l.healthy(), func(s *shoot) {
			Eventually(s.cloud.Network, upstreamsPace).Should(HaveField("Routes", ConsistOf(s.machines[0].route(), s.machines[1].route())), s.Namespace)
			for _, m := range s.machines {
				Eventually(m.node, upstreamsPace).Should(haveNetworkUnavailable(corev1.ConditionFalse), s.Namespace)
			}
		})
	})

	It("every ManagedResource is healthy", func(ctx context.Context) {
		each(l.healthy(), func(s *shoot) { Expect(l.seed.WaitHealthy(ctx, s.Namespace)).To(Succeed()) })
	})

	It("it removes the Node of a deleted VM, and no other", func(ctx context.Context) {
		each(l.healthy(), func(s *shoot) {
			kept, deleted := s.machines[0], s.machines[1]
			deleted.delete(ctx)
			Eventually(Exists[corev1.Node](s.server.Client, "", deleted.name), upstreamsPace).Should(BeFalse(), s.Namespace)
			Eventually(s.audit.Allowed).Should(ContainElement("node-controller delete nodes " + deleted.name))
			Expect(Exists[corev1.Node](s.server.Client, "", kept.name)()).To(BeTrue())

			Eventually(s.cloud.Network, upstreamsPace).Should(HaveField("Routes", ConsistOf(kept.route())), s.Namespace)
			Expect(s.controllerManager.Probe(ctx)).To(Succeed())
		})
	})
}

func (l *landscape) releasesEverything() {
	It("deleting the shoot leaves no load balancer, address or security rule in Azure", func(ctx context.Context) {
		each(l.healthy(), func(s *shoot) {
			// gardenlet deletes the owner's Services and the machines before the ControlPlane.
			Expect(s.server.Client.Delete(ctx, webService())).To(Succeed())
			s.awaitExposed(ctx, 2)
			last := s.machines[0]
			last.delete(ctx)
			Expect(client.IgnoreNotFound(s.server.Nodes.Remove(ctx, last.name))).To(Succeed())

			// The program ends with its pod, so it must have released the egress Services by then.
			Expect(s.Delete(ctx)).To(Succeed())
			Eventually(s.controllerManager.Ended()).Should(BeClosed(), s.Namespace)
			left := s.cloud.Network()
			left.Routes = nil // gardenlet does not wait for the last ones. They go with the Infrastructure's route table.
			Expect(left).To(BeZero(), s.Namespace)
			Expect(s.exposed(ctx)).To(BeEmpty(), s.Namespace)

			Eventually(func() ([]resourcesv1alpha1.ManagedResource, error) {
				resources := &resourcesv1alpha1.ManagedResourceList{}
				err := l.seed.Client.List(ctx, resources, client.InNamespace(s.Namespace))
				return resources.Items, err
			}).Should(BeEmpty(), s.Namespace)
		})
	})

	It("nobody has been refused anything, but for the one known denial", func() {
		for _, s := range l.healthy() {
			Eventually(s.audit.Allowed).Should(ContainElement("service-controller patch services/status web"), s.Namespace)
			Expect(s.target().Complaints()).To(BeEmpty(), s.Namespace)
		}
		Expect(l.current.audit.Denied()).To(ContainElement(audit.KnownDenial), "if upstream no longer asks, remove the exception")
		Expect(l.seedAudit.Allowed()).To(ContainElement(HavePrefix(sandbox.ExtensionProgram + " create managedresources")))
		Expect(l.seedAudit.Denied()).To(BeEmpty())
	})
}
