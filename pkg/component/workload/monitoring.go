package workload

import (
	"fmt"
	"strings"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// MetricsPortName names the port on which a container serves its metrics.
const MetricsPortName = "metrics"

// MetricsService returns a headless Service that the shoot's Prometheus may reach. It has its pods' labels.
func MetricsService(namespace, name string, selector map[string]string, port int32) *corev1.Service {
	return Annotate(&corev1.Service{
		ObjectMeta: Meta(namespace, name, selector),
		Spec: corev1.ServiceSpec{
			Type:      corev1.ServiceTypeClusterIP,
			ClusterIP: corev1.ClusterIPNone,
			Selector:  selector,
			Ports:     []corev1.ServicePort{{Name: MetricsPortName, Protocol: corev1.ProtocolTCP, Port: port, TargetPort: intstr.FromInt32(port)}},
		},
	}, resourcesv1alpha1.NetworkPolicyFromPolicyAnnotationPrefix+"all-scrape-targets"+resourcesv1alpha1.NetworkPolicyFromPolicyAnnotationSuffix,
		fmt.Sprintf(`[{"port":%d,"protocol":"TCP"}]`, port))
}

// ForShootPrometheus is the metadata by which the shoot's Prometheus finds its configuration.
func ForShootPrometheus(namespace, name string) metav1.ObjectMeta {
	return Meta(namespace, "shoot-"+name, map[string]string{"prometheus": "shoot"})
}

// ServiceMonitor has the shoot's Prometheus scrape a MetricsService, and keep the metrics that match a pattern.
func ServiceMonitor(service *corev1.Service, patterns ...string) *monitoringv1.ServiceMonitor {
	return &monitoringv1.ServiceMonitor{
		ObjectMeta: ForShootPrometheus(service.Namespace, service.Name),
		Spec: monitoringv1.ServiceMonitorSpec{
			Selector: metav1.LabelSelector{MatchLabels: service.Labels},
			Endpoints: []monitoringv1.Endpoint{{
				Port:           MetricsPortName,
				RelabelConfigs: []monitoringv1.RelabelConfig{{Action: "labelmap", Regex: "__meta_kubernetes_service_label_(.+)"}},
				MetricRelabelConfigs: []monitoringv1.RelabelConfig{{
					Action:       "keep",
					SourceLabels: []monitoringv1.LabelName{"__name__"},
					Regex:        "^(" + strings.Join(patterns, "|") + ")$",
				}},
			}},
		},
	}
}
