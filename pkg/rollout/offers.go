package rollout

import (
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// Offers returns the image that the vector offers under a name for a Kubernetes version, or the zero Image.
type Offers func(name string, kubernetes release.Kubernetes) Image

// OffersOf returns what an operator's vector offers.
func OffersOf(operator plan.Operator) Offers {
	return func(name string, kubernetes release.Kubernetes) Image {
		choice, err := operator.Images.Resolve(name, kubernetes)
		if err != nil {
			return Image{}
		}
		if name == images.CloudNodeManagerWindows {
			return Image{choice.Image, operator.WindowsExecutable()}
		}
		return Image{Reference: choice.Image}
	}
}

// BuiltIn returns the built-in image of a Slot, or the zero Image.
func BuiltIn(slot Slot) Image {
	return OffersOf(plan.Operator{Images: images.BuiltIn()})(slot.Name(), release.Kubernetes{Minor: slot.Minor()})
}
