// Package placeholder invents the values that only a seed knows, so that a Shoot can be planned without one.
package placeholder

import (
	"cmp"
	"slices"
	"strings"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	azurev1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/azure/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

const (
	// Text marks a value that only the seed knows.
	Text = "PLACEHOLDER"
	// Network is reserved for documentation. It stands in where the value must be a network.
	Network = "192.0.2.0/24"
)

// Input returns a plan.Input for a Shoot, with placeholders for the ControlPlane and the credentials that gardenlet would create.
func Input(shoot *gardencorev1beta1.Shoot) (plan.Input, error) {
	provider := shoot.Spec.Provider
	// A Shoot that is written only for a preview may leave its provider out.
	if err := plan.CheckServed(shoot); err != nil && provider.Type != "" {
		return plan.Input{}, err
	}
	shoot = shoot.DeepCopy()
	shoot.Name = cmp.Or(shoot.Name, strings.ToLower(Text))
	networking := ptr.Deref(shoot.Spec.Networking, gardencorev1beta1.Networking{})
	networking.Pods = cmp.Or(networking.Pods, new(Network))
	shoot.Spec.Networking = &networking

	status, err := infrastructureStatus(provider.InfrastructureConfig)
	if err != nil {
		return plan.Input{}, err
	}

	project := cmp.Or(strings.TrimPrefix(shoot.Namespace, "garden-"), strings.ToLower(Text))
	shoot.Status.TechnicalID = cmp.Or(shoot.Status.TechnicalID, "shoot--"+project+"--"+shoot.Name)
	for _, name := range [][2]string{{"metadata.name", shoot.Name}, {"metadata.namespace", project}, {"status.technicalID", shoot.Status.TechnicalID}} {
		if len(validation.IsDNS1123Label(name[1])) > 0 {
			return plan.Input{}, refusal.New(refusal.Settings, name[0], "%q is not a valid name. Use at most 63 lower-case letters, digits and inner hyphens.", name[1])
		}
	}
	namespace := v1beta1helper.ControlPlaneNamespaceForShoot(shoot)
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

// infrastructureConfig is the part of provider-azure's InfrastructureConfig that decides what this extension writes.
type infrastructureConfig struct {
	Zoned         bool                    `json:"zoned"`
	ResourceGroup azurev1alpha1.Named     `json:"resourceGroup"`
	Identity      *azurev1alpha1.Identity `json:"identity"`
	Networks      struct {
		VNet azurev1alpha1.VNet `json:"vnet"`
		// A shoot has either one subnet, or one for each zone.
		subnet
		Zones []subnet `json:"zones"`
	} `json:"networks"`
}

type subnet struct {
	NATGateway struct {
		Enabled bool `json:"enabled"`
	} `json:"natGateway"`
}

// infrastructureStatus returns what provider-azure would report for a Shoot's infrastructureConfig.
func infrastructureStatus(raw *runtime.RawExtension) ([]byte, error) {
	var config infrastructureConfig
	if raw != nil && len(raw.Raw) > 0 {
		if err := json.Unmarshal(raw.Raw, &config); err != nil {
			return nil, refusal.New(refusal.Settings, "spec.provider.infrastructureConfig", "cannot be read: %v. Correct that value.", err)
		}
	}
	forNodes := []azurev1alpha1.Resource{{Name: Text, Purpose: azurev1alpha1.PurposeNodes}}
	status := azurev1alpha1.InfrastructureStatus{
		Zoned:          config.Zoned,
		ResourceGroup:  azurev1alpha1.Named{Name: cmp.Or(config.ResourceGroup.Name, Text)},
		Networks:       azurev1alpha1.Networks{VNet: config.Networks.VNet, Subnets: forNodes},
		RouteTables:    forNodes,
		SecurityGroups: forNodes,
		Identity:       config.Identity,
	}
	status.Networks.VNet.Name = cmp.Or(status.Networks.VNet.Name, Text)
	if status.Identity != nil {
		status.Identity.ClientID = Text
	}
	subnets := config.Networks.Zones
	if len(subnets) == 0 {
		subnets = []subnet{config.Networks.subnet}
	}
	if !slices.ContainsFunc(subnets, func(s subnet) bool { return !s.NATGateway.Enabled }) {
		status.Networks.OutboundAccessType = azurev1alpha1.OutboundAccessNATGateway
	}
	return json.Marshal(status)
}
