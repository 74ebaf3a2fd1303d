package ccmctl

import (
	"cmp"
	"slices"
	"strings"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/spf13/cobra"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan/placeholder"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

func newImagesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "images",
		Short: "Show and check which images shoots get",
		Example: `  # Before you roll out an overwrite:
  ccmctl images lint overwrite.yaml
  ccmctl images diff overwrite.yaml
  ccmctl images verify --overwrite overwrite.yaml`,
	}
	cmd.AddCommand(newExplainCommand(), newMatrixCommand(), newListCommand(), newLintCommand(), newImagesDiffCommand(), newVerifyCommand(),
		newFindCommand(), newUpdateCommand())
	return cmd
}

// offer is all that a shoot of one Kubernetes version can get. It is put together from the controller's own
// answers, so that no rule is stated twice.
type offer struct {
	Kubernetes string                         `json:"kubernetes"`
	Images     map[string]shootv1alpha1.Image `json:"images"`
	Windows    []windowsOffer                 `json:"windows"`
	Warnings   []string                       `json:"warnings,omitempty"`
	// Refusal says why a shoot of this version gets nothing.
	Refusal string `json:"refusal,omitempty"`

	choices map[string]images.Choice
	// inTree is set if the cloud-controller-manager is the in-tree fork.
	inTree bool
}

type windowsOffer struct {
	Mode     shootv1alpha1.WindowsMode `json:"mode"`
	Possible bool                      `json:"possible"`
	// FeatureGate must be turned on for the mode.
	FeatureGate string `json:"featureGate,omitempty"`
	// OnlyBuilds is set where the image is known to serve only some builds of Windows.
	OnlyBuilds []string `json:"onlyBuilds,omitempty"`
	Refusal    string   `json:"refusal,omitempty"`
}

func offerFor(operator plan.Operator, kubernetes release.Kubernetes) offer {
	o := offer{
		Kubernetes: kubernetes.String(),
		Images:     map[string]shootv1alpha1.Image{},
		Windows:    []windowsOffer{},
		choices:    map[string]images.Choice{},
	}
	shoot := &gardencorev1beta1.Shoot{}
	shoot.Spec.Kubernetes.Version = kubernetes.String()
	if err := o.add(operator, shoot); err != nil {
		o.Refusal = details(err)
		return o
	}
	for _, mode := range []shootv1alpha1.WindowsMode{shootv1alpha1.WindowsModeHostProcess, shootv1alpha1.WindowsModeService} {
		windows := o.tryWindows(operator, shoot.DeepCopy(), mode)
		// The agent needs only the executable, which it takes from any build.
		if windows.Possible && mode == shootv1alpha1.WindowsModeHostProcess {
			windows.OnlyBuilds = o.choices[images.CloudNodeManagerWindows].Release.OnlyWindowsBuilds()
		}
		o.Windows = append(o.Windows, windows)
	}
	return o
}

func (o *offer) tryWindows(operator plan.Operator, shoot *gardencorev1beta1.Shoot, mode shootv1alpha1.WindowsMode) windowsOffer {
	shoot.Spec.Extensions = placeholder.WindowsEntries(mode)
	if o.add(operator, shoot) == nil {
		return windowsOffer{Mode: mode, Possible: true}
	}

	shoot.Spec.Kubernetes.KubeAPIServer = &gardencorev1beta1.KubeAPIServerConfig{}
	shoot.Spec.Kubernetes.KubeAPIServer.FeatureGates = map[string]bool{release.HostProcessGate: true}
	if err := o.add(operator, shoot); err != nil {
		return windowsOffer{Mode: mode, Refusal: details(err)}
	}
	return windowsOffer{Mode: mode, Possible: true, FeatureGate: release.HostProcessGate}
}

// add records what a shoot gets, unless any part of it is refused.
func (o *offer) add(operator plan.Operator, shoot *gardencorev1beta1.Shoot) error {
	selection, err := plan.Select(operator, shoot)
	if err != nil {
		return err
	}
	if selection.WindowsRefusal != nil {
		return selection.WindowsRefusal
	}
	o.inTree = selection.InTree
	for name, choice := range selection.Images {
		o.choices[name] = choice
		o.Images[name] = shootv1alpha1.Image{Image: choice.Image, Reason: choice.Reason}
	}
	for _, warning := range selection.Warnings.Texts() {
		if !slices.Contains(o.Warnings, warning) {
			o.Warnings = append(o.Warnings, warning)
		}
	}
	return nil
}

// details leaves the fields out of a refusal, because they lead into a Shoot that the user never wrote.
func details(err error) string {
	var sentences []string
	for _, problem := range refusal.Of(err) {
		sentences = append(sentences, problem.Detail)
	}
	return cmp.Or(strings.Join(sentences, " "), err.Error())
}

// names lists the images of the offer in the order of the vector.
func (o *offer) names() []string {
	return slices.DeleteFunc(images.Names(), func(name string) bool { return o.choices[name].Image == "" })
}

// shortVersion leaves out a patch of 0, where the version stands for its minor.
func shortVersion(version string) string {
	return strings.TrimSuffix(version, ".0")
}
