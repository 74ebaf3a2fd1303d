// Package providerazure holds what this extension knows of gardener-extension-provider-azure's names and objects.
package providerazure

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/cloudconfig"
)

const (
	// AnnotationPrefix begins its annotations on a Shoot.
	AnnotationPrefix = "azure.provider.extensions.gardener.cloud/"
	// AnnotationDisableRemedy stops the remedy controller of one shoot, but leaves its finalizers.
	AnnotationDisableRemedy = AnnotationPrefix + "disable-remedy-controller"
	// RolePrefix begins the names of its roles in a shoot.
	RolePrefix = "extensions.gardener.cloud:provider-azure:"
	// ClusterAdminBinding makes its cloud-controller-manager cluster-admin in a shoot.
	ClusterAdminBinding = RolePrefix + "cloud-controller-manager"
	// RemedyController is the name of its remedy controller, which this extension does not deploy.
	RemedyController = "remedy-controller-azure"
	// RemedyGroup is the API group of that controller's objects. It begins the names of its finalizers too.
	RemedyGroup = "azure.remedy.gardener.cloud"
	// SecretsManager is its identity in Gardener's secrets manager. Sharing it lets a takeover keep the certificates.
	SecretsManager = "provider-azure-controlplane"
	// ShootWebhooks is a ManagedResource that its webhook server fills where it exists, but that only the owner of the
	// ControlPlane creates and deletes.
	ShootWebhooks = "extension-controlplane-shoot-webhooks"

	seedConfiguration = "extension-controlplane-configuration-seed"
)

// The names of its StorageClasses, which this extension keeps.
const (
	ClassDefault     = "default"
	ClassStandardHDD = "managed-standard-hdd"
	ClassStandardSSD = "managed-standard-ssd"
	ClassPremiumSSD  = "managed-premium-ssd"
	ClassFiles       = "files"
)

// StorageClasses lists those names.
func StorageClasses() []string {
	return []string{ClassDefault, ClassStandardHDD, ClassStandardSSD, ClassPremiumSSD, ClassFiles}
}

// supersededKinds lists its objects that may go, as the kinds of each name in each ManagedResource.
// docs/operations/takeover.md gives the reasons.
var supersededKinds = map[string]map[string][]string{
	seedConfiguration: {
		"cloud-provider-disk-config": {"Secret"},
		"kubelet-acr-config":         {"ConfigMap"},
	},
	"extension-controlplane-seed": {
		RemedyController:                {"Deployment", "PodDisruptionBudget", "Role", "RoleBinding", "Service", "ServiceAccount"},
		RemedyController + "-config":    {"ConfigMap"},
		RemedyController + "-dashboard": {"ConfigMap"},
		RemedyController + "-vpa":       {"VerticalPodAutoscaler"},
		"shoot-" + RemedyController:     {"PrometheusRule", "ServiceMonitor"},
	},
	"extension-controlplane-shoot": {
		"system:cloud-controller-manager":      {"ClusterRole", "ClusterRoleBinding"},
		ClusterAdminBinding:                    {"ClusterRoleBinding"},
		RolePrefix + "csi-snapshot-validation": {"ClusterRole"},
	},
}

// Superseded reports whether an object in one of its ManagedResources may go in a takeover.
func Superseded(managedResource, kind, name string) bool {
	if managedResource == seedConfiguration && kind == "Secret" && cloudconfig.IsSecret(name) {
		return true // also with an earlier content, which is in the name
	}
	return slices.Contains(supersededKinds[managedResource][name], kind)
}

// EnablesRemedyController looks at more than replicas, which are also zero in a hibernated shoot.
// The controller's role in the shoot is withdrawn only once the controller is disabled, and the role
// stays in status.resources until the shoot has been awake since, which is also when the finalizers go.
func EnablesRemedyController(held *unstructured.Unstructured) bool {
	switch held.GetKind() {
	case "ClusterRole", "ClusterRoleBinding":
		return held.GetName() == RolePrefix+RemedyController
	case "Deployment":
		replicas, _, _ := unstructured.NestedFieldNoCopy(held.Object, "spec", "replicas")
		return held.GetName() == RemedyController && fmt.Sprint(replicas) != "0"
	default:
		return false
	}
}
