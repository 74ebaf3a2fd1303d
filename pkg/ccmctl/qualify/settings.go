package qualify

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// setting is something that a shoot's owner may add.
type setting string

const (
	commonSettings setting = "settings of every release"
	defaultClass   setting = "another default class"
	gateOn         setting = release.HostProcessGate + "=true"
	gateOff        setting = release.HostProcessGate + "=false"
)

// newerSettings are the settings that some releases lack. Each gets its own cases, so that the refusal of one hides no other.
// Package plan has a table of the same name. This one uses the releases' vocabulary instead, so that it can catch a mistake in
// that table.
var newerSettings = map[setting]struct {
	apply func(*shootv1alpha1.ShootConfig)
	// The setting becomes a key of the cloud config, or a flag that is set to true.
	configKey, nodeManagerFlag string
	// inability describes a release that lacks it.
	inability string
}{
	"betaTopologyLabels": {
		apply:           func(c *shootv1alpha1.ShootConfig) { c.CloudNodeManager.BetaTopologyLabels = true },
		nodeManagerFlag: "enable-deprecated-beta-topology-labels",
		inability:       "cannot set beta topology labels",
	},
	"tags": {
		apply:     func(c *shootv1alpha1.ShootConfig) { c.Tags = map[string]string{"cost-center": "42"} },
		configKey: "tagsMap",
		inability: "cannot set tags",
	},
	"nodeNotFoundGracePeriod": {
		apply:     func(c *shootv1alpha1.ShootConfig) { c.CloudControllerManager.NodeNotFoundGracePeriod = "5m" },
		configKey: "nodeInstanceNotFoundGracePeriodInSeconds",
		inability: "has no grace period for Nodes",
	},
}

func (c Case) settings() shootv1alpha1.ShootConfig {
	ccm, cnm := &shootv1alpha1.CloudControllerManager{Version: c.pin}, &shootv1alpha1.CloudNodeManager{}
	config := shootv1alpha1.ShootConfig{
		TypeMeta:               metav1.TypeMeta{APIVersion: shootv1alpha1.APIVersion, Kind: shootv1alpha1.KindShootConfig},
		CloudControllerManager: ccm,
		CloudNodeManager:       cnm,
	}
	if c.network().overlay {
		ccm.Routes = new(false)
	}
	if c.Windows != "" {
		cnm.Windows = &shootv1alpha1.Windows{Mode: c.Windows}
	}
	if newer, ok := newerSettings[c.setting]; ok {
		newer.apply(&config)
	}
	if c.setting == defaultClass {
		config.Storage = &shootv1alpha1.Storage{DefaultClass: "managed-premium-ssd"}
	}
	if c.setting == commonSettings {
		ccm.Verbosity, cnm.Verbosity = new(int32(4)), new(int32(3))
		if c.Windows == shootv1alpha1.WindowsModeService {
			cnm.Windows.Nodes = []string{"windows-2", "windows-1"}
		}
	}
	return config
}
