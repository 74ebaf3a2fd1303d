package ccm

import (
	_ "embed"
	"strings"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/workload"
)

const (
	// azureJob is a scrape of its own, so that reaching the sample limit does not make the program look down.
	azureJob = Name + "-azure"
	// azureSampleLimit bounds the series, most of which name a Service or a Node. A Service has at most nine.
	azureSampleLimit = 5000

	loadBalancerOperations = "services_(ensure_loadbalancer|update_loadbalancer|ensure_loadbalancer_deleted)"
)

// azureMetrics matches a metric's name and its label "request". The failure counters have a series only once something
// has failed. Of the duration there is no histogram, which would have twenty series for each Service.
var azureMetrics = []string{
	"cloudprovider_azure_op_failure_count;.*",
	"cloudprovider_azure_op_duration_seconds_(sum|count);" + loadBalancerOperations,
	// Newer releases count requests in the first of these, and older ones in the second.
	"arm_request_(errors|throttle)_counter_total;",
	"cloudprovider_azure_api_request_(errors|throttled_count);.*",
}

func azureServiceMonitor(namespace string) *monitoringv1.ServiceMonitor {
	monitor := serviceMonitor(namespace)
	monitor.ObjectMeta = workload.ForShootPrometheus(namespace, azureJob)
	monitor.Spec.SampleLimit = new(int64(azureSampleLimit))

	endpoint := &monitor.Spec.Endpoints[0]
	endpoint.RelabelConfigs = []monitoringv1.RelabelConfig{{Action: "replace", TargetLabel: "job", Replacement: new(azureJob)}}
	endpoint.MetricRelabelConfigs = []monitoringv1.RelabelConfig{{
		Action:       "keep",
		SourceLabels: []monitoringv1.LabelName{"__name__", "request"},
		Regex:        strings.Join(azureMetrics, "|"),
	}}
	return monitor
}

// loadBalancerAlert needs failures in every window, which a retry brings at least every five minutes.
func loadBalancerAlert() monitoringv1.Rule {
	return monitoringv1.Rule{
		Alert:  "AzureLoadBalancerOperationsFail",
		Expr:   intstr.FromString(`sum by (source) (increase(cloudprovider_azure_op_failure_count{request=~"` + loadBalancerOperations + `"}[15m])) > 0`),
		For:    new(monitoringv1.Duration("30m")),
		Labels: map[string]string{"service": Name, "severity": "warning", "type": "shoot", "visibility": "owner"},
		Annotations: map[string]string{
			"summary":     "A load balancer does not follow its Service.",
			"description": "For half an hour, the operations on the load balancer of Service {{ $labels.source }} have failed. Its events give Azure's message, and ccmctl doctor the remedy.",
		},
	}
}

//go:embed dashboard.json
var dashboardJSON string

// dashboard is shown in the shoot's Plutono, which its owner can open.
func dashboard(namespace string) *corev1.ConfigMap {
	return &corev1.ConfigMap{
		ObjectMeta: workload.Meta(namespace, Name+"-dashboard", map[string]string{v1beta1constants.LabelPrefixMonitoringDashboard + "shoot": "true"}),
		Data:       map[string]string{azureJob + ".json": dashboardJSON},
	}
}
