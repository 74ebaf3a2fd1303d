// Package live reads the facts about a running shoot that `ccmctl doctor` and `ccmctl windows` go by.
package live

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/kubernetes"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan/mutatingpolicy"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/windows"
)

const (
	// ResourceGroupLabel tells the cloud-controller-manager where to look for a Node's VM.
	ResourceGroupLabel = "kubernetes.azure.com/resource-group"
	// OSTaintKey is the key of OSTaint.
	OSTaintKey = "os"
	// OSTaint keeps pods that select no operating system off a Windows node.
	OSTaint = OSTaintKey + "=windows:NoSchedule"
)

// Unreadable says that a part of the shoot could not be read, and what to check.
func Unreadable(what string, err error) error {
	return fmt.Errorf("reading the shoot's %s: %w. Check that the kubeconfig is the shoot's admin kubeconfig, and that the shoot is awake", what, err)
}

// Minor returns the Kubernetes minor whose API a server offers.
func Minor(server discovery.ServerVersionInterface) (release.Minor, error) {
	info, err := server.ServerVersion()
	if err != nil {
		return 0, err
	}
	version := info.GitVersion
	if info.EmulationMinor != "" {
		version = "1." + info.EmulationMinor
	}
	parsed, err := release.ParseKubernetes(version)
	return parsed.Minor, err
}

// ServesPolicies reports whether a server has MutatingAdmissionPolicy in the version that the extension deploys.
func ServesPolicies(server discovery.ServerResourcesInterface, minor release.Minor) (bool, error) {
	served, err := server.ServerResourcesForGroupVersion(mutatingpolicy.APIVersionOf(minor))
	if apierrors.IsNotFound(err) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return slices.ContainsFunc(served.APIResources, func(resource metav1.APIResource) bool { return resource.Kind == mutatingpolicy.Kind }), nil
}

// OS returns a Node's operating system.
func OS(node *corev1.Node) corev1.OSName {
	return corev1.OSName(cmp.Or(node.Status.NodeInfo.OperatingSystem, node.Labels[corev1.LabelOSStable], string(corev1.Linux)))
}

var providerID = regexp.MustCompile(`(?i)^azure:///subscriptions/[^/]+/resourceGroups/([^/]+)/providers/Microsoft\.Compute/(?:virtualMachines/([^/]+)$)?`)

// VM returns the resource group and the name in a Node's providerID, in lower case, as Azure ignores case.
// Both are empty until the Node is initialised. An instance of a uniform scale set has no name.
func VM(node *corev1.Node) (group, name string) {
	match := providerID.FindStringSubmatch(strings.ToLower(node.Spec.ProviderID))
	if match == nil {
		return "", ""
	}
	return match[1], match[2]
}

// ResourceGroup returns the shoot's resource group, or "" if no Node shows it. It is that of Gardener's workers,
// or else the one that all Linux nodes without ResourceGroupLabel share.
func ResourceGroup(nodes []corev1.Node) string {
	shared, agreed := "", true
	for _, node := range nodes {
		switch group, _ := VM(&node); {
		case group == "" || OS(&node) != corev1.Linux:
		case node.Labels[v1beta1constants.LabelWorkerPool] != "":
			return group
		case node.Labels[ResourceGroupLabel] == "":
			shared = cmp.Or(shared, group)
			agreed = agreed && shared == group
		}
	}
	if !agreed {
		return ""
	}
	return shared
}

// Zoned reports whether one of Gardener's workers lies in a zone, such as westeurope-1. In a shoot without zones the
// label holds the number of a fault domain. A VM that was joined by hand may lie anywhere, so only workers count.
func Zoned(nodes []corev1.Node) bool {
	return slices.ContainsFunc(nodes, func(node corev1.Node) bool {
		return node.Labels[v1beta1constants.LabelWorkerPool] != "" && strings.Contains(node.Labels[corev1.LabelTopologyZone], "-")
	})
}

// AbsentHosts names the Windows hosts whose Node was deleted for a hibernation. Some may be back already.
func AbsentHosts(ctx context.Context, client kubernetes.Interface) ([]string, error) {
	configMap, err := client.CoreV1().ConfigMaps(metav1.NamespaceSystem).Get(ctx, windows.AbsentHosts, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return slices.Sorted(maps.Keys(configMap.Data)), nil
}
