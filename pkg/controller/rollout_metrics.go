package controller

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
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
		verdicts, usable := store.Snapshot()
		statuses, err := store.Statuses(ctx)
		if verdicts == nil {
			return
		}
		if !usable || err != nil {
			gauge(rolloutReadable, 0)
			return
		}
		gauge(rolloutReadable, 1)

		for _, total := range rollout.Totals(verdicts.Standings(slices.Collect(maps.Values(statuses)), time.Now())) {
			gauge(rolloutShoots, float64(total.Running), total.Image, string(total.State))
			gauge(rolloutHeld, float64(total.Held), total.Image, string(total.State))
			gauge(rolloutCanaries, float64(len(total.Canaries)), total.Image, string(total.State))
			if !total.State.Trusted() && !total.Progress.IsZero() {
				gauge(rolloutProgress, float64(total.Progress.Unix()), total.Image, string(total.State))
			}
		}
	}))
}
