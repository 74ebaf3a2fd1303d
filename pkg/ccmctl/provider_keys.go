package ccmctl

import (
	"slices"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	azurev1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/azure/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
)

// unknownProviderKeys warns of each key in a Shoot's infrastructureConfig and controlPlaneConfig that this version does
// not know. It is either misspelt, or from a newer provider-azure, and a preview leaves it out of account.
func unknownProviderKeys(shoot *gardencorev1beta1.Shoot) []string {
	if shoot == nil {
		return nil
	}
	return slices.Concat(
		unknownKeys("spec.provider.infrastructureConfig", shoot.Spec.Provider.InfrastructureConfig, &infrastructureKeys{}),
		unknownKeys("spec.provider.controlPlaneConfig", shoot.Spec.Provider.ControlPlaneConfig, &controlPlaneKeys{}),
	)
}

func unknownKeys(path string, config *runtime.RawExtension, known any) (warnings []string) {
	if config == nil {
		return nil
	}
	for _, warning := range yamlfile.UnknownKeys(path, config.Raw, known) {
		warnings = append(warnings, warning+" The preview ignores it, and so may be wrong.")
	}
	return warnings
}

type controlPlaneKeys struct {
	metav1.TypeMeta                  `json:",inline"`
	azurev1alpha1.ControlPlaneConfig `json:",inline"`
}

// infrastructureKeys has every key of provider-azure's InfrastructureConfig. The values are for that extension to judge.
type infrastructureKeys struct {
	metav1.TypeMeta `json:",inline"`
	Zoned           any `json:"zoned"`
	ResourceGroup   struct {
		Name any `json:"name"`
	} `json:"resourceGroup"`
	Identity struct {
		Name          any `json:"name"`
		ResourceGroup any `json:"resourceGroup"`
		ACRAccess     any `json:"acrAccess"`
	} `json:"identity"`
	Networks networkKeys `json:"networks"`
}

type networkKeys struct {
	VNet struct {
		Name                 any `json:"name"`
		ResourceGroup        any `json:"resourceGroup"`
		CIDR                 any `json:"cidr"`
		DDoSProtectionPlanID any `json:"ddosProtectionPlanID"`
	} `json:"vnet"`
	Workers          any            `json:"workers"`
	ServiceEndpoints any            `json:"serviceEndpoints"`
	NATGateway       natGatewayKeys `json:"natGateway"`
	Zones            []struct {
		Name             any            `json:"name"`
		CIDR             any            `json:"cidr"`
		ServiceEndpoints any            `json:"serviceEndpoints"`
		NATGateway       natGatewayKeys `json:"natGateway"`
	} `json:"zones"`
}

type natGatewayKeys struct {
	Enabled                      any `json:"enabled"`
	IdleConnectionTimeoutMinutes any `json:"idleConnectionTimeoutMinutes"`
	Zone                         any `json:"zone"`
	SKU                          any `json:"sku"`
	IPAddresses                  []struct {
		Name          any `json:"name"`
		ResourceGroup any `json:"resourceGroup"`
		Zone          any `json:"zone"`
	} `json:"ipAddresses"`
}
