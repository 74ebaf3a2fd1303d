// Package egress keeps outbound traffic open for shoots that send it through their load balancer.
package egress

import (
	"strings"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/workload"
)

const (
	port = 1234

	// annotationRemedyIgnore keeps provider-azure's remedy controller away from the Service after a hand-back.
	annotationRemedyIgnore = "azure.remedy.gardener.cloud/ignore"
)

// Objects returns a Service for each protocol. They go to the shoot.
func Objects() []component.Object {
	return []component.Object{service(corev1.ProtocolTCP), service(corev1.ProtocolUDP)}
}

// service has no selector, so that nothing answers on its public port.
func service(protocol corev1.Protocol) *corev1.Service {
	name := "allow-" + strings.ToLower(string(protocol)) + "-egress"
	meta := workload.SystemMeta(name, map[string]string{v1beta1constants.LabelApp: "gardener", v1beta1constants.LabelRole: name})
	meta.Annotations = map[string]string{
		annotationRemedyIgnore: "true",
		v1beta1constants.GardenerDescription: "An Azure Standard Load Balancer passes outbound " + string(protocol) +
			" traffic only while it has a rule for that protocol. This Service provides the rule and leads to no pod.",
	}

	return &corev1.Service{
		ObjectMeta: meta,
		Spec: corev1.ServiceSpec{
			Type:  corev1.ServiceTypeLoadBalancer,
			Ports: []corev1.ServicePort{{Name: "dummy", Protocol: protocol, Port: port, TargetPort: intstr.FromInt32(port)}},
		},
	}
}
