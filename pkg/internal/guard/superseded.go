package guard

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/cloudconfig"
)

const (
	// RemedyController is the name of provider-azure's remedy controller, which this extension does not deploy.
	RemedyController = "remedy-controller-azure"
	rolePrefix       = "extensions.gardener.cloud:provider-azure:"

	seedConfiguration = "extension-controlplane-configuration-seed"
)

// supersededKinds lists the objects of provider-azure's that may go, as the kinds of each name in each ManagedResource.
// docs/takeover.md gives the reasons.
var supersededKinds = map[string]map[string][]string{
	seedConfiguration: {
		"cloud-provider-disk-config": {"Secret"},
	},
	"extension-controlplane-seed": {
		RemedyController:                {"Deployment", "PodDisruptionBudget", "Role", "RoleBinding", "Service", "ServiceAccount"},
		RemedyController + "-config":    {"ConfigMap"},
		RemedyController + "-dashboard": {"ConfigMap"},
		RemedyController + "-vpa":       {"VerticalPodAutoscaler"},
		"shoot-" + RemedyController:     {"PrometheusRule", "ServiceMonitor"},
	},
	"extension-controlplane-shoot": {
		"system:cloud-controller-manager":       {"ClusterRole", "ClusterRoleBinding"},
		rolePrefix + "cloud-controller-manager": {"ClusterRoleBinding"},
		rolePrefix + "csi-snapshot-validation":  {"ClusterRole"},
	},
}

func superseded(managedResource string, id ID) bool {
	if managedResource == seedConfiguration && id.Kind == "Secret" && cloudconfig.IsSecret(id.Name) {
		return true // also with an earlier content, which is in the name
	}
	return slices.Contains(supersededKinds[managedResource][id.Name], id.Kind)
}

// RemedyControllerWanted reports whether provider-azure's objects for the shoot expect the remedy controller to run.
func RemedyControllerWanted(inShoot []*unstructured.Unstructured) bool {
	return slices.ContainsFunc(inShoot, enablesRemedyController)
}

// enablesRemedyController looks at more than replicas, which are also zero in a hibernated shoot.
// provider-azure withdraws the controller's role in the shoot only once the controller is disabled, and the role
// stays in status.resources until the shoot has been awake since, which is also when the finalizers go.
func enablesRemedyController(held *unstructured.Unstructured) bool {
	switch held.GetKind() {
	case "ClusterRole", "ClusterRoleBinding":
		return held.GetName() == rolePrefix+RemedyController
	case "Deployment":
		return held.GetName() == RemedyController && fieldValue(held.Object, "spec.replicas") != "0"
	default:
		return false
	}
}
