package takeover

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/providerazure"
)

// Resource is a ManagedResource that another controller wrote.
type Resource struct {
	Name string
	// Held is its content now. An object known only from status.resources has just apiVersion, kind, namespace and name.
	Held []*unstructured.Unstructured
	// Wanted is what this extension would put into it, with TypeMeta set.
	Wanted []component.Object
}

// Reason is the kind of a Finding.
type Reason string

const (
	// Dropped is an object that gardener-resource-manager would delete.
	Dropped Reason = "Dropped"
	// DroppedMonitoring is a dropped object that only feeds Prometheus or a dashboard. It causes a warning, and no refusal.
	DroppedMonitoring Reason = "DroppedMonitoring"
	// RemedyControllerEnabled is a sign that the remedy controller runs, or will when the shoot wakes up.
	RemedyControllerEnabled Reason = "RemedyControllerEnabled"
	// ImmutableField is a change that the API server would reject.
	ImmutableField Reason = "ImmutableField"
)

// Finding is one thing that the write would lose or break.
type Finding struct {
	ManagedResource string
	managedresource.ID
	Reason Reason
	// Field is set for ImmutableField.
	Field string
}

// String says what is wrong and what to do about it.
func (f Finding) String() string {
	subject := fmt.Sprintf("%s in ManagedResource %s", f.ID, f.ManagedResource)
	switch f.Reason {
	case RemedyControllerEnabled:
		return subject + " shows that the remedy controller is still enabled, and nothing would remove its finalizers. " +
			"Set retireRemedyController in this extension's configuration, since provider-azure's DisableRemedyController leaves them in a hibernated shoot."
	case DroppedMonitoring:
		return subject + " goes with the takeover, because this extension does not deploy it. Check that no alert or dashboard of yours needs it."
	case ImmutableField:
		return fmt.Sprintf("%s would change in %s, which is immutable. "+
			"Let a current provider-azure reconcile the shoot first, or leave the shoot with its present controller.", subject, f.Field)
	default:
		return subject + " would be deleted, because this extension does not deploy it. " +
			"Have its present controller remove it first, or leave the shoot with that controller."
	}
}

// Check returns all that the write would lose or break, sorted by ManagedResource and object.
func Check(resources []Resource) []Finding {
	var findings []Finding
	for _, resource := range resources {
		wanted := managedresource.NewIndex(resource.Wanted)
		for _, held := range resource.Held {
			finding := Finding{ManagedResource: resource.Name, ID: managedresource.IDOf(held)}
			successor, kept := wanted.Find(finding.ID)
			switch {
			case kept:
				for _, field := range changedImmutableFields(held, successor) {
					finding.Reason, finding.Field = ImmutableField, field
					findings = append(findings, finding)
				}
			case providerazure.EnablesRemedyController(held):
				finding.Reason = RemedyControllerEnabled
				findings = append(findings, finding)
			case !providerazure.Superseded(resource.Name, finding.Kind, finding.Name):
				if finding.Reason = Dropped; isMonitoring(held) {
					finding.Reason = DroppedMonitoring
				}
				findings = append(findings, finding)
			}
		}
	}

	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.ManagedResource, b.ManagedResource), a.Compare(b.ID), cmp.Compare(a.Field, b.Field))
	})
	return slices.Compact(findings)
}

// isMonitoring reports whether an object only configures monitoring. A Prometheus or an Alertmanager does not count, because it
// holds data.
func isMonitoring(object *unstructured.Unstructured) bool {
	kind := object.GroupVersionKind()
	if kind.Group == monitoring.GroupName {
		return slices.Contains([]string{"PodMonitor", "PrometheusRule", "ScrapeConfig", "ServiceMonitor"}, kind.Kind)
	}
	return kind.GroupKind() == schema.GroupKind{Kind: "ConfigMap"} && slices.ContainsFunc(slices.Collect(maps.Keys(object.GetLabels())), func(label string) bool {
		return strings.HasPrefix(label, v1beta1constants.LabelPrefixMonitoringDashboard)
	})
}
