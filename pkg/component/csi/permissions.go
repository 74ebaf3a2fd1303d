package csi

import (
	snapshotv1 "github.com/kubernetes-csi/external-snapshotter/client/v8/apis/volumesnapshot/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/confinement"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/workload"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/providerazure"
)

const (
	rolePrefix = providerazure.RolePrefix
	pluginRole = rolePrefix + "csi-driver"

	core      = corev1.GroupName
	storage   = storagev1.GroupName
	snapshots = snapshotv1.GroupName
)

// permissions returns the role that the node plugins share, and a bound role for each of Accounts.
func permissions() []component.Object {
	objects := []component.Object{workload.ClusterRole(pluginRole,
		workload.Rule(core, "nodes", "get"),
		// A volume may name a Secret in any namespace.
		workload.Rule(core, "secrets", "get"),
		workload.Rule(storage, "csinodes", "get"),
	)}

	rules := controllerRules()
	for _, account := range Accounts() {
		role := rolePrefix + account
		objects = append(objects,
			workload.ClusterRole(role, rules[account]...),
			workload.ClusterRoleBinding(role, role, workload.Account(account)),
		)
		if electsLeader := account != diskController && account != fileController; electsLeader {
			objects = append(objects,
				workload.Role(role, readAnd(coordinationv1.GroupName, "leases", "create", "update", "delete")),
				workload.RoleBinding(role, role, workload.Account(account)),
			)
		}
	}
	return objects
}

// taintRemoval lets the disk plugin lift the taint disk.csi.azure.com/agent-not-ready from its own Node.
func taintRemoval(account string) []component.Object {
	return append(confinement.OwnNode(account),
		workload.ClusterRole(account, workload.Rule(core, "nodes", "patch")),
		workload.ClusterRoleBinding(account, account, workload.Account(account)),
	)
}

func controllerRules() map[string][]rbacv1.PolicyRule {
	// A class may name a Secret in any namespace, which the sidecar then passes to the driver.
	classSecrets := workload.Rule(core, "secrets", "get")

	return map[string][]rbacv1.PolicyRule{
		diskController: {
			eventsAnd(),
			readAnd(core, "nodes"),
			workload.Rule(core, "persistentvolumeclaims", "get"),
			workload.Rule(core, "persistentvolumes", "get", "list", "update"),
			readAnd(storage, "volumeattachments"),
		},
		fileController: {
			// The driver keeps the keys of storage accounts in Secrets.
			workload.Rule(core, "secrets", "get", "create"),
		},
		provisioner: {
			classSecrets,
			eventsAnd("get", "list", "watch"),
			readAnd(core, "nodes"),
			readAnd(core, "persistentvolumeclaims", "update"),
			readAnd(core, "persistentvolumes", "create", "patch", "delete"),
			readAnd(coordinationv1.GroupName, "leases", "create", "update", "patch", "delete"),
			workload.Rule(snapshots, "volumesnapshotcontents", "get", "list"),
			readAnd(snapshots, "volumesnapshots", "update"),
			readAnd(storage, "csinodes"),
			readAnd(storage, "storageclasses"),
			readAnd(storage, "volumeattachments"),
			workload.Rule(storage, "volumeattributesclasses", "get"),
		},
		attacher: {
			classSecrets,
			eventsAnd(),
			readAnd(core, "nodes", "update", "patch"),
			readAnd(core, "persistentvolumes", "update", "patch"),
			readAnd(storage, "csinodes"),
			readAnd(storage, "volumeattachments", "update", "patch"),
			workload.Rule(storage, "volumeattachments/status", "patch"),
		},
		snapshotter: {
			eventsAnd("list", "watch"),
			workload.Rule(core, "secrets", "get", "list"),
			readAnd(snapshots, "volumesnapshotclasses"),
			readAnd(snapshots, "volumesnapshotcontents", "create", "update", "patch", "delete"),
			workload.Rule(snapshots, "volumesnapshotcontents/status", "update", "patch"),
		},
		resizer: {
			classSecrets,
			eventsAnd("list", "watch"),
			readAnd(core, "persistentvolumeclaims"),
			workload.Rule(core, "persistentvolumeclaims/status", "update", "patch"),
			readAnd(core, "persistentvolumes", "update", "patch"),
			readAnd(core, "pods"),
			readAnd(storage, "volumeattributesclasses"),
		},
		snapshotController: {
			eventsAnd("list", "watch"),
			readAnd(core, "persistentvolumeclaims", "update"),
			readAnd(core, "persistentvolumes"),
			readAnd(snapshots, "volumesnapshotclasses"),
			readAnd(snapshots, "volumesnapshotcontents", "create", "update", "patch", "delete"),
			workload.Rule(snapshots, "volumesnapshotcontents/status", "patch"),
			readAnd(snapshots, "volumesnapshots", "create", "update", "patch"),
			workload.Rule(snapshots, "volumesnapshots/status", "update", "patch"),
			readAnd(storage, "storageclasses"),
		},
	}
}

// readAnd grants what an informer needs, and the further verbs.
func readAnd(group, resource string, verbs ...string) rbacv1.PolicyRule {
	return workload.Rule(group, resource, append([]string{"get", "list", "watch"}, verbs...)...)
}

// eventsAnd grants what an event recorder needs, and the further verbs.
func eventsAnd(verbs ...string) rbacv1.PolicyRule {
	return workload.Rule(core, "events", append([]string{"create", "update", "patch"}, verbs...)...)
}
