package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/utils/ptr"

	azurev1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/azure/v1alpha1"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

const fieldKubernetesVersion = "spec.kubernetes.version"

// Selection is what follows from a Shoot alone: the releases that it gets, and their settings.
type Selection struct {
	Kubernetes release.Kubernetes
	// Images holds the chosen images by their name in the vector.
	// The in-tree fork, where it is chosen, is listed as the cloud-controller-manager.
	Images map[string]images.Choice
	// InTree is set for shoots that keep the in-tree fork, which needs no cloud-node-manager.
	InTree bool

	ControllerManager ControllerManager
	// NodeManager applies to the cloud-node-manager on Linux and on Windows.
	NodeManager NodeManager

	// Windows is nil while Windows is off, and when WindowsRefusal says why its settings cannot work. The rest of the Selection
	// is valid in spite of that refusal.
	Windows        *shootv1alpha1.Windows
	WindowsRefusal error
	// WindowsExecutable is the program's path inside the Windows image, with forward slashes.
	WindowsExecutable string

	// LapsedPin says why the shoot's pin has no effect. It is among the Warnings too.
	LapsedPin error
	Warnings  Warnings
	// Advice says what will go wrong with the Shoot as it is, each in the form "field: text". Unlike a warning it raises no
	// alert, because it may rightly apply for the shoot's whole life.
	Advice []string

	// The settings and needs are kept so that Assign can check other images against them.
	*settings
	needs
}

// ControllerManager holds the settings of the cloud-controller-manager.
type ControllerManager struct {
	Verbosity               int32
	NodeNotFoundGracePeriod time.Duration
	Tags                    map[string]string
}

// NodeManager holds the settings that all variants of the cloud-node-manager share.
type NodeManager struct {
	Verbosity          *int32
	BetaTopologyLabels bool
}

// Select chooses the images and the Windows variant for a Shoot. The error lists all that is wrong.
func Select(operator Operator, shoot *gardencorev1beta1.Shoot) (*Selection, error) {
	var config azurev1alpha1.ControlPlaneConfig
	// Ignore a config that cannot be read, so that it does not block Windows. For refuses it.
	_ = decode(shoot.Spec.Provider.ControlPlaneConfig, &config, refusal.Settings, fieldControlPlaneConfig)
	return selectFor(operator, shoot, needsOf(config, false))
}

func selectFor(operator Operator, shoot *gardencorev1beta1.Shoot, needs needs) (*Selection, error) {
	if err := checkProvider(shoot); err != nil {
		return nil, err
	}
	kubernetes, err := release.ParseKubernetes(shoot.Spec.Kubernetes.Version)
	if err != nil {
		return nil, refusal.New(refusal.Image, fieldKubernetesVersion, "%v. Correct it in the Shoot.", err)
	}

	settings := readSettings(shoot)
	s := selector{operator: operator}
	s.Selection = Selection{
		settings:          settings,
		needs:             needs,
		WindowsExecutable: operator.WindowsExecutable(),
		Kubernetes:        kubernetes,
		Images:            map[string]images.Choice{},
		InTree:            operator.keepsInTree(kubernetes.Minor),
		ControllerManager: ControllerManager{
			Verbosity:               ptr.Deref(settings.ccm.Verbosity, 2),
			NodeNotFoundGracePeriod: settings.nodeNotFoundGracePeriod(),
			Tags:                    settings.tags,
		},
		NodeManager: NodeManager{Verbosity: settings.cnm.Verbosity, BetaTopologyLabels: settings.cnm.BetaTopologyLabels},
		Warnings:    warningsOf(WarningIneffective, settings.ineffective...),
	}

	if operator.AddOn {
		s.refuseOwnerSettings()
	} else if s.selectControllerManager() {
		s.selectNodeManager()
		s.selectStorage()
	}
	s.selectWindows(shoot)

	if len(s.problems) > 0 {
		return nil, slices.Concat(s.problems, s.windowsProblems)
	}
	s.WindowsRefusal = s.windowsProblems.Err()
	return &s.Selection, nil
}

// selector builds a Selection and collects problems on the way.
type selector struct {
	Selection
	operator Operator
}

// resolve looks an image up in the vector, and refuses the shoot if there is none.
func (s *selector) resolve(name string) (images.Choice, bool) {
	choice, err := s.operator.Images.Resolve(name, s.Kubernetes)
	if err != nil {
		s.problems.Add(refusal.Image, fieldKubernetesVersion, "%v", err)
	}
	return choice, err == nil
}

func (s *selector) use(name string, choice images.Choice) {
	s.Images[name] = choice
	if choice.Warning != "" && !slices.Contains(s.Warnings.Texts(), choice.Warning) {
		s.warnOfImage(choice.Warning)
	}
}

