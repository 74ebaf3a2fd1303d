package ccm

import (
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/workload"
)

const (
	ownRole = "extensions.gardener.cloud:azure-cloud-provider:" + Name

	// providerAccount is what the Azure provider inside the program acts as.
	providerAccount = "azure-cloud-provider"
	providerRole    = "system:" + providerAccount
	// providerLease guards every change to a load balancer.
	providerLease = "aks-managed-resource-locker"
)

// ShootObjects returns the permissions in the shoot. The program acts as itself only to watch and to lead;
// each of its controllers acts as a ServiceAccount of its own, and three of those have built-in roles.
func ShootObjects() []component.Object {
	var (
		self, provider = workload.Account(Name), workload.Account(providerAccount)
		accounts       = []string{"node-controller", "route-controller", "service-controller", providerAccount}

		events = workload.Rule("", "events", "create", "patch", "update")
		// RBAC cannot narrow "create" to a name.
		createLeases = workload.Rule("coordination.k8s.io", "leases", "create")
		holdLease    = workload.Rule("coordination.k8s.io", "leases", "get", "update")
	)

	objects := []component.Object{
		workload.ClusterRole(ownRole,
			workload.Rule("", "nodes", "list", "watch"),
			workload.Rule("", "services", "list", "watch"),
			workload.Rule("discovery.k8s.io", "endpointslices", "list", "watch"),
			events,
		),
		workload.ClusterRoleBinding(ownRole, ownRole, self),
		workload.Role(ownRole,
			createLeases,
			workload.Only(holdLease, Name),
			workload.Rule("", "serviceaccounts", "create"),
			workload.Only(workload.Rule("", "serviceaccounts", "get"), accounts...),
			workload.Only(workload.Rule("", "serviceaccounts/token", "create"), accounts...),
		),
		workload.RoleBinding(ownRole, ownRole, self),

		// The metrics port asks the API server who is calling, and whether they may.
		workload.ClusterRoleBinding(ownRole+":auth-delegator", "system:auth-delegator", self),
		workload.RoleBinding(ownRole+":auth-reader", "extension-apiserver-authentication-reader", self),

		workload.ClusterRole(providerRole, workload.Rule("", "nodes", "get", "patch"), events),
		workload.ClusterRoleBinding(providerRole, providerRole, provider),
		workload.Role(providerRole, createLeases, workload.Only(holdLease, providerLease)),
		workload.RoleBinding(providerRole, providerRole, provider),
	}
	// The egress Services leave with the same ManagedResource, and only this program can release them.
	for _, object := range objects {
		workload.Keep(object)
	}
	return objects
}
