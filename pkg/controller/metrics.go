package controller

import (
	"context"
	"fmt"
	"slices"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

const (
	metricPrefix = "gardener_extension_azure_cloud_provider_"
	// labelShoot is not "namespace", which Prometheus sets to the extension's own.
	labelShoot = "shoot_namespace"
)

var (
	// watchedImages are the images that events and metrics name.
	watchedImages = []string{images.CloudControllerManager, images.CloudNodeManager, images.CloudNodeManagerWindows}

	refusals = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: metricPrefix + "refusals_total",
		Help: "Operations whose input was refused.",
	}, []string{"reason"})
	secondWriters = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: metricPrefix + "second_writer_total",
		Help: "Reconciles that found ManagedResources of this extension rewritten by another controller.",
	}, []string{labelShoot})

	// configRefused is 1 while the program runs although it has refused the operator's files.
	configRefused = prometheus.NewGauge(prometheus.GaugeOpts{
		Name: metricPrefix + "config_refused",
		Help: "1 while the configuration or the image overwrite is refused.",
	})
)

func init() {
	metrics.Registry.MustRegister(refusals, secondWriters, configRefused)
	for _, reason := range refusal.Reasons() {
		refusals.WithLabelValues(string(reason)) // a series that starts at zero shows its first increase
	}
}

// ReportRefusedFiles raises the alert on the operator's files while the last accepted ones stand in for them.
func ReportRefusedFiles() {
	configRefused.Set(1)
}

// addMetrics publishes the providerStatus of the resources in list while this replica leads. Reading the status,
// rather than remembering reconciles, keeps the figures complete after a restart.
// Only the controller that writes the images should pass withImages.
func addMetrics(mgr manager.Manager, kind string, list client.ObjectList, withImages bool) error {
	describe := func(name, help string, labels ...string) *prometheus.Desc {
		return prometheus.NewDesc(metricPrefix+name, help, append([]string{labelShoot}, labels...), prometheus.Labels{"kind": kind})
	}
	collector := &statusCollector{
		reader: mgr.GetCache(), list: list, withImages: withImages,
		image:    describe("image_info", "The tag that a shoot runs of an image, and in which variant.", "kubernetes", "image", "tag", "variant", "still_running"),
		refused:  describe("shoot_refused", "Present while a shoot's latest input is refused.", "reason"),
		warnings: describe("shoot_warnings", "The number of warnings in a shoot's providerStatus, while there are any."),
		warning:  describe("shoot_warning_info", "The beginning of each of a shoot's first three warnings.", "reason", "warning"),
	}
	return mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
		collector.ctx = ctx
		return metrics.Registry.Register(collector)
	}))
}

type statusCollector struct {
	ctx        context.Context // Collect takes none
	reader     client.Reader
	list       client.ObjectList
	withImages bool

	image, refused, warnings, warning *prometheus.Desc
}

func (c *statusCollector) Describe(descriptions chan<- *prometheus.Desc) {
	descriptions <- c.image
	descriptions <- c.refused
	descriptions <- c.warnings
	descriptions <- c.warning
}

func (c *statusCollector) Collect(out chan<- prometheus.Metric) {
	list := c.list.DeepCopyObject().(client.ObjectList)
	err := c.reader.List(c.ctx, list, client.UnsafeDisableDeepCopy)
	if err == nil {
		err = meta.EachListItem(list, func(item runtime.Object) error {
			resource := item.(extensionsv1alpha1.Object)
			c.collect(out, resource.GetNamespace(), desired.StatusOf(resource))
			return nil
		})
	}
	if err != nil {
		out <- prometheus.NewInvalidMetric(c.image, err)
	}
}

func (c *statusCollector) collect(out chan<- prometheus.Metric, namespace string, status shootv1alpha1.Status) {
	gauge := func(description *prometheus.Desc, value int, labels ...string) {
		out <- prometheus.MustNewConstMetric(description, prometheus.GaugeValue, float64(value), append([]string{namespace}, labels...)...)
	}
	if status.Refusal != "" {
		gauge(c.refused, 1, status.Refusal)
	}
	if len(status.Warnings) > 0 {
		gauge(c.warnings, len(status.Warnings))
	}
	// A series that is collected twice fails the whole scrape, and two warnings may begin alike.
	quoted := map[string]bool{}
	for i, warning := range status.Warnings[:min(len(status.Warnings), 3)] {
		if beginning := fmt.Sprintf("%.300s", warning); !quoted[beginning] {
			quoted[beginning] = true
			gauge(c.warning, 1, status.ReasonOfWarning(i), beginning)
		}
	}
	for _, name := range watchedImages {
		if image, ok := status.Images[name]; ok && c.withImages {
			gauge(c.image, 1, status.Kubernetes, name, tagOf(image.Image), variantOf(name, status), "")
			for _, tag := range distinctTags(image.StillRunning) {
				gauge(c.image, 1, status.Kubernetes, name, tag, variantOf(name, status), "true")
			}
		}
	}
}

// tagOf returns an image's tag or digest, or both.
func tagOf(image string) string {
	_, content := imageref.Split(image)
	return content
}

// distinctTags names each tag once, because a series that is collected twice fails the whole scrape.
func distinctTags(references []string) (tags []string) {
	for _, reference := range references {
		tags = append(tags, tagOf(reference))
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

func variantOf(name string, status shootv1alpha1.Status) string {
	_, hasNodeManager := status.Images[images.CloudNodeManager]
	switch {
	case name == images.CloudNodeManagerWindows:
		return string(status.WindowsMode)
	case name == images.CloudNodeManager:
		return "Linux"
	case hasNodeManager:
		return "OutOfTree"
	default:
		return "InTree"
	}
}
