package join

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/kubernetes"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/live"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan/mutatingpolicy"
)

// NodeName returns the name that a VM's Node must have.
func NodeName(vm string) (string, error) {
	name := strings.ToLower(vm)
	// The kubelet also puts the name into a label.
	if len(validation.IsDNS1123Subdomain(name)) > 0 || len(validation.IsValidLabelValue(vm)) > 0 {
		return "", fmt.Errorf("a VM named %q cannot be a Node, which must have its VM's name. "+
			"Create one whose name has at most 63 letters, digits, hyphens and dots, and starts and ends with a letter or digit", vm)
	}
	return name, nil
}

const longestComputerName = 15

// canBeComputerName applies Azure's rules for Windows to a Node's name.
func canBeComputerName(node string) bool {
	return len(node) <= longestComputerName && !strings.Contains(node, ".") && strings.Trim(node, "0123456789") != ""
}

// Prepare checks that the VM can join the shoot, and works out how.
func Prepare(ctx context.Context, client kubernetes.Interface, request Request) (*Join, error) {
	j := &Join{request: request, Node: request.Node, Server: request.Server.Server, KubeletFlags: []string{}, Files: []string{}, Warnings: []string{}}
	steps := []func(context.Context, kubernetes.Interface) error{j.readMode, j.checkAccess, j.readNodes}
	if !request.AdmitOnly {
		steps = append(steps, j.readDNS, j.readClientCA, j.readVersion)
	}
	for _, step := range steps {
		if err := step(ctx, client); err != nil {
			return nil, err
		}
	}
	if request.AdmitOnly {
		return j, nil
	}
	j.Kubernetes, j.KubeletFlags = j.minor.String(), j.flags()

	if _, err := os.Stat(filepath.Dir(filepath.Clean(request.Directory))); err != nil {
		return nil, fmt.Errorf("--output-dir: %w. Create that directory first", err)
	}
	for _, name := range j.names() {
		path := filepath.Join(request.Directory, name)
		if _, err := os.Lstat(path); err == nil {
			return nil, fmt.Errorf("--output-dir: %s exists. Remove it, or name another directory", path)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("--output-dir: %w", err)
		}
		j.Files = append(j.Files, path)
	}
	return j, nil
}

func (j *Join) readNodes(ctx context.Context, client kubernetes.Interface) error {
	nodes, err := client.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return live.Unreadable("Nodes", err)
	}
	existing := slices.IndexFunc(nodes.Items, func(node corev1.Node) bool { return node.Name == j.Node })
	if existing >= 0 && live.OS(&nodes.Items[existing]) != corev1.Windows {
		return fmt.Errorf("the shoot already has a Linux node named %s. Create a VM with another name", j.Node)
	}
	if j.request.AdmitOnly {
		return nil
	}
	if existing >= 0 {
		j.Warnings = append(j.Warnings, fmt.Sprintf("the Node %s exists, and a kubelet sets its taints and labels only on a new one. "+
			"Unless this VM is only renewing its certificate, delete the Node first.", j.Node))
	}

	j.zoned = live.Zoned(nodes.Items)
	if !j.zoned && !canBeComputerName(j.Node) {
		return fmt.Errorf("no Windows computer can be named %s, and no worker of this shoot lies in a zone. Without zones the cloud-controller-manager "+
			"finds a VM by its computer name, and deletes a Node of any other name. Create a VM whose name is also its computer name: "+
			"at most %d letters, digits and hyphens, and not only digits", j.Node, longestComputerName)
	}

	// If the shoot's resource group is unknown, set the label anyway. It does no harm if it names that same group.
	if group := j.request.ResourceGroup; group != "" && !strings.EqualFold(group, live.ResourceGroup(nodes.Items)) {
		if len(validation.IsValidLabelValue(group)) > 0 {
			return fmt.Errorf("--resource-group: %q cannot be the value of the label %s. Move the VM to a group whose name has "+
				"at most 63 letters, digits, hyphens, underscores and dots, and starts and ends with a letter or digit", group, live.ResourceGroupLabel)
		}
		j.groupLabel = strings.ToLower(group)
	}
	if j.groupLabel == "" {
		j.Warnings = append(j.Warnings, "the VM must lie in the shoot's resource group, and deleting the shoot then deletes the VM and its disks. "+
			"If it lies elsewhere, name its group with --resource-group.")
	}
	return nil
}

func (j *Join) readVersion(_ context.Context, client kubernetes.Interface) (err error) {
	if j.minor, err = live.Minor(client.Discovery()); err != nil {
		return live.Unreadable("version", err)
	}
	served, err := live.ServesPolicies(client.Discovery(), j.minor)
	if err != nil {
		return live.Unreadable("list of APIs", err)
	}
	if !served {
		j.Warnings = append(j.Warnings, mutatingpolicy.Advice(j.minor))
	}
	return nil
}

func (j *Join) readDNS(ctx context.Context, client kubernetes.Interface) error {
	service, err := client.CoreV1().Services(metav1.NamespaceSystem).Get(ctx, "kube-dns", metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		j.Warnings = append(j.Warnings, "the shoot has no Service kube-system/kube-dns, so pods will not resolve Services. Set clusterDNS in "+configFile+".")
	case err != nil:
		return live.Unreadable("Service kube-dns", err)
	default:
		j.clusterDNS = service.Spec.ClusterIPs
	}
	return nil
}
