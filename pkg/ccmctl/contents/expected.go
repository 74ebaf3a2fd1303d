package contents

import (
	"regexp"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// Expected is what an image must hold.
type Expected struct {
	// Name is the image's name in the vector.
	Name string
	// Command is how the rendered container starts the program. It is empty if the container uses the image's entrypoint.
	Command string
	// Version is the version that the image claims to be, such as v1.34.13 or v1.34. It is empty if it claims none.
	Version string
}

// mainPackages holds the end of each program's import path. It leaves out the module's major version, and also the repository's
// owner, so that a fork passes.
var mainPackages = map[string]string{
	images.CloudControllerManager:       "cloud-provider-azure/cmd/cloud-controller-manager",
	images.CloudControllerManagerInTree: "cloud-provider-azure/cmd/azure-cloud-controller-manager",
	images.CloudNodeManager:             "cloud-provider-azure/cmd/cloud-node-manager",
	images.CloudNodeManagerWindows:      "cloud-provider-azure/cmd/cloud-node-manager",
	images.CSIDriverDisk:                "azuredisk-csi-driver/pkg/azurediskplugin",
	images.CSIDriverFile:                "azurefile-csi-driver/pkg/azurefileplugin",
	images.CSIProvisioner:               "external-provisioner/cmd/csi-provisioner",
	images.CSIAttacher:                  "external-attacher/cmd/csi-attacher",
	images.CSIResizer:                   "external-resizer/cmd/csi-resizer",
	images.CSISnapshotter:               "external-snapshotter/cmd/csi-snapshotter",
	images.CSISnapshotController:        "external-snapshotter/cmd/snapshot-controller",
	images.CSILivenessProbe:             "livenessprobe/cmd/livenessprobe",
	images.CSINodeDriverRegistrar:       "node-driver-registrar/cmd/csi-node-driver-registrar",
}

var versionInTag = regexp.MustCompile(`^v?(\d+\.\d+(?:\.\d+)?)`)

// Expect says what an image must hold to serve under a name of the vector, for shoots of a Kubernetes version.
func Expect(operator plan.Operator, name, image string, kubernetes release.Kubernetes) Expected {
	expected := Expected{Name: name}
	switch name {
	case images.CloudControllerManager:
		expected.Command = ccm.Executable
	case images.CloudControllerManagerInTree:
		expected.Command = ccm.InTreeExecutable
	case images.CloudNodeManager:
		expected.Command = cnm.LinuxExecutable
	case images.CloudNodeManagerWindows:
		expected.Command = operator.WindowsExecutable()
	}

	if match := versionInTag.FindStringSubmatch(imageref.Tag(image)); match != nil {
		expected.Version = "v" + match[1]
	}
	// For a custom build or a bare digest, the overwrite may name the release under "version".
	if _, tagged := imageref.Release(image); !tagged && expected.Command != "" && name != images.CloudControllerManagerInTree {
		expected.Version = ""
		if choice, err := operator.Images.Resolve(name, kubernetes); err == nil && choice.Image == image && !choice.ReleaseAssumed {
			expected.Version = choice.Release.String()
		}
	}
	return expected
}
