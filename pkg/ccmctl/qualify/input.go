package qualify

import (
	"encoding/json"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	securityconstants "github.com/gardener/gardener/pkg/apis/security/v1alpha1/constants"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	azurev1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/azure/v1alpha1"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

const (
	seedNamespace     = "shoot--qualify--case"
	genericKubeconfig = "generic-token-kubeconfig-0a1b2c3d"

	// These values appear nowhere by chance, so that a search for them finds every leak.
	clientID       = "made-up-client-id"
	clientSecret   = "made-up-client-secret"   // #nosec G101 -- made up
	federatedToken = "made-up-federated-token" // #nosec G101 -- made up
)

// Input returns what a seed would know about the shoot. The caller may change it.
func (c Case) Input() plan.Input {
	var config azurev1alpha1.ControlPlaneConfig
	if c.setting == commonSettings {
		config.CloudControllerManager.FeatureGates = map[string]bool{"AllAlpha": false, "AllBeta": true}
		config.Storage = azurev1alpha1.Storage{ManagedDefaultStorageClass: new(false), ManagedDefaultVolumeSnapshotClass: new(false)}
	}
	return plan.Input{
		Shoot:              c.shootResource(),
		Credentials:        c.credentials(),
		ClusterAnnotations: map[string]string{v1beta1constants.AnnotationKeyGenericTokenKubeconfigSecretName: genericKubeconfig},
		ControlPlane: &extensionsv1alpha1.ControlPlane{
			ObjectMeta: metav1.ObjectMeta{Namespace: seedNamespace, Name: "case"},
			Spec: extensionsv1alpha1.ControlPlaneSpec{
				DefaultSpec:                  extensionsv1alpha1.DefaultSpec{Type: azurev1alpha1.ProviderType, ProviderConfig: raw(config)},
				Region:                       c.network().region,
				SecretRef:                    corev1.SecretReference{Namespace: seedNamespace, Name: v1beta1constants.SecretNameCloudProvider},
				InfrastructureProviderStatus: raw(c.network().status()),
			},
		},
	}
}

func (c Case) shootResource() *gardencorev1beta1.Shoot {
	shoot := &gardencorev1beta1.Shoot{
		ObjectMeta: metav1.ObjectMeta{Namespace: "garden-qualify", Name: "case"},
		Spec: gardencorev1beta1.ShootSpec{
			Region:      c.network().region,
			Kubernetes:  gardencorev1beta1.Kubernetes{Version: c.Kubernetes.String()},
			Hibernation: &gardencorev1beta1.Hibernation{Enabled: new(c.Hibernated)},
			Networking:  &gardencorev1beta1.Networking{Pods: new("100.96.0.0/11")},
			Provider:    gardencorev1beta1.Provider{Type: azurev1alpha1.ProviderType, Workers: []gardencorev1beta1.Worker{{Name: "linux", Maximum: 30}}},
			Extensions:  []gardencorev1beta1.Extension{{Type: shootv1alpha1.ExtensionType, ProviderConfig: raw(c.settings())}},
		},
		Status: gardencorev1beta1.ShootStatus{AdvertisedAddresses: []gardencorev1beta1.ShootAdvertisedAddress{
			{Name: v1beta1constants.AdvertisedAddressInternal, URL: "https://api.case.invalid"},
		}},
	}
	if c.network().overlay {
		shoot.Spec.Networking.Type = new("cilium")
		shoot.Spec.Networking.ProviderConfig = &runtime.RawExtension{Raw: []byte(`{"overlay":{"enabled":true}}`)}
	}

	switch c.setting {
	case gateOn, gateOff:
		shoot.Spec.Kubernetes.KubeAPIServer = &gardencorev1beta1.KubeAPIServerConfig{}
		shoot.Spec.Kubernetes.KubeAPIServer.FeatureGates = map[string]bool{release.HostProcessGate: c.setting == gateOn}
	case commonSettings:
		const prefix = "azure.provider.extensions.gardener.cloud/"
		shoot.Spec.Kubernetes.VerticalPodAutoscaler = &gardencorev1beta1.VerticalPodAutoscaler{Enabled: true}
		shoot.Annotations = map[string]string{
			prefix + "volume-attach-limit":                   "8",
			prefix + "reserved-data-disk-slot-num":           "1",
			prefix + "convert-rw-caching-mode-for-intree-pv": "true",
			prefix + "enable-volume-attributes-class":        "true",
		}
	}
	return shoot
}

func (c Case) credentials() *corev1.Secret {
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: seedNamespace, Name: v1beta1constants.SecretNameCloudProvider},
		Data: map[string][]byte{
			"tenantID":       []byte("made-up-tenant"),
			"subscriptionID": []byte("made-up-subscription"),
			"clientID":       []byte(clientID),
		},
	}
	if c.WorkloadIdentity {
		secret.Labels = map[string]string{securityconstants.LabelPurpose: securityconstants.LabelPurposeWorkloadIdentityTokenRequestor}
		secret.Data[securityconstants.DataKeyToken] = []byte(federatedToken)
	} else {
		secret.Data["clientSecret"] = []byte(clientSecret)
	}
	return secret
}

func (l layout) status() azurev1alpha1.InfrastructureStatus {
	forNodes := func(name string) []azurev1alpha1.Resource {
		return []azurev1alpha1.Resource{{Name: name, Purpose: azurev1alpha1.PurposeNodes}}
	}
	status := azurev1alpha1.InfrastructureStatus{
		Zoned:          !l.scaleSet,
		ResourceGroup:  azurev1alpha1.Named{Name: "group"},
		Networks:       azurev1alpha1.Networks{VNet: azurev1alpha1.VNet{Name: "vnet"}, Subnets: forNodes("subnet")},
		RouteTables:    forNodes("routes"),
		SecurityGroups: forNodes("workers"),
	}
	if l.natGateway {
		status.Networks.OutboundAccessType = azurev1alpha1.OutboundAccessNATGateway
		status.Networks.Subnets = append(status.Networks.Subnets, forNodes("subnet-z2")...)
	}
	if l.foreignVNet {
		status.Networks.VNet.ResourceGroup = "network-group"
	}
	if l.registryIdentity {
		status.Identity = &azurev1alpha1.Identity{ClientID: "registry-identity", ACRAccess: true}
	}
	return status
}

func raw(value any) *runtime.RawExtension {
	data, err := json.Marshal(value)
	utilruntime.Must(err) // API types always marshal.
	return &runtime.RawExtension{Raw: data}
}
