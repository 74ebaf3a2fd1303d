package ccm

import (
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/workload"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/seedsecret"
)

func service(namespace string) *corev1.Service {
	return workload.MetricsService(namespace, Name, labels(), port)
}

func serviceMonitor(namespace string) *monitoringv1.ServiceMonitor {
	monitor := workload.ServiceMonitor(service(namespace), "rest_client_requests_total", "process_max_fds", "process_open_fds")
	endpoint := &monitor.Spec.Endpoints[0]
	endpoint.Scheme = new(monitoringv1.Scheme("https"))
	// Prometheus dials pod IPs, and does not have the CA of this certificate.
	endpoint.TLSConfig = &monitoringv1.TLSConfig{SafeTLSConfig: monitoringv1.SafeTLSConfig{InsecureSkipVerify: new(true)}}
	endpoint.Authorization = &monitoringv1.SafeAuthorization{Credentials: &corev1.SecretKeySelector{
		LocalObjectReference: corev1.LocalObjectReference{Name: seedsecret.AccessName("prometheus-shoot")},
		Key:                  resourcesv1alpha1.DataKeyToken,
	}}
	return monitor
}

func alerts(namespace string) *monitoringv1.PrometheusRule {
	return &monitoringv1.PrometheusRule{
		ObjectMeta: workload.ForShootPrometheus(namespace, Name),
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
			}, loadBalancerAlert()},
		}}},
	}
}
