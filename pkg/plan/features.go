package plan

import (
	"slices"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// newerSetting is a setting that only some releases support. A setting in newerSettings is refused for an older release, and is
// postponed while a rollout keeps a shoot on one. Package qualify checks both against a table of its own.
type newerSetting struct {
	field   string
	feature release.Feature
	// readers names the images whose programs get the setting.
	readers []string
	isSet   func(*Selection) bool
	unset   func(*Selection)
}

var newerSettings = []newerSetting{
	{
		field:   fieldCCM + ".nodeNotFoundGracePeriod",
		feature: release.NodeNotFoundGracePeriod,
		readers: []string{images.CloudControllerManager},
		isSet:   func(s *Selection) bool { return s.ControllerManager.NodeNotFoundGracePeriod > 0 },
		unset:   func(s *Selection) { s.ControllerManager.NodeNotFoundGracePeriod = 0 },
	},
	{
		field:   fieldTags,
		feature: release.Tags,
		readers: []string{images.CloudControllerManager},
		isSet:   func(s *Selection) bool { return len(s.ControllerManager.Tags) > 0 },
		unset:   func(s *Selection) { s.ControllerManager.Tags = nil },
	},
	{
		field:   fieldCNM + ".betaTopologyLabels",
		feature: release.BetaTopologyLabels,
		readers: []string{images.CloudNodeManager, images.CloudNodeManagerWindows},
		isSet:   func(s *Selection) bool { return s.NodeManager.BetaTopologyLabels },
		unset:   func(s *Selection) { s.NodeManager.BetaTopologyLabels = false },
	},
}

// tooNewFor returns the shoot's settings that the named image does not support.
func (s *Selection) tooNewFor(name string, choice images.Choice) (settings []newerSetting) {
	for _, setting := range newerSettings {
		if slices.Contains(setting.readers, name) && setting.isSet(s) && !choice.Release.Has(setting.feature) {
			settings = append(settings, setting)
		}
	}
	return settings
}
