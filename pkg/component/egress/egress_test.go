package egress_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/egress"
)

var _ = DescribeTable("An egress Service opens a load balancer rule that leads to no pod",
	func(name string, protocol corev1.Protocol) {
		Expect(egress.Objects()).To(ContainElement(And(
			HaveField("Namespace", "kube-system"),
			HaveField("Name", name),
			HaveField("Spec.Type", corev1.ServiceTypeLoadBalancer),
			HaveField("Spec.Selector", BeEmpty()),
			HaveField("Spec.Ports", ConsistOf(HaveField("Protocol", protocol))),
		)))
	},
	Entry("TCP", "allow-tcp-egress", corev1.ProtocolTCP),
	Entry("UDP", "allow-udp-egress", corev1.ProtocolUDP),
)
