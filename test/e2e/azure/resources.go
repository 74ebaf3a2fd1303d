package azure

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v7"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v12"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources"
)

// group is the content of the resource group.
type group struct {
	machines       collection[armcompute.VirtualMachine]
	interfaces     collection[armnetwork.Interface]
	loadBalancers  collection[armnetwork.LoadBalancer]
	addresses      collection[armnetwork.PublicIPAddress]
	routeTables    collection[armnetwork.RouteTable]
	securityGroups collection[armnetwork.SecurityGroup]
	// privateLinks stays empty. New releases look there before they remove a frontend.
	privateLinks collection[armnetwork.PrivateLinkService]

	addressesGiven int
}

// serveZones tells the zones of the region. Old releases list all providers, and new ones ask for one.
func (c *Cloud) serveZones() {
	providers := "/subscriptions/" + c.account.Subscription + "/providers"
	compute := &armresources.Provider{ID: new(providers + "/Microsoft.Compute"), ResourceTypes: []*armresources.ProviderResourceType{{
		ResourceType: new("virtualMachines"),
		ZoneMappings: []*armresources.ZoneMapping{{Location: &c.account.Location, Zones: []*string{new("1"), new("2"), new("3")}}},
	}}}
	c.handleSignedIn(http.MethodGet, *compute.ID, func(*http.Request) answer { return success(compute) })
	c.handleSignedIn(http.MethodGet, providers, func(*http.Request) answer {
		return success(armresources.ProviderListResult{Value: []*armresources.Provider{compute}})
	})
}

func (c *Cloud) serveResources() {
	c.machines.serve(c, "Microsoft.Compute/virtualMachines")
	c.interfaces.serve(c, "Microsoft.Network/networkInterfaces")
	c.loadBalancers.serve(c, "Microsoft.Network/loadBalancers")
	c.addresses.serve(c, "Microsoft.Network/publicIPAddresses")
	c.routeTables.serve(c, "Microsoft.Network/routeTables")
	c.securityGroups.serve(c, "Microsoft.Network/networkSecurityGroups")
	c.privateLinks.serve(c, "Microsoft.Network/privateLinkServices")

	c.loadBalancers.complete = func(balancer, _ *armnetwork.LoadBalancer) {
		for _, frontend := range balancer.Properties.FrontendIPConfigurations {
			frontend.ID = new(*balancer.ID + "/frontendIPConfigurations/" + *frontend.Name)
		}
		for _, pool := range balancer.Properties.BackendAddressPools {
			pool.ID = new(*balancer.ID + "/backendAddressPools/" + *pool.Name)
		}
	}
	c.loadBalancers.inUse = func(balancer *armnetwork.LoadBalancer) bool {
		return slices.ContainsFunc(balancer.Properties.BackendAddressPools, func(pool *armnetwork.BackendAddressPool) bool {
			return len(pool.Properties.BackendIPConfigurations) > 0
		})
	}
	c.addresses.complete = func(address, old *armnetwork.PublicIPAddress) {
		if old != nil {
			address.Properties.IPAddress = old.Properties.IPAddress
			return
		}
		c.addressesGiven++
		address.Properties.IPAddress = new(fmt.Sprint("203.0.113.", c.addressesGiven))
	}
	c.addresses.inUse = func(address *armnetwork.PublicIPAddress) bool { return address.Properties.IPConfiguration != nil }
}

// link fills in the references that Azure derives: the frontend that uses an address, and the members of a pool.
func (g *group) link() {
	for _, address := range g.addresses.items {
		address.Properties.IPConfiguration = nil
	}
	for _, balancer := range g.loadBalancers.items {
		for _, frontend := range balancer.Properties.FrontendIPConfigurations {
			if address := g.addressOf(frontend); address != nil {
				address.Properties.IPConfiguration = &armnetwork.IPConfiguration{ID: frontend.ID}
			}
		}
		for _, pool := range balancer.Properties.BackendAddressPools {
			pool.Properties = &armnetwork.BackendAddressPoolPropertiesFormat{}
			for _, member := range g.members(pool) {
				pool.Properties.BackendIPConfigurations = append(pool.Properties.BackendIPConfigurations, &armnetwork.InterfaceIPConfiguration{ID: member.ID})
			}
		}
	}
}

