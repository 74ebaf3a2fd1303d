package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// Assigned is the image that a rollout gives one shoot for one name in the vector.
type Assigned struct {
	// Image is empty if every image that could serve the shoot is denied.
	Image string
	// LastGood is the image that a rollback would bring back, if there is one.
	LastGood string
	// Executable is the program's path inside the Windows image.
	Executable string
}

// ReasonKept is the Reason of an image that a rollout gives a shoot in place of the vector's.
const ReasonKept = "kept by the rollout"

// Assign returns a Selection with the assigned images, which are keyed by name. A setting that one of them does not support is
// postponed, with a warning. The same holds for a last good image, because a rollback replaces only the image and keeps its
// flags.
func (s *Selection) Assign(assignment map[string]Assigned) (*Selection, error) {
	next := s.forChecks()
	next.Images, next.Warnings = maps.Clone(s.Images), slices.Clone(s.Warnings)

	for _, name := range slices.Sorted(maps.Keys(assignment)) {
		assigned, selected := assignment[name], s.Images[name]
		if assigned.Image == "" {
			next.refuseDenied(name, selected)
			continue
		}
		choice := s.choiceOf(name, assigned.Image)
		if assigned.Image != selected.Image {
			next.postponeSettings(name, choice, fmt.Sprintf("until %s is rolled out, because the shoot's present release %s lacks it", selected.Image, choice.Release))
		}
		if assigned.LastGood != "" {
			lastGood := s.choiceOf(name, assigned.LastGood)
			next.postponeSettings(name, lastGood, fmt.Sprintf("for as long as the shoot may return to %s, which lacks it", lastGood.Image))
			choice.Lacks |= lastGood.Lacks
		}
		next.Images[name] = choice
		next.WindowsExecutable = cmp.Or(assigned.Executable, next.WindowsExecutable)
	}
	if len(next.problems) > 0 {
		return nil, next.problems
	}
	return &next.Selection, nil
}

// forChecks returns a selector with a copy of the Selection, so that checks do not change the original.
func (s *Selection) forChecks() *selector {
	settings := *s.settings
	settings.problems, settings.windowsProblems = nil, nil
	next := &selector{Selection: *s}
	next.settings = &settings
	return next
}

func (s *selector) refuseDenied(name string, selected images.Choice) {
	const text = "the operator has denied %s, and no other image can serve Kubernetes %s. The operator must offer another one."
	if name != images.CloudNodeManagerWindows {
		s.problems.Add(refusal.Image, fieldKubernetesVersion, text, selected.Image, s.Kubernetes.Minor)
		return
	}
	delete(s.Images, name)
	s.Windows, s.WindowsRefusal = nil, refusal.New(refusal.Windows, s.field(fieldWindowsMode), text, selected.Image, s.Kubernetes.Minor)
}

// choiceOf describes an image that replaces the selected one of that name. If its tag names no release, it is assumed to have the
// selected image's release.
func (s *Selection) choiceOf(name, image string) images.Choice {
	selected := s.Images[name]
	if image == selected.Image {
		return selected
	}
	choice := images.Choice{Image: image, Tag: imageref.Tag(image), Reason: ReasonKept, Release: selected.Release, ReleaseAssumed: true, Lacks: selected.Lacks}
	if known, ok := imageref.Release(image); ok && selected.Release != (release.Release{}) {
		choice.Release, choice.ReleaseAssumed = known, false
	}
	if lacks, ok := images.CSILacks(name, image); ok {
		choice.Lacks = lacks
	}
	return choice
}

// CanRun reports whether the shoot can run an image in place of the selected one, once the settings that the image lacks are
// postponed. The version skew policy, the kind of credentials and the Windows mode cannot be postponed.
func (s *Selection) CanRun(name, image string) bool {
	if image == s.Images[name].Image {
		return true
	}
	choice, checks := s.choiceOf(name, image), s.forChecks()
	if !choice.ReleaseAssumed && !choice.Release.Serves(s.Kubernetes.Minor) {
		return false
	}
	checks.postponeSettings(name, choice, "")
	return len(checks.lacks(name, choice)) == 0
}

// CanReplace reports whether an image accepts every flag and config key that the deployed one was given. It can then replace that
// image in the stored objects, without rendering them anew.
func (s *Selection) CanReplace(name, deployed, image string) bool {
	choice, present, checks := s.choiceOf(name, image), s.choiceOf(name, deployed), s.forChecks()
	checks.postponeSettings(name, present, "")
	return s.CanRun(name, image) && len(checks.lacks(name, choice)) == 0 && choice.Lacks&^present.Lacks == 0
}

// postponeSettings drops the settings that an image lacks, and adds a warning for each. howLong completes the warning's text.
func (s *selector) postponeSettings(name string, image images.Choice, howLong string) {
	lacking := s.lacks(name, image)
	s.Warnings = slices.Clip(s.Warnings)
	for _, problem := range lacking {
		s.warnOfImage(fmt.Sprintf("%s: waits %s.", problem.Field, howLong))
	}
	for _, setting := range s.tooNewFor(name, image) {
		setting.unset(&s.Selection)
	}
	if name == images.CloudControllerManager {
		s.featureGates = maps.Clone(s.featureGates)
		maps.DeleteFunc(s.featureGates, func(gate string, _ bool) bool {
			return !s.InTree && !image.ReleaseAssumed && image.Release.SurelyLacksGate(gate)
		})
	}
}
