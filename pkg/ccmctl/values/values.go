// Package values reads the file that an operator edits: the chart's values, alone or inside their registration.
package values

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/charts"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
)

const (
	keyConfig    = "config"
	keyOverwrite = "imageVectorOverwrite"
)

// File holds the values of one registration.
type File struct {
	// Top is what the seeds outside every group get.
	Top    Settings
	Groups []Settings
	// Webhook is nil unless the file is an operator's Extension that deploys the webhook.
	Webhook *Settings
}

// Settings are the values that can differ from seed to seed.
type Settings struct {
	// Name is "top level", "webhook" or a group's path, such as seedGroups[0].
	Name  string
	Seeds []string
	Mode  charts.Mode

	// block is the YAML block of these settings. A group inherits config and overwrite from the top level unless it sets them.
	block, config, overwrite yamlfile.Document
}

// Read reads the chart's values, an operator's Extension or a ControllerDeployment. It does not validate the values.
func Read(path string) (*File, error) {
	documents, err := yamlfile.ReadSettings(path)
	if err != nil {
		return nil, err
	}
	extension, webhook, err := locate(path, documents)
	if err != nil {
		return nil, err
	}

	file, defaults := &File{}, Settings{Mode: charts.ModeAddOn}
	if file.Top, err = defaults.with("top level", extension); err != nil {
		return nil, err
	}
	groups, err := extension.Items("seedGroups")
	if err != nil {
		return nil, err
	}
	file.Groups = make([]Settings, len(groups))
	for i, group := range groups {
		if file.Groups[i], err = file.Top.with(fmt.Sprintf("seedGroups[%d]", i), group); err != nil {
			return nil, err
		}
	}
	if webhook == nil {
		return file, nil
	}
	settings, err := defaults.with("webhook", *webhook)
	file.Webhook = &settings
	return file, err
}

// with returns a copy in which each key that the block has replaces the inherited setting, as the chart does for a group.
func (s Settings) with(name string, block yamlfile.Document) (Settings, error) {
	var own struct {
		Seeds []string    `json:"seeds"`
		Mode  charts.Mode `json:"mode"`
	}
	err := block.Decode(&own)
	s.Name, s.block, s.Seeds, s.Mode = name, block, own.Seeds, cmp.Or(own.Mode, s.Mode)

	keys := block.Keys()
	if slices.Contains(keys, keyConfig) {
		s.config = block.Field(keyConfig)
	}
	if slices.Contains(keys, keyOverwrite) {
		s.overwrite = block.Field(keyOverwrite)
	}
	return s, err
}

// For returns the settings of a seed, and whether a group names it.
func (f *File) For(seed string) (Settings, bool) {
	for _, group := range f.Groups {
		if slices.Contains(group.Seeds, seed) {
			return group, true
		}
	}
	return f.Top, false
}

// Operator reads the settings in the same way as the extension reads the files that the chart renders from them. It does not set
// AddOn.
func (s Settings) Operator() (plan.Operator, error) {
	config, err := plan.ReadConfig(s.config)
	if err != nil {
		return plan.Operator{}, err
	}
	vector, err := s.Images()
	return plan.Operator{Config: config, Images: vector}, err
}

// Images returns the image vector with the settings' overwrite, which is text or an object.
func (s Settings) Images() (*images.Vector, error) {
	var value json.RawMessage
	if err := s.overwrite.Decode(&value); err != nil {
		return nil, err
	}
	switch {
	case slices.Contains([]string{"", "null", `""`, "{}"}, string(value)):
		return images.BuiltIn(), nil
	case value[0] != '"':
		return images.Read(s.overwrite.Position(), []yamlfile.Document{s.overwrite})
	}
	documents, err := s.overwrite.Settings()
	if err != nil {
		return nil, err
	}
	return images.Read(s.overwrite.Position(), documents)
}
