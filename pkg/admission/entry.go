package admission

import (
	"encoding/json"
	"fmt"
	"strings"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan/placeholder"
)

// entry is this extension's item of spec.extensions, taken out of its Shoot so that it can be tried in another.
type entry struct {
	index int
	// extension is nil if the Shoot has no entry, or a disabled one.
	extension *gardencorev1beta1.Extension
}

func entryOf(shoot *gardencorev1beta1.Shoot) entry {
	index, extension := plan.Entry(shoot)
	return entry{index, extension}
}

func (e entry) enabled() bool { return e.extension != nil }

// at moves the entry, and with it the field paths of its problems.
func (e entry) at(index int) entry { return entry{index, e.extension} }

func (e entry) path() string { return fmt.Sprintf("spec.extensions[%d]", e.index) }

func (e entry) configPath() string { return e.path() + ".providerConfig" }

// into returns a shallow copy of the Shoot, with this entry in place of its extensions.
func (e entry) into(shoot *gardencorev1beta1.Shoot) *gardencorev1beta1.Shoot {
	changed := *shoot
	changed.Spec.Extensions = make([]gardencorev1beta1.Extension, e.index+1)
	if e.enabled() {
		changed.Spec.Extensions[e.index] = *e.extension
	}
	return &changed
}

// config returns the providerConfig, whatever its formatting and whether or not it holds valid settings.
func (e entry) config() (config any) {
	if !e.enabled() || e.extension.ProviderConfig == nil {
		return nil
	}
	if err := json.Unmarshal(e.extension.ProviderConfig.Raw, &config); err != nil {
		return string(e.extension.ProviderConfig.Raw)
	}
	return config
}

// valueAt follows a path such as .cloudNodeManager.verbosity.
func valueAt(value any, path string) any {
	for _, key := range strings.Split(path, ".")[1:] {
		block, _ := value.(map[string]any)
		value = block[key]
	}
	return value
}

// onlyPin returns the entry without any setting but its pin.
func (e entry) onlyPin() entry {
	pin, _ := valueAt(e.config(), ".cloudControllerManager.version").(string)
	return entry{e.index, new(placeholder.Entry(shootv1alpha1.ShootConfig{CloudControllerManager: &shootv1alpha1.CloudControllerManager{Version: pin}}))}
}
