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
	scaleSets      collection[armcompute.VirtualMachineScaleSet]
	subnets        collection[armnetwork.Subnet]
	interfaces     collection[armnetwork.Interface]
	loadBalancers  collection[armnetwork.LoadBalancer]
	addresses      collection[armnetwork.PublicIPAddress]
	routeTables    collection[armnetwork.RouteTable]
	securityGroups collection[armnetwork.SecurityGroup]
	// privateLinks stays empty. New releases look there before they remove a frontend.
	privateLinks collection[armnetwork.PrivateLinkService]

	addressesGiven, privateAddressesGiven int
	// scaleSet is the one that new machines join, if any.
	scaleSet *armcompute.SubResource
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
	c.scaleSets.serve(c, "Microsoft.Compute/virtualMachineScaleSets")
	c.interfaces.serve(c, "Microsoft.Network/networkInterfaces")
	c.loadBalancers.serve(c, "Microsoft.Network/loadBalancers")
	c.addresses.serve(c, "Microsoft.Network/publicIPAddresses")
	c.routeTables.serve(c, "Microsoft.Network/routeTables")
	c.securityGroups.serve(c, "Microsoft.Network/networkSecurityGroups")
	c.privateLinks.serve(c, "Microsoft.Network/privateLinkServices")

	c.loadBalancers.complete = func(balancer, old *armnetwork.LoadBalancer) {
		for _, frontend := range balancer.Properties.FrontendIPConfigurations {
			frontend.ID = new(*balancer.ID + "/frontendIPConfigurations/" + *frontend.Name)
			if subnet := frontend.Properties.Subnet; subnet != nil {
				frontend.Properties.Subnet = &armnetwork.Subnet{ID: subnet.ID}
				frontend.Properties.PrivateIPAddress = c.privateAddressFor(frontend, old)
			}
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
		if dns := address.Properties.DNSSettings; dns != nil && dns.DomainNameLabel != nil {
			dns.Fqdn = new(*dns.DomainNameLabel + "." + c.account.Location + ".cloudapp.azure.com")
		}
		if old != nil {
			address.Properties.IPAddress = old.Properties.IPAddress
			return
		}
		c.addressesGiven++
		address.Properties.IPAddress = new(fmt.Sprint("203.0.113.", c.addressesGiven))
	}
	c.addresses.inUse = func(address *armnetwork.PublicIPAddress) bool { return address.Properties.IPConfiguration != nil }
}

// privateAddressFor gives an internal frontend the static address that it asks for, or the one that it has, or a new one.
func (g *group) privateAddressFor(frontend *armnetwork.FrontendIPConfiguration, old *armnetwork.LoadBalancer) *string {
	if method := frontend.Properties.PrivateIPAllocationMethod; method != nil && *method == armnetwork.IPAllocationMethodStatic {
		return frontend.Properties.PrivateIPAddress
	}
	if old != nil {
		for _, before := range old.Properties.FrontendIPConfigurations {
			if strings.EqualFold(*before.Name, *frontend.Name) {
				return before.Properties.PrivateIPAddress
			}
		}
	}
	g.privateAddressesGiven++
	return new(fmt.Sprint("10.250.255.", g.privateAddressesGiven))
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

// AddSubnet creates the subnet 10.250.0.0/16, which internal load balancers need. There can be only one.
func (c *Cloud) AddSubnet(network, name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.subnets.serve(c, "Microsoft.Network/virtualNetworks/"+network+"/subnets")
	c.subnets.put(name, &armnetwork.Subnet{Properties: &armnetwork.SubnetPropertiesFormat{AddressPrefix: new("10.250.0.0/16")}})
}

// AddAddress creates a static public address, as the owner of a shoot would, and returns it.
func (c *Cloud) AddAddress(name string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.addresses.put(name, &armnetwork.PublicIPAddress{
		Location: &c.account.Location,
		SKU:      &armnetwork.PublicIPAddressSKU{Name: new(armnetwork.PublicIPAddressSKUNameStandard)},
		Properties: &armnetwork.PublicIPAddressPropertiesFormat{
			PublicIPAllocationMethod: new(armnetwork.IPAllocationMethodStatic),
			PublicIPAddressVersion:   new(armnetwork.IPVersionIPv4),
		},
	})
	return *c.addresses.items[name].Properties.IPAddress
}

// AddScaleSet creates the flexible scale set of a shoot without zones. Call it before AddMachine: lists of VMs ignore
// their filter, so every machine must be in it.
func (c *Cloud) AddScaleSet(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.scaleSets.put(name, &armcompute.VirtualMachineScaleSet{
		Location:   &c.account.Location,
		Properties: &armcompute.VirtualMachineScaleSetProperties{OrchestrationMode: new(armcompute.OrchestrationModeFlexible)},
	})
	c.scaleSet = &armcompute.SubResource{ID: new(c.scaleSets.id(name))}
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
		VirtualMachineScaleSet: c.scaleSet,
		OSProfile:              &armcompute.OSProfile{ComputerName: &name},
		NetworkProfile:         &armcompute.NetworkProfile{NetworkInterfaces: []*armcompute.NetworkInterfaceReference{{ID: new(c.interfaces.id(nic))}}},
		InstanceView:           &armcompute.VirtualMachineInstanceView{Statuses: []*armcompute.InstanceViewStatus{{Code: new("PowerState/running")}}},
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
