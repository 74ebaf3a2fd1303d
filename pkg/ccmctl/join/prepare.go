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
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/kubernetes"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/live"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/linuxonly"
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

// Prepare checks that the VM can join the shoot, and works out how.
func Prepare(ctx context.Context, client kubernetes.Interface, request Request) (*Join, error) {
	j := &Join{request: request, Node: request.Node, Server: request.Server.Server, Warnings: []string{}}
	for _, step := range []func(context.Context, kubernetes.Interface) error{j.readMode, j.checkAllowed, j.readNodes, j.readDNS, j.readVersion} {
		if err := step(ctx, client); err != nil {
			return nil, err
		}
	}
	j.Kubernetes, j.KubeletFlags = j.minor.String(), j.flags()

	if _, err := os.Stat(filepath.Dir(filepath.Clean(request.Directory))); err != nil {
		return nil, fmt.Errorf("--output-dir: %w. Create that directory first", err)
	}
	for _, name := range []string{bootstrapFile, configFile, flagsFile, scriptFile} {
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

func unreadable(what string, err error) error {
	return fmt.Errorf("reading the shoot's %s: %w. Check that the kubeconfig is the shoot's admin kubeconfig, and that the shoot is awake", what, err)
}

func (j *Join) readMode(ctx context.Context, client kubernetes.Interface) error {
	configMap, err := client.CoreV1().ConfigMaps(agentapi.Namespace).Get(ctx, agentapi.ConfigMap, metav1.GetOptions{})
	if err == nil {
		var record agentapi.Record
		if record, err = agentapi.ParseRecord(configMap.Data[agentapi.RecordKey]); record.Mode == agentapi.ModeService {
			j.Mode = shootv1alpha1.WindowsModeService
			return nil
		}
	}
	if err != nil && !apierrors.IsNotFound(err) {
		return unreadable("ConfigMap "+agentapi.ConfigMap, err)
	}

	_, err = client.AppsV1().DaemonSets(metav1.NamespaceSystem).Get(ctx, cnm.HostProcessName, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return errors.New("Windows is off in this shoot, so nothing would initialise the Node. " +
			"Set cloudNodeManager.windows.mode in the Shoot's azure-cloud-provider entry, and wait until the shoot is reconciled")
	} else if err != nil {
		return unreadable("DaemonSet "+cnm.HostProcessName, err)
	}
	j.Mode = shootv1alpha1.WindowsModeHostProcess
	return nil
}

func (j *Join) checkAllowed(ctx context.Context, client kubernetes.Interface) error {
	if j.Mode != shootv1alpha1.WindowsModeService {
		return nil
	}
	binding, err := client.RbacV1().RoleBindings(agentapi.Namespace).Get(ctx, agentapi.TokenReaders, metav1.GetOptions{})
	if err != nil {
		return unreadable("RoleBinding "+agentapi.TokenReaders, err)
	}
	if !slices.ContainsFunc(binding.Subjects, func(s rbacv1.Subject) bool { return s.Name == "system:nodes" || s.Name == "system:node:"+j.Node }) {
		return fmt.Errorf("cloudNodeManager.windows.nodes does not list %s. Add it in the Shoot, and wait until the shoot is reconciled", j.Node)
	}
	return nil
}

func (j *Join) readNodes(ctx context.Context, client kubernetes.Interface) error {
	nodes, err := client.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return unreadable("Nodes", err)
	}
	if i := slices.IndexFunc(nodes.Items, func(node corev1.Node) bool { return node.Name == j.Node }); i >= 0 {
		if live.OS(&nodes.Items[i]) != corev1.Windows {
			return fmt.Errorf("the shoot already has a Linux node named %s. Create a VM with another name", j.Node)
		}
		j.Warnings = append(j.Warnings, fmt.Sprintf("the Node %s exists, and a kubelet sets its taints and labels only on a new one. "+
			"Unless this VM is only renewing its certificate, delete the Node first.", j.Node))
	}

	// While the shoot's group is unknown the label is set anyway. It does no harm if it names that group.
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
		return unreadable("version", err)
	}
	served, err := live.ServesPolicies(client.Discovery(), j.minor)
	if err != nil {
		return unreadable("list of APIs", err)
	}
	if !served {
		j.Warnings = append(j.Warnings, linuxonly.Advice(j.minor))
	}
	return nil
}

func (j *Join) readDNS(ctx context.Context, client kubernetes.Interface) error {
	service, err := client.CoreV1().Services(metav1.NamespaceSystem).Get(ctx, "kube-dns", metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		j.Warnings = append(j.Warnings, "the shoot has no Service kube-system/kube-dns, so pods will not resolve Services. Set clusterDNS in "+configFile+".")
	case err != nil:
		return unreadable("Service kube-dns", err)
	default:
		j.clusterDNS = service.Spec.ClusterIPs
	}
	return nil
}
