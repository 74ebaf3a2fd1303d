package qualify

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// cloudConfig holds the keys of a cloud config whose values the checks read.
type cloudConfig struct {
	Cloud              string `json:"cloud"`
	VMType             string `json:"vmType"`
	FederatedTokenFile string `json:"aadFederatedTokenFile"`
}

// checkCloudConfigs checks that the release knows every key, because upstream's parser silently ignores an unknown one. The CSI
// drivers and the kubelets read their files with the same library, so those are checked against the same release.
func checkCloudConfigs(s *subject) {
	reader, ok := s.controllerManager()
	if !ok {
		s.failf("there is no cloud-controller-manager to judge the cloud config by")
		return
	}
	for _, object := range slices.Concat(s.seed, s.shoot) {
		for name, content := range dataOf(object) {
			if path.Ext(name) == ".conf" {
				checkCloudConfig(s, reader, describe(object), []byte(content), name == "acr.conf")
			}
		}
	}
}

func checkCloudConfig(s *subject, reader program, where string, content []byte, forKubelets bool) {
	var (
		keys   map[string]json.RawMessage
		config cloudConfig
	)
	if json.Unmarshal(content, &keys) != nil || json.Unmarshal(content, &config) != nil {
		s.failf("%s: the cloud config is malformed", where)
		return
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if !reader.release.Knows(release.ConfigKey, key) {
			s.failf("%s: %s would ignore the key %q%s", where, reader, key, hint(reader.release, release.ConfigKey, key))
		}
	}

	if cloud := strings.ToUpper(config.Cloud); !reader.release.Knows(release.Cloud, cloud) {
		s.failf("%s: %s knows no cloud %q", where, reader, config.Cloud)
	} else if cloud != s.network().cloud {
		s.failf("%s: the region %s is not in the cloud %s", where, s.network().region, config.Cloud)
	}
	vmType := "standard"
	if s.network().scaleSet {
		vmType = "vmss"
	}
	if !forKubelets && config.VMType != vmType {
		s.failf("%s: vmType is %q, not %q; its default differs between releases", where, config.VMType, vmType)
	}
}
