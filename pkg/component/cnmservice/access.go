package cnmservice

import (
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/workload"
)

// Two RoleBindings let kubelets read the token's Secret, and one of them is always empty.
const (
	// ListedHosts binds the hosts that the Shoot lists.
	ListedHosts = agentapi.TokenReaders
	// AdmittedHosts binds those that were admitted in the shoot. No ManagedResource holds it while it has any, so
	// nothing that happens on the seed can lose them.
	AdmittedHosts = "cloud-node-manager-windows-admitted-hosts"
)

const kubeletPrefix = "system:node:"

var allKubelets = rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: rbacv1.GroupKind, Name: "system:nodes"}

func tokenAccess(listed []string) []component.Object {
	objects := []component.Object{
		workload.Role(agentapi.TokenReaders, workload.Only(workload.Rule("", "secrets", "get"), agentapi.TokenSecret)),
		workload.RoleBinding(ListedHosts, agentapi.TokenReaders, kubelets(listed)...),
	}
	if len(listed) > 0 {
		// The resource manager ends all admissions by applying the empty binding.
		objects = append(objects, Admissions())
	}
	return objects
}

// Admissions returns the binding AdmittedHosts for these hosts.
func Admissions(hosts ...string) *rbacv1.RoleBinding {
	return workload.RoleBinding(AdmittedHosts, agentapi.TokenReaders, kubelets(hosts)...)
}

// HostsIn returns the hosts that a binding names.
func HostsIn(binding *rbacv1.RoleBinding) (hosts []string) {
	for _, subject := range binding.Subjects {
		if host, isKubelet := strings.CutPrefix(subject.Name, kubeletPrefix); isKubelet && subject.Kind == rbacv1.UserKind {
			hosts = append(hosts, host)
		}
	}
	return hosts
}

// OpenToAll reports whether a binding names all kubelets, as ListedHosts did before there were admissions.
func OpenToAll(binding *rbacv1.RoleBinding) bool {
	return slices.Contains(binding.Subjects, allKubelets)
}

func kubelets(nodes []string) (subjects []rbacv1.Subject) {
	for _, node := range slices.Compact(slices.Sorted(slices.Values(nodes))) {
		subjects = append(subjects, rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: rbacv1.UserKind, Name: kubeletPrefix + node})
	}
	return subjects
}
