package workload

import (
	rbacv1 "k8s.io/api/rbac/v1"
)

// NodeManagerRules is all that a cloud-node-manager may do, on any operating system.
func NodeManagerRules() []rbacv1.PolicyRule {
	return []rbacv1.PolicyRule{
		Rule("", "nodes", "get", "list", "watch", "update", "patch"),
		Rule("", "nodes/status", "patch"),
	}
}
