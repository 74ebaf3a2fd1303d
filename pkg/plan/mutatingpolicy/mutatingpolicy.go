// Package mutatingpolicy says whether a shoot has MutatingAdmissionPolicy, and how its owner turns that on.
package mutatingpolicy

import (
	"fmt"
	"slices"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/utils/ptr"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

const (
	// Kind is the policy's kind, and also the name of the feature gate and of the admission plugin.
	Kind = "MutatingAdmissionPolicy"

	// Stable is the version of its API that is on by default.
	Stable = admissionv1.GroupName + "/v1"
	// Beta is the version before that.
	Beta = admissionv1.GroupName + "/v1beta1"
)

// APIVersionOf returns the version that is used on a minor, if the policy can be used at all.
func APIVersionOf(minor release.Minor) string {
	if minor < release.MutatingPolicy {
		return Beta
	}
	return Stable
}

// APIVersion returns the version in which a shoot's API server both serves and enforces the policy, or "" if there is none. When
// in doubt it returns "", because gardener-resource-manager stops at the first object that it cannot apply.
func APIVersion(minor release.Minor, apiServer *gardencorev1beta1.KubeAPIServerConfig) string {
	config := ptr.Deref(apiServer, gardencorev1beta1.KubeAPIServerConfig{})
	version, byDefault := APIVersionOf(minor), minor >= release.MutatingPolicy

	gate := setting(config.FeatureGates, Kind, byDefault || config.FeatureGates["AllBeta"])
	served := func(resource string) bool {
		return setting(config.RuntimeConfig, version+"/"+resource, setting(config.RuntimeConfig, version, byDefault))
	}
	pluginOff := slices.ContainsFunc(config.AdmissionPlugins, func(plugin gardencorev1beta1.AdmissionPlugin) bool {
		return plugin.Name == Kind && ptr.Deref(plugin.Disabled, false)
	})
	if minor < release.MutatingPolicyBeta || !gate || pluginOff || !served("mutatingadmissionpolicies") || !served("mutatingadmissionpolicybindings") {
		return ""
	}
	return version
}

func setting(settings map[string]bool, key string, unset bool) bool {
	if value, set := settings[key]; set {
		return value
	}
	return unset
}

// Advice says what a shoot without the policy must expect, and how to get it.
func Advice(minor release.Minor) string {
	return "without " + Kind + ", Gardener's Linux DaemonSets get stuck on a Windows node and keep SystemComponentsHealthy false. " + Remedy(minor)
}

// Remedy tells the owner of a shoot without the policy how to get it.
func Remedy(minor release.Minor) string {
	turnOn := fmt.Sprintf("in spec.kubernetes.kubeAPIServer set featureGates.%s and runtimeConfig[%q] to true", Kind, Beta)
	switch {
	case minor < release.MutatingPolicyBeta:
		return fmt.Sprintf("Upgrade to Kubernetes %s. Or upgrade to %s, and %s.", release.MutatingPolicy, release.MutatingPolicyBeta, turnOn)
	case minor < release.MutatingPolicy:
		return fmt.Sprintf("Upgrade to Kubernetes %s, or %s and leave that admission plugin on.", release.MutatingPolicy, turnOn)
	default:
		return fmt.Sprintf("In spec.kubernetes.kubeAPIServer, remove what turns %s off: in featureGates, runtimeConfig or admissionPlugins.", Kind)
	}
}
