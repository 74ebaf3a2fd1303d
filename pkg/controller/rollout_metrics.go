package controller

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

var (
	rolloutShoots   = describeRollout("shoots", "The number of shoots that run an image, and the seed's verdict on it.")
	rolloutHeld     = describeRollout("held_shoots", "The number of shoots that want an image and are kept on another.")
	rolloutWaiting  = describeRollout("waiting_shoots", "The number of shoots that run another image while this one is on offer, reconciled yet or not.")
	rolloutCanaries = describeRollout("canaries", "The number of shoots that hold one of an image's places.")
	rolloutProgress = describeRollout("progress_timestamp_seconds", "When an unproven image last made progress, or was halted.")
	rolloutReadable = prometheus.NewDesc(metricPrefix+"rollout_verdicts_readable", "0 while the verdicts cannot be read or written, and no image is tried.", nil, nil)

	shootRollback = describeShootImage("rollback_timestamp_seconds", "When a shoot last returned from an image that had failed in it.")
	shootFailing  = describeShootImage("image_failing", "Present while an image has failed for the deadline in a shoot that has no way back.")
)

// uncheckedCollector describes nothing in advance, because its series come and go.
type uncheckedCollector func(chan<- prometheus.Metric)

func (uncheckedCollector) Describe(chan<- *prometheus.Desc) {}

func (c uncheckedCollector) Collect(out chan<- prometheus.Metric) { c(out) }

func describeRollout(name, help string) *prometheus.Desc {
	return prometheus.NewDesc(metricPrefix+"rollout_"+name, help, []string{"image", "state"}, nil)
}

func describeShootImage(name, help string) *prometheus.Desc {
	return prometheus.NewDesc(metricPrefix+"shoot_"+name, help, []string{labelShoot, "name", "image"}, nil)
}

// addRolloutMetrics publishes the seed's verdicts and the shoots' rollbacks. Only the leader should call it.
// A scrape reads only memory, so it can neither wait for the API server nor disturb a decision.
func addRolloutMetrics(ctx context.Context, store *verdictStore) error {
	return metrics.Registry.Register(uncheckedCollector(func(out chan<- prometheus.Metric) {
		verdicts, usable := store.Snapshot()
		if verdicts == nil {
			return
		}
		statuses, err := store.Statuses(ctx)
		if err != nil {
			out <- prometheus.NewInvalidMetric(rolloutShoots, err)
			return
		}

		readable := 0.0
		if usable {
			readable = 1
		}
		out <- newGauge(rolloutReadable, readable)
		for _, total := range rollout.Totals(verdicts.Standings(slices.Collect(maps.Values(statuses)), time.Now())) {
			collectTotal(out, total)
		}
		for namespace, status := range statuses {
			for name, image := range status.Images {
				collectFailures(out, namespace, name, image, verdicts.Policy)
			}
		}
	}))
}

func collectTotal(out chan<- prometheus.Metric, total rollout.Total) {
	labels := []string{total.Image, string(total.State)}
	out <- newGauge(rolloutShoots, float64(total.Running), labels...)
	out <- newGauge(rolloutHeld, float64(total.Held), labels...)
	out <- newGauge(rolloutWaiting, float64(total.Waiting), labels...)
	out <- newGauge(rolloutCanaries, float64(len(total.Canaries)), labels...)
	if !total.State.Trusted() && !total.Progress.IsZero() {
		out <- newGauge(rolloutProgress, float64(total.Progress.Unix()), labels...)
	}
}

func collectFailures(out chan<- prometheus.Metric, namespace, name string, image shootv1alpha1.Image, policy rollout.Policy) {
	if rollback := image.Rollback; rollback != nil && rollback.Failures > 0 {
		out <- newGauge(shootRollback, float64(rollback.Time.Unix()), namespace, name, rollback.Image)
	}
	// A container in a crash loop works for moments, so only a steady one ends this.
	if watch := image.Watch; watch != nil && watch.Failed.Duration >= policy.Deadline &&
		(watch.Health == shootv1alpha1.HealthFailing || watch.Health == shootv1alpha1.HealthWorking) {
		out <- newGauge(shootFailing, 1, namespace, name, image.Image)
	}
}

func newGauge(description *prometheus.Desc, value float64, labels ...string) prometheus.Metric {
	return prometheus.MustNewConstMetric(description, prometheus.GaugeValue, value, labels...)
}