func (s *selector) warnOfImage(text string) {
	s.Warnings = append(s.Warnings, Warning{WarningImage, text})
}

// releaseOf names the release of an image, which may be known by its digest alone.
func releaseOf(choice images.Choice) string {
	return cmp.Or(choice.Tag, choice.Image)
}

func (s *selector) selectControllerManager() bool {
	name := images.CloudControllerManager
	if s.InTree {
		name = images.CloudControllerManagerInTree
	}
	choice, ok := s.resolve(name)
	if !ok {
		return false
	}
	if s.InTree {
		choice.Reason = fmt.Sprintf("the in-tree fork, because the operator's outOfTreeSince is %s; %s", s.operator.Config.OutOfTreeSince, choice.Reason)
	}
	if pinned, ok := s.pin(); ok {
		choice = pinned
	}
	s.use(images.CloudControllerManager, choice)
	s.problems = append(s.problems, s.lacks(images.CloudControllerManager, choice)...)
	s.warnOfFeatureGates(choice)
	return true
}

// pin returns the pinned image, if there is one. A pin that no longer fits is ignored with a warning, so that it never blocks an
// upgrade.
func (s *selector) pin() (images.Choice, bool) {
	const field = fieldCCM + ".version"

	tag := s.ccm.Version
	if tag == "" {
		return images.Choice{}, false
	}
	if !isPin(tag) {
		s.refuse(field, "%q is not the tag of a release. Write one such as v1.34.13, without a repository.", tag)
		return images.Choice{}, false
	}

	var why string
	switch pinned, _ := release.ParseTag(tag); {
	case !s.operator.allowsPin(tag):
		why = fmt.Sprintf("it is not among the operator's pinnableVersions %v", s.operator.Config.PinnableVersions)
	case s.InTree:
		why = "this shoot keeps the in-tree fork"
	case pinned.Minor != s.Kubernetes.Minor:
		why = fmt.Sprintf("it is for Kubernetes %s, not %s", pinned.Minor, s.Kubernetes.Minor)
	default:
		choice, err := s.operator.Images.Pin(s.Kubernetes, tag)
		switch {
		case err != nil:
			why = err.Error()
		case imageref.Listed(s.operator.Config.DeniedImages, choice.Image):
			why = "the operator has listed its image under deniedImages"
		default:
			choice.Pinned = true
			return choice, true
		}
	}
	s.LapsedPin = refusal.New(refusal.Settings, s.field(field), "the pin %s has no effect, because %s. Change or remove it.", tag, why)
	s.warnOfImage(s.LapsedPin.Error())
	return images.Choice{}, false
}

func (s *selector) selectNodeManager() {
	if s.InTree {
		if s.NodeManager != (NodeManager{}) {
			s.refuse(fieldCNM, "%s", s.noNodeManager())
		}
		return
	}
	if choice, ok := s.resolve(images.CloudNodeManager); ok {
		s.use(images.CloudNodeManager, choice)
		s.problems = append(s.problems, s.lacks(images.CloudNodeManager, choice)...)
	}
}

func (s *selector) noNodeManager() string {
	return fmt.Sprintf("shoots older than Kubernetes %s keep the in-tree fork on this seed, and have no cloud-node-manager. Upgrade the shoot, or remove the block.",
		s.operator.Config.OutOfTreeSince)
}

func (s *selector) selectStorage() {
	s.checkDefaultClass()
	if s.Kubernetes.Minor < release.Storage {
		return
	}
	for _, name := range images.StorageNames() {
		if choice, ok := s.resolve(name); ok {
			s.use(name, choice)
		}
	}
}

// refuseOwnerSettings refuses what only the owner of the ControlPlane could put into effect.
func (s *selector) refuseOwnerSettings() {
	const remedy = "needs owner mode, but on this seed the extension only adds the Windows cloud-node-manager. %s"

	if s.ccm != (shootv1alpha1.CloudControllerManager{}) {
		s.refuse(fieldCCM, remedy, "Remove the block, or ask the operator for owner mode.")
	}
	if len(s.tags) > 0 {
		s.refuse(fieldTags, remedy, "Remove them, or ask the operator for owner mode.")
	}
	if s.storage != (shootv1alpha1.Storage{}) {
		s.refuse("storage", remedy, "Remove the block, or ask the operator for owner mode.")
	}
	if s.cnm.Windows == nil && s.NodeManager != (NodeManager{}) {
		s.refuse(fieldCNM, remedy, "Add a windows block, or remove these settings.")
	}
}
