// Package placeholder makes up what only a seed knows, so that a Shoot alone can be planned.
package placeholder

import (
	"cmp"
	"encoding/json"
	"strings"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	azurev1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/azure/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
)

const (
	// Text marks a value that only the seed knows.
	Text = "PLACEHOLDER"
	// Network is reserved for documentation. It stands in where the value must be a network.
	Network = "192.0.2.0/24"
)

// Input makes up, for a Shoot alone, the ControlPlane and the credentials that gardenlet would add.
func Input(shoot *gardencorev1beta1.Shoot) (plan.Input, error) {
	provider := shoot.Spec.Provider
	shoot = shoot.DeepCopy()
	shoot.Name = cmp.Or(shoot.Name, strings.ToLower(Text))
	networking := ptr.Deref(shoot.Spec.Networking, gardencorev1beta1.Networking{})
	networking.Pods = cmp.Or(networking.Pods, new(Network))
	shoot.Spec.Networking = &networking

	forNodes := []azurev1alpha1.Resource{{Name: Text, Purpose: azurev1alpha1.PurposeNodes}}
	status, err := json.Marshal(azurev1alpha1.InfrastructureStatus{
		Zoned:          zoned(provider.InfrastructureConfig),
		ResourceGroup:  azurev1alpha1.Named{Name: Text},
		Networks:       azurev1alpha1.Networks{VNet: azurev1alpha1.VNet{Name: Text}, Subnets: forNodes},
		RouteTables:    forNodes,
		SecurityGroups: forNodes,
	})
	if err != nil {
		return plan.Input{}, err
	}

	project := cmp.Or(strings.TrimPrefix(shoot.Namespace, "garden-"), strings.ToLower(Text))
	namespace := cmp.Or(shoot.Status.TechnicalID, "shoot--"+project+"--"+shoot.Name)
	credentials := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: v1beta1constants.SecretNameCloudProvider}, Data: map[string][]byte{}}
	for _, key := range []string{"tenantID", "subscriptionID", "clientID", "clientSecret"} {
		credentials.Data[key] = []byte(Text)
	}

	input := plan.Input{
		Shoot:       shoot,
		Credentials: credentials,
		ControlPlane: &extensionsv1alpha1.ControlPlane{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: shoot.Name},
			Spec: extensionsv1alpha1.ControlPlaneSpec{
				DefaultSpec:                  extensionsv1alpha1.DefaultSpec{Type: azurev1alpha1.ProviderType, ProviderConfig: provider.ControlPlaneConfig},
				Region:                       cmp.Or(shoot.Spec.Region, Text),
				SecretRef:                    corev1.SecretReference{Namespace: namespace, Name: credentials.Name},
				InfrastructureProviderStatus: &runtime.RawExtension{Raw: status},
			},
		},
	}
	if shoot.Spec.DNS == nil || shoot.Spec.DNS.Domain == nil {
		input.InternalDomain = "api." + Text + ".invalid"
	}
	return input, nil
}

func zoned(infrastructureConfig *runtime.RawExtension) bool {
	var config struct {
		Zoned bool `json:"zoned"`
	}
	return infrastructureConfig != nil && json.Unmarshal(infrastructureConfig.Raw, &config) == nil && config.Zoned
}
