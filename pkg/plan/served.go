package plan

import (
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	azurev1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/azure/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// CheckServed refuses a Shoot that this extension has nothing to deploy for.
func CheckServed(shoot *gardencorev1beta1.Shoot) error {
	if err := checkProvider(shoot); err != nil || len(shoot.Spec.Provider.Workers) > 0 {
		return err
	}
	return refusal.New(refusal.Settings, "spec.provider.workers", "this extension does not serve workerless shoots, which have no nodes and "+
		"no cloud-controller-manager. Remove its entry from spec.extensions, or add a worker pool.")
}

// checkProvider is the part of CheckServed that does not need worker pools. ccmctl asks about a version with a Shoot that has
// none.
func checkProvider(shoot *gardencorev1beta1.Shoot) error {
	if provider := shoot.Spec.Provider.Type; provider != "" && provider != azurev1alpha1.ProviderType {
		return refusal.New(refusal.Settings, "spec.provider.type", "this extension serves shoots of type %s, not %q. Remove its entry from spec.extensions.",
			azurev1alpha1.ProviderType, provider)
	}
	return nil
}
