package chart_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	monitoringv1alpha1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1alpha1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

type alert struct{ Labels, Annotations map[string]string }

// startPrometheusPair starts a seed Prometheus that scrapes the pod, and an aggregate one with the chart's
// ScrapeConfig and rules. It returns the former's address, and a function that lists the latter's pending and firing alerts.
func startPrometheusPair(ctx context.Context, objects []client.Object, target *pod) (string, func(context.Context) ([]alert, error)) {
	GinkgoHelper()
	var seedAddress, aggregateAddress string
	Expect(sandbox.FreeAddresses(&seedAddress, &aggregateAddress)).To(Succeed())
	scrape := only[*monitoringv1alpha1.ScrapeConfig](objects).Spec
	rules := Must(sb.WriteFile("rules.yaml", Must(yaml.Marshal(only[*monitoringv1.PrometheusRule](objects).Spec))))

	startPrometheus(ctx, seedAddress, fmt.Sprintf(`scrape_configs:
- {job_name: prometheus-seed, static_configs: [{targets: [%q]}]}
- {job_name: %q, static_configs: [{targets: [%q]}]}
`, seedAddress, podOf(objects).Annotations["prometheus.io/name"], target.addresses["metrics"]))

	startPrometheus(ctx, aggregateAddress, fmt.Sprintf(`rule_files: [%q]
scrape_configs:
- {job_name: federation, static_configs: [{targets: [%q]}], metrics_path: %q, honor_labels: %t, honor_timestamps: %t, params: %s}
`, rules, seedAddress, *scrape.MetricsPath, *scrape.HonorLabels, *scrape.HonorTimestamps, Must(json.Marshal(scrape.Params))))

	return seedAddress, func(ctx context.Context) ([]alert, error) {
		var answer struct{ Data struct{ Alerts []alert } }
		body, err := sandbox.Get(ctx, http.DefaultClient, "http://"+aggregateAddress+"/api/v1/alerts")
		if err == nil {
			err = json.Unmarshal(body, &answer)
		}
		return answer.Data.Alerts, err
	}
}

func startPrometheus(ctx context.Context, address, config string) {
	GinkgoHelper()
	DeferCleanup(Must(sb.StartPrometheus(ctx, address, config)).Kill)
}
