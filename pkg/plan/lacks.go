package plan

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	azurev1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/azure/v1alpha1"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
)

const (
	fieldControlPlaneConfig  = "spec.provider.controlPlaneConfig"
	fieldFeatureGates        = fieldControlPlaneConfig + ".cloudControllerManager.featureGates"
	fieldManagedDefaultClass = fieldControlPlaneConfig + ".storage.managedDefaultStorageClass"

	// maxSuggestions limits how many unknown feature gates get a suggestion, because finding one is slow.
	maxSuggestions = 20
)

// needs is what a shoot asks for outside the ShootConfig.
type needs struct {
	featureGates        map[string]bool
	workloadIdentity    bool
	withoutDefaultClass bool
}

func needsOf(config azurev1alpha1.ControlPlaneConfig, workloadIdentity bool) needs {
	return needs{
		featureGates:        config.CloudControllerManager.FeatureGates,
		workloadIdentity:    workloadIdentity,
		withoutDefaultClass: !ptr.Deref(config.Storage.ManagedDefaultStorageClass, true),
	}
}

// lacks lists the shoot's settings that the release of an image does not support. It changes nothing.
func (s *selector) lacks(name string, choice images.Choice) (problems refusal.Problems) {
	without := func(feature release.Feature) bool { return !choice.Release.Has(feature) }
	reason := refusal.Settings

	switch name {
	case images.CloudControllerManager:
		problems = s.lacksFeatureGates(choice)
		if s.workloadIdentity && without(release.WorkloadIdentity) {
			needed, remedy := s.wayTo(release.WorkloadIdentity, choice.Pinned)
			problems.Add(refusal.Credentials, "spec.credentialsBindingName",
				"workload identity needs %s, because cloud-controller-manager %s cannot use it. %s, or bind a Secret with a client secret.",
				needed, releaseOf(choice), remedy)
		}
	case images.CloudNodeManagerWindows:
		if windows := s.cnm.Windows; windows != nil && windows.Mode == shootv1alpha1.WindowsModeService && without(release.WindowsService) {
			problems.Add(refusal.Windows, s.field(fieldWindowsMode), "%s", s.noServiceFlag(releaseOf(choice)))
		}
		reason = refusal.Windows
	}
	for _, setting := range s.tooNewFor(name, choice) {
		needed, remedy := s.wayTo(setting.feature, choice.Pinned)
		problems.Add(reason, s.field(setting.field), "needs %s, because %s %s has no such setting. %s, or remove the field.", needed, name, releaseOf(choice), remedy)
	}
	return problems
}

// wayTo returns the two parts of a refusal for a feature that the image lacks: what the shoot needs, and how to get it.
func (s *selector) wayTo(feature release.Feature, pinned bool) (needed, remedy string) {
	switch {
	case s.Kubernetes.Minor < feature.Since():
		return fmt.Sprintf("Kubernetes %s or later", feature.Since()), "Upgrade the shoot"
	case pinned:
		return "a newer release", "Lift the pin"
	default:
		return "a newer release", "Ask the operator for a newer image"
	}
}

func (s *selector) noServiceFlag(tag string) string {
	needed, remedy := s.wayTo(release.WindowsService, false)
	return fmt.Sprintf("Service needs %s, because cloud-node-manager %s has no --windows-service flag. %s, or remove the windows block.", needed, tag, remedy)
}

// featureGatePattern allows no character, such as a comma, that would change the meaning of --feature-gates.
var featureGatePattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*$`)

func (s *selector) lacksFeatureGates(choice images.Choice) (problems refusal.Problems) {
	for _, name := range slices.Sorted(maps.Keys(s.featureGates)) {
		if !featureGatePattern.MatchString(name) {
			problems.Add(refusal.Settings, fieldFeatureGates, "%q is not the name of a feature gate. Use letters and digits only.", name)
		} else if !s.InTree && !choice.ReleaseAssumed && choice.Release.SurelyLacksGate(name) {
			remedy := "Remove it."
			if len(problems) < maxSuggestions {
				if suggestion, ok := yamlfile.Suggest(name, choice.Release.Vocabulary(release.FeatureGate)); ok {
					remedy = fmt.Sprintf("Did you mean %q?", suggestion)
				}
			}
			problems.Add(refusal.Settings, fieldFeatureGates, "cloud-controller-manager %s has no feature gate %q, and would stop at its start. %s",
				releaseOf(choice), name, remedy)
		}
	}
	return problems
}

// warnOfFeatureGates warns of gates that the release may lack. They are not refused, because not every release's gates are known.
func (s *selector) warnOfFeatureGates(choice images.Choice) {
	doubtful := slices.DeleteFunc(slices.Sorted(maps.Keys(s.featureGates)), func(name string) bool { return choice.Release.Knows(release.FeatureGate, name) })
	if len(doubtful) > 0 {
		s.warnOfImage(fmt.Sprintf(
			"%s: cloud-controller-manager %s may lack %s. A gate that it lacks stops it at its start, so check its --help, or remove the gate.",
			fieldFeatureGates, releaseOf(choice), strings.Join(doubtful, ", ")))
	}
}