func (g *group) addressOf(frontend *armnetwork.FrontendIPConfiguration) *armnetwork.PublicIPAddress {
	if reference := frontend.Properties.PublicIPAddress; reference != nil {
		return g.addresses.items[path.Base(*reference.ID)]
	}
	return nil
}

func (g *group) members(pool *armnetwork.BackendAddressPool) (members []*armnetwork.InterfaceIPConfiguration) {
	for _, nic := range g.interfaces.items {
		for _, config := range nic.Properties.IPConfigurations {
			if slices.ContainsFunc(config.Properties.LoadBalancerBackendAddressPools, func(joined *armnetwork.BackendAddressPool) bool {
				return strings.EqualFold(*joined.ID, *pool.ID)
			}) {
				members = append(members, config)
			}
		}
	}
	return members
}

// AddInfrastructure creates the empty route table and security group that a shoot's Infrastructure would.
func (c *Cloud) AddInfrastructure(routeTable, securityGroup string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.routeTables.put(routeTable, &armnetwork.RouteTable{
		Location:   &c.account.Location,
		Properties: &armnetwork.RouteTablePropertiesFormat{Routes: []*armnetwork.Route{}},
	})
	c.securityGroups.put(securityGroup, &armnetwork.SecurityGroup{
		Location:   &c.account.Location,
		Properties: &armnetwork.SecurityGroupPropertiesFormat{SecurityRules: []*armnetwork.SecurityRule{}},
	})
}

// AddMachine creates a running VM with one network interface, and returns its ID.
func (c *Cloud) AddMachine(name, address string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	nic := interfaceOf(name)
	c.interfaces.put(nic, &armnetwork.Interface{Location: &c.account.Location, Properties: &armnetwork.InterfacePropertiesFormat{
		VirtualMachine: &armnetwork.SubResource{ID: new(c.machines.id(name))},
		IPConfigurations: []*armnetwork.InterfaceIPConfiguration{{
			ID:   new(c.interfaces.id(nic) + "/ipConfigurations/primary"),
			Name: new("primary"),
			Properties: &armnetwork.InterfaceIPConfigurationPropertiesFormat{
				Primary:                 new(true),
				PrivateIPAddress:        &address,
				PrivateIPAddressVersion: new(armnetwork.IPVersionIPv4),
			},
		}},
	}})
	c.machines.put(name, &armcompute.VirtualMachine{Location: &c.account.Location, Properties: &armcompute.VirtualMachineProperties{
		NetworkProfile: &armcompute.NetworkProfile{NetworkInterfaces: []*armcompute.NetworkInterfaceReference{{ID: new(c.interfaces.id(nic))}}},
		InstanceView:   &armcompute.VirtualMachineInstanceView{Statuses: []*armcompute.InstanceViewStatus{{Code: new("PowerState/running")}}},
	}})
	return c.machines.id(name)
}

// DeleteMachine deletes a VM and its network interface.
func (c *Cloud) DeleteMachine(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.machines.items, name)
	delete(c.interfaces.items, interfaceOf(name))
	c.link()
}

func interfaceOf(machine string) string { return machine + "-nic" }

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

// allowedBy reads both the fields for one value, which old releases write, and those for several.
func allowedBy(rule *armnetwork.SecurityRulePropertiesFormat) (allowed []string) {
	for _, address := range slices.Concat(rule.DestinationAddressPrefixes, []*string{rule.DestinationAddressPrefix}) {
		for _, port := range slices.Concat(rule.DestinationPortRanges, []*string{rule.DestinationPortRange}) {
			if address != nil && port != nil && *rule.Access == armnetwork.SecurityRuleAccessAllow {
				allowed = append(allowed, fmt.Sprintf("%s %s:%s", *rule.Protocol, *address, *port))
			}
		}
	}
	return allowed
}
