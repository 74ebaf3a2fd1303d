package azure

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v12"
)

// State is the resource group at one moment.
type State struct {
	// Resources holds the JSON of each, under a name such as loadBalancers/shoot--team--dev.
	Resources map[string]json.RawMessage
	// Vital lists what traffic depends on: addresses, rules, routes and the members of pools. Each line holds both
	// the name and the addresses, so that it is gone if either changes.
	Vital []string
}

// Record begins a new History.
func (c *Cloud) Record() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.history = []State{c.state()}
}

// History returns the State at the last Record, and the one after each write since.
func (c *Cloud) History() []State {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.history)
}

func (c *Cloud) recordWrite() {
	if c.history != nil {
		c.history = append(c.history, c.state())
	}
}

func (g *group) state() State {
	state := State{Resources: map[string]json.RawMessage{}}
	for _, resources := range []interface{ encodeInto(State) }{
		&g.machines, &g.scaleSets, &g.subnets, &g.interfaces, &g.loadBalancers, &g.addresses, &g.routeTables, &g.securityGroups, &g.privateLinks,
	} {
		resources.encodeInto(state)
	}

	add := func(format string, args ...any) { state.Vital = append(state.Vital, fmt.Sprintf(format, args...)) }
	for name, address := range g.addresses.items {
		add("public address %s: %s", name, *address.Properties.IPAddress)
		if dns := address.Properties.DNSSettings; dns != nil && dns.Fqdn != nil {
			add("DNS name %s: %s", *dns.Fqdn, *address.Properties.IPAddress)
		}
	}
	for _, balancer := range g.loadBalancers.items {
		state.Vital = append(state.Vital, g.vitalIn(balancer)...)
	}
	for _, securityGroup := range g.securityGroups.items {
		for _, rule := range securityGroup.Properties.SecurityRules {
			for _, destination := range destinationsOf(rule.Properties) {
				add("security rule %s: %s %s", *rule.Name, *rule.Properties.Access, destination)
			}
		}
	}
	for _, table := range g.routeTables.items {
		for _, route := range table.Properties.Routes {
			add("route %s: %s via %s", *route.Name, *route.Properties.AddressPrefix, *route.Properties.NextHopIPAddress)
		}
	}
	slices.Sort(state.Vital)
	return state
}

func (g *group) vitalIn(balancer *armnetwork.LoadBalancer) (vital []string) {
	addresses := map[string]string{}
	for _, frontend := range balancer.Properties.FrontendIPConfigurations {
		address := frontend.Properties.PrivateIPAddress
		if public := g.addressOf(frontend); public != nil {
			address = public.Properties.IPAddress
		}
		if address != nil {
			addresses[strings.ToLower(*frontend.ID)] = *address
			vital = append(vital, fmt.Sprintf("frontend %s/%s: %s", *balancer.Name, *frontend.Name, *address))
		}
	}
	for _, rule := range balancer.Properties.LoadBalancingRules {
		address := addresses[strings.ToLower(*rule.Properties.FrontendIPConfiguration.ID)]
		vital = append(vital, fmt.Sprintf("load-balancing rule %s/%s: %s %s:%d", *balancer.Name, *rule.Name, *rule.Properties.Protocol, address, *rule.Properties.FrontendPort))
	}
	for _, pool := range balancer.Properties.BackendAddressPools {
		for _, member := range g.members(pool) {
			vital = append(vital, fmt.Sprintf("member of pool %s/%s: %s", *balancer.Name, *pool.Name, *member.Properties.PrivateIPAddress))
		}
	}
	return vital
}
