package guard

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

const (
	remedyController = "remedy-controller-azure"
	rolePrefix       = "extensions.gardener.cloud:provider-azure:"
)

// supersededKinds lists the objects of provider-azure's that may go, as the kinds of each name in each ManagedResource.
// docs/takeover.md gives the reasons.
var supersededKinds = map[string]map[string][]string{
	"extension-controlplane-configuration-seed": {
		"cloud-provider-config":      {"Secret"},
		"cloud-provider-disk-config": {"Secret"},
	},
	"extension-controlplane-seed": {
		remedyController:                {"Deployment", "PodDisruptionBudget", "Role", "RoleBinding", "Service", "ServiceAccount"},
		remedyController + "-config":    {"ConfigMap"},
		remedyController + "-dashboard": {"ConfigMap"},
		remedyController + "-vpa":       {"VerticalPodAutoscaler"},
		"shoot-" + remedyController:     {"PrometheusRule", "ServiceMonitor"},
	},
	"extension-controlplane-shoot": {
		"system:cloud-controller-manager":       {"ClusterRole", "ClusterRoleBinding"},
		rolePrefix + "cloud-controller-manager": {"ClusterRoleBinding"},
		rolePrefix + "csi-snapshot-validation":  {"ClusterRole"},
	},
}

func superseded(managedResource string, id ID) bool {
	return slices.Contains(supersededKinds[managedResource][id.Name], id.Kind)
}

// enablesRemedyController looks at more than replicas, which are also zero in a hibernated shoot.
// provider-azure withdraws the controller's role in the shoot only once the controller is disabled, and the role
// stays in status.resources until the shoot has been awake since, which is also when the finalizers go.
func enablesRemedyController(held *unstructured.Unstructured) bool {
	switch held.GetKind() {
	case "ClusterRole", "ClusterRoleBinding":
		return held.GetName() == rolePrefix+remedyController
	case "Deployment":
		return held.GetName() == remedyController && fieldValue(held.Object, "spec.replicas") != "0"
	default:
		return false
	}
}
