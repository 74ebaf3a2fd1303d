// Package providerazure holds what this extension knows of gardener-extension-provider-azure's names and objects.
package providerazure

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/cloudconfig"
)

const (
	// AnnotationPrefix is the prefix of provider-azure's annotations on a Shoot.
	AnnotationPrefix = "azure.provider.extensions.gardener.cloud/"
	// AnnotationDisableRemedy stops the remedy controller of one shoot, but leaves its finalizers.
	AnnotationDisableRemedy = AnnotationPrefix + "disable-remedy-controller"
	// RolePrefix is the prefix of provider-azure's roles in a shoot.
	RolePrefix = "extensions.gardener.cloud:provider-azure:"
	// ClusterAdminBinding is the ClusterRoleBinding that makes provider-azure's cloud-controller-manager cluster-admin in a
	// shoot.
	ClusterAdminBinding = RolePrefix + "cloud-controller-manager"
	// RemedyController is the name of provider-azure's remedy controller, which this extension does not deploy.
	RemedyController = "remedy-controller-azure"
	// RemedyGroup is the API group of the remedy controller's objects, and the prefix of its finalizers.
	RemedyGroup = "azure.remedy.gardener.cloud"
	// SecretsManager is provider-azure's identity in Gardener's secrets manager. This extension uses the same one, so that a
	// takeover keeps the certificates.
	SecretsManager = "provider-azure-controlplane"
	// ShootWebhooks is the ManagedResource with provider-azure's shoot webhooks. provider-azure's webhook server fills it if it
	// exists, but only the controller of the ControlPlane creates and deletes it.
	ShootWebhooks = "extension-controlplane-shoot-webhooks"

	seedConfiguration = "extension-controlplane-configuration-seed"
)

// These are the names of provider-azure's StorageClasses, which this extension keeps.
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

// supersededKinds lists the objects of provider-azure that a takeover may delete, as their kinds by ManagedResource and name.
// docs/operations/takeover-changes.md gives the reasons.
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

// Superseded reports whether a takeover may delete an object in one of provider-azure's ManagedResources.
func Superseded(managedResource, kind, name string) bool {
	if managedResource == seedConfiguration && kind == "Secret" && cloudconfig.IsSecret(name) {
		return true // The Secret is named after its content, so any cloud config's name matches.
	}
	return slices.Contains(supersededKinds[managedResource][name], kind)
}

// EnablesRemedyController reports whether an object shows that the remedy controller is enabled. Its replicas are not enough,
// because they are also zero in a hibernated shoot. Its role in the shoot is removed only when it is disabled. The role then
// stays in status.resources until the shoot has been awake, which is also when the finalizers are removed.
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
