// Package cnm describes the cloud-node-manager as a DaemonSet, on Linux and on Windows.
package cnm

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/confinement"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/workload"
)

const (
	containerName = "cloud-node-manager"
	nodeNameEnv   = "NODE_NAME"
)

// Flags holds the settings that reach every variant as flags.
type Flags struct {
	// WaitForRoutes keeps a node's network unavailable until the cloud-controller-manager has routed to it.
	WaitForRoutes      bool
	BetaTopologyLabels bool
	Verbosity          *int32
}

// Args returns the flags. It leaves defaults out, because old releases stop at a flag that they lack.
func (f Flags) Args() []string {
	args := []string{fmt.Sprintf("--wait-routes=%t", f.WaitForRoutes)}
	if f.BetaTopologyLabels {
		args = append(args, "--enable-deprecated-beta-topology-labels=true")
	}
	if f.Verbosity != nil {
		args = append(args, fmt.Sprintf("--v=%d", *f.Verbosity))
	}
	return args
}

// Values is what both DaemonSets are configured with.
type Values struct {
	Flags
	Image string
	// Confine lets each pod change only its own Node.
	Confine bool
}

// container returns the program's container. The command is always set: some images name a wrong entrypoint.
func (v Values) container(executable string, args ...string) corev1.Container {
	command := append([]string{executable, "--node-name=$(" + nodeNameEnv + ")"}, v.Args()...)
	return corev1.Container{
		Name:            containerName,
		Image:           v.Image,
		ImagePullPolicy: corev1.PullIfNotPresent,
		Command:         append(command, args...),
		Env:             []corev1.EnvVar{workload.NodeNameEnv(nodeNameEnv)},
		Resources:       workload.Requests("10m", "50Mi"),
	}
}

// identity returns the ServiceAccount of one variant, with its permissions and their limits.
func (v Values) identity(name string, os corev1.OSName) []component.Object {
	objects := []component.Object{
		workload.ServiceAccount(name),
		workload.ClusterRole(name, workload.NodeManagerRules()...),
		workload.ClusterRoleBinding(name, name, workload.Account(name)),
	}
	if v.Confine {
		objects = append(objects, confinement.Objects(name, name, os)...)
	}
	return objects
}

func selector(name string) map[string]string {
	return map[string]string{"k8s-app": name}
}
