// Package v1alpha1 holds the parts of gardener-extension-provider-azure's kinds that this extension reads.
// That extension owns and validates them, and adds fields over time, so they are decoded leniently.
package v1alpha1

// ProviderType is the type of an Azure shoot and of its ControlPlane.
const ProviderType = "azure"

// ControlPlaneConfig is a ControlPlane's providerConfig.
type ControlPlaneConfig struct {
	CloudControllerManager CloudControllerManagerConfig `json:"cloudControllerManager,omitzero"`
	Storage                Storage                      `json:"storage,omitzero"`
}

// CloudControllerManagerConfig holds the cloud-controller-manager's feature gates.
type CloudControllerManagerConfig struct {
	FeatureGates map[string]bool `json:"featureGates,omitempty"`
}

// Storage says whether the classes named "default" are marked as the default ones. Both default to true.
type Storage struct {
	ManagedDefaultStorageClass        *bool `json:"managedDefaultStorageClass,omitempty"`
	ManagedDefaultVolumeSnapshotClass *bool `json:"managedDefaultVolumeSnapshotClass,omitempty"`
}

// InfrastructureStatus is a ControlPlane's infrastructureProviderStatus.
type InfrastructureStatus struct {
	// Zoned is false for shoots whose machines run in a flexible scale set.
	Zoned          bool       `json:"zoned,omitempty"`
	ResourceGroup  Named      `json:"resourceGroup"`
	Networks       Networks   `json:"networks"`
	RouteTables    []Resource `json:"routeTables"`
	SecurityGroups []Resource `json:"securityGroups"`
	Identity       *Identity  `json:"identity,omitempty"`
}

// Named is an Azure resource known by its name.
type Named struct {
	Name string `json:"name"`
}

// Resource is an Azure resource that was created for a purpose.
type Resource struct {
	Name    string `json:"name"`
	Purpose string `json:"purpose"`
}

// PurposeNodes marks the resources that a shoot's machines use.
const PurposeNodes = "nodes"

// Networks describes a shoot's network.
type Networks struct {
	VNet    VNet       `json:"vnet"`
	Subnets []Resource `json:"subnets"`
	// OutboundAccessType defaults to OutboundAccessLoadBalancer.
	OutboundAccessType string `json:"outboundAccessType,omitempty"`
}

// The ways in which traffic leaves a shoot.
const (
	OutboundAccessLoadBalancer = "LoadBalancer"
	OutboundAccessNATGateway   = "NATGateway"
)

// VNet is a virtual network. ResourceGroup is set when it lies outside the shoot's own.
type VNet struct {
	Name          string `json:"name"`
	ResourceGroup string `json:"resourceGroup,omitempty"`
}

// Identity is the managed identity of a shoot's machines.
type Identity struct {
	ClientID string `json:"clientID"`
	// ACRAccess lets kubelets pull from Azure Container Registry with this identity.
	ACRAccess bool `json:"acrAccess,omitempty"`
}
