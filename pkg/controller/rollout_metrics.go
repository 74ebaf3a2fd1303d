package controller

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
)

var (
	rolloutShoots   = describeRollout("shoots", "The number of shoots that run an image, and the seed's verdict on it.")
	rolloutHeld     = describeRollout("held_shoots", "The number of shoots that want an image and are kept on another.")
	rolloutCanaries = describeRollout("canaries", "The number of shoots that hold one of an image's places.")
	rolloutProgress = describeRollout("progress_timestamp_seconds", "When an unproven image last made progress, or was halted.")
	rolloutReadable = prometheus.NewDesc(metricPrefix+"rollout_verdicts_readable", "0 while the verdicts cannot be read, and no image is tried.", nil, nil)
)

// uncheckedCollector describes nothing in advance, because its series come and go.
type uncheckedCollector func(chan<- prometheus.Metric)

func (uncheckedCollector) Describe(chan<- *prometheus.Desc) {}

func (c uncheckedCollector) Collect(out chan<- prometheus.Metric) { c(out) }

func describeRollout(name, help string) *prometheus.Desc {
	return prometheus.NewDesc(metricPrefix+"rollout_"+name, help, []string{"image", "state"}, nil)
}

// addRolloutMetrics publishes the seed's verdicts. Only the leader should call it.
func addRolloutMetrics(ctx context.Context, store *verdictStore) error {
	return metrics.Registry.Register(uncheckedCollector(func(out chan<- prometheus.Metric) {
		gauge := func(description *prometheus.Desc, value float64, labels ...string) {
			out <- prometheus.MustNewConstMetric(description, prometheus.GaugeValue, value, labels...)
		}
		ledger, err := store.Load(ctx)
		resources, listErr := store.Resources(ctx)
		if err != nil || listErr != nil {
			gauge(rolloutReadable, 0)
			return
		}
		gauge(rolloutReadable, 1)

		var statuses []shootv1alpha1.Status
		for _, resource := range resources {
			statuses = append(statuses, desired.StatusOf(resource))
		}
		for _, standing := range ledger.Standings(statuses) {
			gauge(rolloutShoots, float64(standing.Running), standing.Image, string(standing.State))
			gauge(rolloutHeld, float64(standing.Held), standing.Image, string(standing.State))
			gauge(rolloutCanaries, float64(len(ledger.Canaries(standing.Image))), standing.Image, string(standing.State))
			if !ledger.Trusts(standing.Image) {
				gauge(rolloutProgress, float64(ledger.Images[standing.Image].Updated.Unix()), standing.Image, string(standing.State))
			}
		}
	}))
}
