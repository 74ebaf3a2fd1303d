package ccm

import (
	"fmt"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/internal/workload"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/seedsecret"
)

func service(namespace string) *corev1.Service {
	return workload.Annotate(&corev1.Service{
		ObjectMeta: workload.Meta(namespace, Name, labels()),
		Spec: corev1.ServiceSpec{
			Type:      corev1.ServiceTypeClusterIP,
			ClusterIP: corev1.ClusterIPNone,
			Selector:  labels(),
			Ports:     []corev1.ServicePort{{Name: portName, Protocol: corev1.ProtocolTCP, Port: port, TargetPort: intstr.FromInt32(port)}},
		},
	}, resourcesv1alpha1.NetworkPolicyFromPolicyAnnotationPrefix+"all-scrape-targets"+resourcesv1alpha1.NetworkPolicyFromPolicyAnnotationSuffix,
		fmt.Sprintf(`[{"port":%d,"protocol":"TCP"}]`, port))
}

// forShootPrometheus is the metadata by which the shoot's Prometheus finds its configuration.
func forShootPrometheus(namespace string) metav1.ObjectMeta {
	return workload.Meta(namespace, "shoot-"+Name, map[string]string{"prometheus": "shoot"})
}

func serviceMonitor(namespace string) *monitoringv1.ServiceMonitor {
	endpoint := monitoringv1.Endpoint{
		Port:           portName,
		Scheme:         new(monitoringv1.Scheme("https")),
		RelabelConfigs: []monitoringv1.RelabelConfig{{Action: "labelmap", Regex: "__meta_kubernetes_service_label_(.+)"}},
		MetricRelabelConfigs: []monitoringv1.RelabelConfig{{
			Action:       "keep",
			SourceLabels: []monitoringv1.LabelName{"__name__"},
			Regex:        "^(rest_client_requests_total|process_max_fds|process_open_fds)$",
		}},
	}
	// Prometheus dials pod IPs, and does not have the CA of this certificate.
	endpoint.TLSConfig = &monitoringv1.TLSConfig{SafeTLSConfig: monitoringv1.SafeTLSConfig{InsecureSkipVerify: new(true)}}
	endpoint.Authorization = &monitoringv1.SafeAuthorization{Credentials: &corev1.SecretKeySelector{
		LocalObjectReference: corev1.LocalObjectReference{Name: seedsecret.AccessName("prometheus-shoot")},
		Key:                  resourcesv1alpha1.DataKeyToken,
	}}

	return &monitoringv1.ServiceMonitor{
		ObjectMeta: forShootPrometheus(namespace),
		Spec: monitoringv1.ServiceMonitorSpec{
			Selector:  metav1.LabelSelector{MatchLabels: labels()},
			Endpoints: []monitoringv1.Endpoint{endpoint},
		},
	}
}

func alerts(namespace string) *monitoringv1.PrometheusRule {
	return &monitoringv1.PrometheusRule{
		ObjectMeta: forShootPrometheus(namespace),
		Spec: monitoringv1.PrometheusRuleSpec{Groups: []monitoringv1.RuleGroup{{
			Name: Name + ".rules",
			Rules: []monitoringv1.Rule{{
				Alert:  "CloudControllerManagerDown",
				Expr:   intstr.FromString(`absent(up{job="` + Name + `"} == 1)`),
				For:    new(monitoringv1.Duration("15m")),
				Labels: map[string]string{"service": Name, "severity": "critical", "type": "seed", "visibility": "all"},
				Annotations: map[string]string{
					"summary":     "No cloud-controller-manager is running.",
					"description": "Load balancers and routes no longer follow the cluster, and Nodes of deleted machines stay.",
				},
			}},
		}}},
	}
}
