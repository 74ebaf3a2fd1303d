package cloudconfig

import (
	"slices"
	"strings"

	azurev1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/azure/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// Infrastructure holds the keys of a cloud config that name a shoot's Azure resources, and say how fast to call Azure.
type Infrastructure struct {
	Cloud             string `json:"cloud"`
	Location          string `json:"location"`
	ResourceGroup     string `json:"resourceGroup"`
	RouteTableName    string `json:"routeTableName"`
	SecurityGroupName string `json:"securityGroupName"`
	SubnetName        string `json:"subnetName"`
	VNetName          string `json:"vnetName"`
	VNetResourceGroup string `json:"vnetResourceGroup,omitempty"`
	LoadBalancerSKU   string `json:"loadBalancerSku"`
	// VMType is always written, because its default differs between releases.
	VMType string `json:"vmType"`

	Backoff         bool    `json:"cloudProviderBackoff"`
	BackoffRetries  int     `json:"cloudProviderBackoffRetries"`
	BackoffExponent float64 `json:"cloudProviderBackoffExponent"`
	BackoffSeconds  int     `json:"cloudProviderBackoffDuration"`
	BackoffJitter   float64 `json:"cloudProviderBackoffJitter"`

	RateLimit   bool `json:"cloudProviderRateLimit,omitempty"`
	ReadQPS     int  `json:"cloudProviderRateLimitQPS,omitempty"`
	ReadBucket  int  `json:"cloudProviderRateLimitBucket,omitempty"`
	WriteQPS    int  `json:"cloudProviderRateLimitQPSWrite,omitempty"`
	WriteBucket int  `json:"cloudProviderRateLimitBucketWrite,omitempty"`
}

// ReadInfrastructure derives the keys from a ControlPlane's region and infrastructure status.
// The rate limits grow with maxNodes, the largest size that the shoot may reach.
func ReadInfrastructure(region string, status azurev1alpha1.InfrastructureStatus, maxNodes int) (Infrastructure, error) {
	const prefix = "ControlPlane spec.infrastructureProviderStatus."

	var problems refusal.Problems
	require := func(field, value string) string {
		if value == "" {
			problems.Add(refusal.Infrastructure, field, "is missing. Reconcile the shoot, so that its Infrastructure reports it.")
		}
		return value
	}
	forNodes := func(field string, resources []azurev1alpha1.Resource) string {
		// A shoot may have one subnet per zone. Any of them will do, because the subnet is used only for internal load balancers.
		var name string
		if i := slices.IndexFunc(resources, isForNodes); i >= 0 {
			name = resources[i].Name
		}
		return require(prefix+field+"[purpose=nodes].name", name)
	}

	infrastructure := Infrastructure{
		Cloud:             cloudOf(region),
		Location:          require("ControlPlane spec.region", region),
		ResourceGroup:     require(prefix+"resourceGroup.name", status.ResourceGroup.Name),
		RouteTableName:    forNodes("routeTables", status.RouteTables),
		SecurityGroupName: forNodes("securityGroups", status.SecurityGroups),
		SubnetName:        forNodes("networks.subnets", status.Networks.Subnets),
		VNetName:          require(prefix+"networks.vnet.name", status.Networks.VNet.Name),
		VNetResourceGroup: status.Networks.VNet.ResourceGroup,
		LoadBalancerSKU:   "standard",
		VMType:            "vmss",

		Backoff:         true,
		BackoffRetries:  6,
		BackoffExponent: 1.5,
		BackoffSeconds:  5,
		BackoffJitter:   1,

		RateLimit:   true,
		ReadQPS:     max(maxNodes, 10),
		ReadBucket:  max(maxNodes, 100),
		WriteQPS:    max(maxNodes, 10),
		WriteBucket: max(maxNodes, 100),
	}
	if status.Zoned {
		infrastructure.VMType = "standard"
	}

	if identity := status.Identity; identity != nil && identity.ACRAccess {
		require(prefix+"identity.clientID", identity.ClientID)
	}
	switch outbound := status.Networks.OutboundAccessType; outbound {
	case "", azurev1alpha1.OutboundAccessLoadBalancer, azurev1alpha1.OutboundAccessNATGateway:
	default:
		problems.Add(refusal.Infrastructure, prefix+"networks.outboundAccessType",
			"%q needs a cloud config that this extension cannot write. Use LoadBalancer or NATGateway.", outbound)
	}
	if len(problems) > 0 {
		return Infrastructure{}, problems
	}
	return infrastructure, nil
}

// WithoutRateLimits drops the rate limits, for a program that ignores them. Its config then stays the same when a pool's maximum
// changes, and its pods do not restart.
func (i Infrastructure) WithoutRateLimits() Infrastructure {
	i.RateLimit, i.ReadQPS, i.ReadBucket, i.WriteQPS, i.WriteBucket = false, 0, 0, 0, 0
	return i
}

func isForNodes(resource azurev1alpha1.Resource) bool {
	return resource.Purpose == azurev1alpha1.PurposeNodes
}

// cloudOf returns the name of a region's cloud, in the spelling that every release knows. Newer releases treat an unknown name as
// the public cloud.
func cloudOf(region string) string {
	in := func(prefix string) bool { return strings.HasPrefix(strings.ToLower(region), prefix) }
	switch {
	case in("china"):
		return "AZURECHINACLOUD"
	case in("usgov"), in("usdod"), in("ussec"):
		return "AZUREUSGOVERNMENTCLOUD"
	default:
		return "AZUREPUBLICCLOUD"
	}
}
