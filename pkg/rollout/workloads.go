package rollout

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// Workload is a Deployment in the seed or a DaemonSet in the shoot.
type Workload struct {
	ManagedResource, Name string
}

// InShoot reports whether the workload is a DaemonSet.
func (w Workload) InShoot() bool {
	return w.ManagedResource != render.Seed
}

// ID identifies the workload of the shoot with that control plane namespace.
func (w Workload) ID(namespace string) managedresource.ID {
	if w.InShoot() {
		return managedresource.ID{Group: "apps", Kind: "DaemonSet", Namespace: metav1.NamespaceSystem, Name: w.Name}
	}
	return managedresource.ID{Group: "apps", Kind: "Deployment", Namespace: namespace, Name: w.Name}
}

// Container is a container of a Workload in which an image of the vector runs.
type Container struct {
	Workload
	Container string
}

var (
	diskController = Workload{render.Seed, "csi-driver-controller-disk"}
	fileController = Workload{render.Seed, "csi-driver-controller-file"}
	diskNode       = Workload{render.Shoot, "csi-driver-node-disk"}
	fileNode       = Workload{render.Shoot, "csi-driver-node-file"}
)

// Containers lists where each image of the vector runs. A test compares it with what is rendered.
var Containers = map[string][]Container{
	images.CloudControllerManager:  {{Workload{render.Seed, ccm.Name}, "azure-cloud-controller-manager"}},
	images.CloudNodeManager:        {{Workload{render.Shoot, cnm.LinuxName}, "cloud-node-manager"}},
	images.CloudNodeManagerWindows: {{Workload{render.ShootWindows, cnm.HostProcessName}, "cloud-node-manager"}},
	images.CSIDriverDisk:           {{diskController, "azure-csi-driver"}, {diskNode, "csi-driver"}},
	images.CSIDriverFile:           {{fileController, "azure-csi-driver"}, {fileNode, "csi-driver"}},
	images.CSIProvisioner:          {{diskController, "azure-csi-provisioner"}, {fileController, "azure-csi-provisioner"}},
	images.CSIAttacher:             {{diskController, "azure-csi-attacher"}, {fileController, "azure-csi-attacher"}},
	images.CSIResizer:              {{diskController, "azure-csi-resizer"}, {fileController, "azure-csi-resizer"}},
	images.CSISnapshotter:          {{diskController, "azure-csi-snapshotter"}, {fileController, "azure-csi-snapshotter"}},
	images.CSISnapshotController:   {{Workload{render.Seed, "csi-snapshot-controller"}, "azure-csi-snapshot-controller"}},
	images.CSINodeDriverRegistrar:  {{diskNode, "csi-node-driver-registrar"}, {fileNode, "csi-node-driver-registrar"}},
	images.CSILivenessProbe: {
		{diskController, "azure-csi-liveness-probe"}, {fileController, "azure-csi-liveness-probe"},
		{diskNode, "csi-liveness-probe"}, {fileNode, "csi-liveness-probe"},
	},
}
