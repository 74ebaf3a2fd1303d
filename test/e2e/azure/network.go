package azure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v12"
)

// Network sums up what a cloud-controller-manager has made. It is the zero value if there is nothing.
type Network struct {
	// LoadBalancers holds names.
	LoadBalancers []string
	// Addresses holds the public addresses, whether used or not.
	Addresses []string
	// Forwarded holds the load balancers' rules, as "Tcp 203.0.113.1:443".
	Forwarded []string
	// Allowed holds what the security group lets in, in the same form.
	Allowed []string
	// Backends holds the private addresses in the load balancers' pools.
	Backends []string
	// Routes holds entries such as "100.96.1.0/24 via 10.250.0.4".
	Routes []string
}

// Network returns the present state.
func (c *Cloud) Network() (network Network) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for name, balancer := range c.loadBalancers.items {
		network.LoadBalancers = append(network.LoadBalancers, name)
		network.Forwarded = append(network.Forwarded, c.forwardedBy(balancer)...)
		for _, pool := range balancer.Properties.BackendAddressPools {
			for _, member := range c.members(pool) {
				network.Backends = append(network.Backends, *member.Properties.PrivateIPAddress)
			}
		}
	}
	for _, address := range c.addresses.items {
		network.Addresses = append(network.Addresses, *address.Properties.IPAddress)
	}
	for _, securityGroup := range c.securityGroups.items {
		for _, rule := range securityGroup.Properties.SecurityRules {
			network.Allowed = append(network.Allowed, allowedBy(rule.Properties)...)
		}
	}
	for _, table := range c.routeTables.items {
		for _, route := range table.Properties.Routes {
			network.Routes = append(network.Routes, *route.Properties.AddressPrefix+" via "+*route.Properties.NextHopIPAddress)
		}
	}
	return network
}

func (g *group) forwardedBy(balancer *armnetwork.LoadBalancer) (forwarded []string) {
	for _, frontend := range balancer.Properties.FrontendIPConfigurations {
		for _, rule := range balancer.Properties.LoadBalancingRules {
			if address := g.addressOf(frontend); address != nil && strings.EqualFold(*rule.Properties.FrontendIPConfiguration.ID, *frontend.ID) {
				forwarded = append(forwarded, fmt.Sprintf("%s %s:%d", *rule.Properties.Protocol, *address.Properties.IPAddress, *rule.Properties.FrontendPort))
			}
		}
	}
	return forwarded
}

func allowedBy(rule *armnetwork.SecurityRulePropertiesFormat) (allowed []string) {
	if *rule.Access != armnetwork.SecurityRuleAccessAllow {
		return nil
	}
	return destinationsOf(rule)
}

// destinationsOf reads both the fields for one value, which old releases write, and those for several.
func destinationsOf(rule *armnetwork.SecurityRulePropertiesFormat) (destinations []string) {
	for _, address := range slices.Concat(rule.DestinationAddressPrefixes, []*string{rule.DestinationAddressPrefix}) {
		for _, port := range slices.Concat(rule.DestinationPortRanges, []*string{rule.DestinationPortRange}) {
			if address != nil && port != nil {
				destinations = append(destinations, fmt.Sprintf("%s %s:%s", *rule.Protocol, *address, *port))
			}
		}
	}
	return destinations
}
