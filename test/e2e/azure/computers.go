package azure

import "github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v7"

// NameComputer gives a machine a computer name that differs from the VM's.
func (c *Cloud) NameComputer(machine, computer string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.machines.items[machine].Properties.OSProfile = &armcompute.OSProfile{ComputerName: &computer}
}
