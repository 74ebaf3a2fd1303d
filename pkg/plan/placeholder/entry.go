package placeholder

import (
	"encoding/json"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
)

// Entry builds this extension's entry for a Shoot, so that a caller can see what a shoot would get with these settings.
func Entry(config shootv1alpha1.ShootConfig) gardencorev1beta1.Extension {
	config.APIVersion, config.Kind = shootv1alpha1.APIVersion, shootv1alpha1.KindShootConfig
	raw, err := json.Marshal(config)
	utilruntime.Must(err) // An API type always marshals.
	return gardencorev1beta1.Extension{Type: shootv1alpha1.ExtensionType, ProviderConfig: &runtime.RawExtension{Raw: raw}}
}

// WindowsEntries builds the spec.extensions of a Shoot that sets only a Windows mode.
func WindowsEntries(mode shootv1alpha1.WindowsMode) []gardencorev1beta1.Extension {
	return []gardencorev1beta1.Extension{Entry(shootv1alpha1.ShootConfig{CloudNodeManager: &shootv1alpha1.CloudNodeManager{Windows: &shootv1alpha1.Windows{Mode: mode}}})}
}
