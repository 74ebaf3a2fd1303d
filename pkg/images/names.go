package images

import (
	"slices"
)

// The names of the images in the vector.
const (
	CloudControllerManager       = "cloud-controller-manager"
	CloudControllerManagerInTree = "cloud-controller-manager-in-tree"
	CloudNodeManager             = "cloud-node-manager"
	CloudNodeManagerWindows      = "cloud-node-manager-windows"
	CSIDriverDisk                = "csi-driver-disk"
	CSIDriverFile                = "csi-driver-file"
	CSIProvisioner               = "csi-provisioner"
	CSIAttacher                  = "csi-attacher"
	CSIResizer                   = "csi-resizer"
	CSISnapshotter               = "csi-snapshotter"
	CSISnapshotController        = "csi-snapshot-controller"
	CSILivenessProbe             = "csi-liveness-probe"
	CSINodeDriverRegistrar       = "csi-node-driver-registrar"
)

var (
	// cloudProviderNames are the images that the skew policy binds.
	cloudProviderNames = []string{CloudControllerManager, CloudControllerManagerInTree, CloudNodeManager, CloudNodeManagerWindows}
	storageNames       = []string{
		CSIDriverDisk, CSIDriverFile, CSIProvisioner, CSIAttacher, CSIResizer,
		CSISnapshotter, CSISnapshotController, CSILivenessProbe, CSINodeDriverRegistrar,
	}
)

// Names lists the images in the vector.
func Names() []string {
	return slices.Concat(cloudProviderNames, storageNames)
}

// StorageNames lists the images of the CSI drivers and their sidecars.
func StorageNames() []string {
	return slices.Clone(storageNames)
}

func boundBySkew(name string) bool {
	return slices.Contains(cloudProviderNames, name)
}
