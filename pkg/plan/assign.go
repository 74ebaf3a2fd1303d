package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// Assignment is what a rollout gives one shoot in place of the vector's images.
type Assignment struct {
	// Images holds them by their name in the vector.
	Images map[string]images.Choice
	// WindowsExecutable is the program's path inside the Windows image, if it is not the operator's.
	WindowsExecutable string
}

// Assign returns a Selection with the assigned images. The settings that these lack wait, with a warning.
// Credentials and the Windows mode cannot wait, and are refused instead.
func (s *Selection) Assign(assignment Assignment) (*Selection, error) {
	if len(assignment.Images) == 0 {
		return s, nil
	}
	settings := *s.settings
	settings.problems, settings.windowsProblems = nil, nil
	next := selector{Selection: *s}
	next.settings, next.Images, next.Warnings = &settings, maps.Clone(s.Images), slices.Clone(s.Warnings)
	next.WindowsExecutable = cmp.Or(assignment.WindowsExecutable, s.WindowsExecutable)

	for _, name := range slices.Sorted(maps.Keys(assignment.Images)) {
		choice := assignment.Images[name]
		next.postponeSettings(name, choice)
		next.Images[name] = choice
		if lacking := next.lacks(name, choice); name == images.CloudNodeManagerWindows && len(lacking) > 0 {
			delete(next.Images, name)
			next.Windows, next.WindowsRefusal = nil, lacking
		} else {
			next.problems = append(next.problems, lacking...)
		}
	}
	if len(next.problems) > 0 {
		return nil, next.problems
	}
	return &next.Selection, nil
}

// postponeSettings drops the settings that the assigned image of a name lacks, until the selected one is rolled out.
func (s *selector) postponeSettings(name string, assigned images.Choice) {
	lacking := s.lacks(name, assigned)
	for _, problem := range lacking {
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s: waits until %s is rolled out, because the shoot's present release %s lacks it.",
			problem.Field, s.Images[name].Image, assigned.Release))
	}
	switch {
	case name == images.CloudControllerManager:
		if !assigned.Release.Has(release.NodeNotFoundGracePeriod) {
			s.ControllerManager.NodeNotFoundGracePeriod = 0
		}
		s.featureGates = maps.Clone(s.featureGates)
		maps.DeleteFunc(s.featureGates, func(gate string, _ bool) bool {
			return !s.InTree && !assigned.ReleaseAssumed && assigned.Release.SurelyLacksGate(gate)
		})
	case len(lacking) > 0 && !assigned.Release.Has(release.BetaTopologyLabels):
		s.NodeManager.BetaTopologyLabels = false
	}
}
