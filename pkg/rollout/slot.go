package rollout

import (
	"slices"
	"strings"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// Slot is an image's name in the vector with a Kubernetes minor, such as "csi-attacher 1.34". A proof holds for one Slot.
type Slot string

// SlotOf returns the Slot of one of a shoot's images. The in-tree fork has its own, because its flags differ.
func SlotOf(name string, minor release.Minor, inTree bool) Slot {
	if name == images.CloudControllerManager && inTree {
		name = images.CloudControllerManagerInTree
	}
	return Slot(name + " " + minor.String())
}

// SlotIn returns the Slot of one of the images in a status. Only the in-tree fork comes without a cloud-node-manager.
func SlotIn(status shootv1alpha1.Status, name string) Slot {
	kubernetes, _ := release.ParseKubernetes(status.Kubernetes) // A status with images always has a valid version.
	_, hasNodeManager := status.Images[images.CloudNodeManager]
	return SlotOf(name, kubernetes.Minor, !hasNodeManager)
}

// Name returns the image's name in the vector.
func (s Slot) Name() string {
	name, _, _ := strings.Cut(string(s), " ")
	return name
}

// Minor returns the Kubernetes minor.
func (s Slot) Minor() release.Minor {
	_, minor, _ := strings.Cut(string(s), " ")
	kubernetes, _ := release.ParseKubernetes(minor) // An invalid Slot gets the zero minor, which no shoot has.
	return kubernetes.Minor
}

func (s Slot) previous() Slot {
	return SlotOf(s.Name(), s.Minor()-1, false)
}

// servedBy reports whether an image from another Slot is known to work in this one. A CSI image always is. Any other must have a
// release that the version skew policy allows for this minor.
func (s Slot) servedBy(image string) bool {
	builtFor, known := imageref.Release(image)
	return slices.Contains(images.StorageNames(), s.Name()) || (known && builtFor.Serves(s.Minor()))
}

// Image is a full image reference. For Windows it also has the path of the executable inside the image.
type Image struct {
	Reference  string `json:"reference"`
	Executable string `json:"executable,omitempty"`
}
