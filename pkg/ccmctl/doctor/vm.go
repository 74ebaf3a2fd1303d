package doctor

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/live"
)

// lostVM describes what happens when the cloud-controller-manager does not find a Node's VM.
const lostVM = "The cloud-controller-manager cannot find the VM, so LoadBalancer Services fail, and the Node is deleted whenever it is not ready."

func (n node) misnamed() *Finding {
	_, vm := live.VM(n.Node)
	if vm == "" || vm == n.Name {
		return nil
	}
	return &Finding{
		nameMismatch,
		fmt.Sprintf("The node's VM is named %q. %s", vm, lostVM),
		"Delete the Node, and join the VM again under its own name, in lower case. That is the kubelet's --hostname-override.",
	}
}

func (n node) misplaced() *Finding {
	group, _ := live.VM(n.Node)
	expected := strings.ToLower(cmp.Or(n.Labels[live.ResourceGroupLabel], n.shoot.ResourceGroup))
	if group == "" || expected == "" || group == expected {
		return nil
	}
	remedy := fmt.Sprintf("Add the label to the kubelet's --node-labels, and run: kubectl label --overwrite node %s %s=%s", n.Name, live.ResourceGroupLabel, group)
	if len(validation.IsValidLabelValue(group)) > 0 {
		remedy = fmt.Sprintf("Move the VM to a resource group whose name can be the value of the label %s.", live.ResourceGroupLabel)
	}
	return &Finding{resourceGroup, fmt.Sprintf("The node's VM lies in the resource group %q, but is looked for in %q. %s", group, expected, lostVM), remedy}
}
