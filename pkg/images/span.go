package images

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

const (
	// horizon is the last minor that ranges are examined for. A range that holds it counts as open.
	horizon release.Minor = 99
	// patchesPerMinor is more than any minor ever had. It lets ranges be compared by size.
	patchesPerMinor = 1000
)

var patchPattern = regexp.MustCompile(`\d+\.\d+\.(\d+)`)

// span is a targetVersion: a range of Kubernetes versions.
type span struct {
	// text is empty, and constraint nil, for all versions.
	text       string
	constraint *semver.Constraints
	// steps are the patches at which the range may begin or end, in order. Nothing changes between two of them.
	steps []int
	// minors are those that the range holds at least one patch of.
	minors []release.Minor
	// size is the number of versions in the range.
	size int
}

func parseSpan(text string) (span, error) {
	s := span{text: text, steps: []int{0}}
	if text != "" {
		var err error
		if s.constraint, err = semver.NewConstraint(text); err != nil {
			return span{}, fmt.Errorf("%q is not a range of versions. Write one such as 1.34.x or '>= 1.32, < 1.35'", text)
		}
	}
	for _, match := range patchPattern.FindAllStringSubmatch(text, -1) {
		if patch, err := strconv.Atoi(match[1]); err == nil && patch < patchesPerMinor-1 {
			s.steps = append(s.steps, patch, patch+1)
		}
	}
	slices.Sort(s.steps)
	s.steps = slices.Compact(s.steps)

	ends := slices.Concat(s.steps[1:], []int{patchesPerMinor})
	for minor := release.Oldest; minor <= horizon; minor++ {
		before := s.size
		for i, patch := range s.steps {
			if s.allows(release.Kubernetes{Minor: minor, Patch: patch}) {
				s.size += ends[i] - patch
			}
		}
		if s.size > before {
			s.minors = append(s.minors, minor)
		}
	}
	return s, nil
}

func (s span) allows(kubernetes release.Kubernetes) bool {
	return s.constraint == nil || s.constraint.Check(kubernetes.Semver())
}

// isInside reports whether the range is a proper part of another.
func (s span) isInside(outer span) bool {
	for _, minor := range s.minors {
		for _, patch := range slices.Concat(s.steps, outer.steps) {
			if version := (release.Kubernetes{Minor: minor, Patch: patch}); s.allows(version) && !outer.allows(version) {
				return false
			}
		}
	}
	return s.size < outer.size
}

func (s span) isOpen() bool {
	return slices.Contains(s.minors, horizon)
}

func (s span) String() string {
	if s.text == "" {
		return "all versions"
	}
	return s.text
}

// describeMinors puts sorted minors into words, such as "1.21, 1.23 to 1.25".
func describeMinors(minors []release.Minor) string {
	var runs []string
	for start := 0; start < len(minors); {
		end := start
		for end+1 < len(minors) && minors[end+1] == minors[end]+1 {
			end++
		}
		switch {
		case minors[end] == horizon:
			runs = append(runs, fmt.Sprintf("%s and later", minors[start]))
		case end == start+1:
			runs = append(runs, fmt.Sprintf("%s and %s", minors[start], minors[end]))
		case end > start:
			runs = append(runs, fmt.Sprintf("%s to %s", minors[start], minors[end]))
		default:
			runs = append(runs, minors[start].String())
		}
		start = end + 1
	}
	return strings.Join(runs, ", ")
}

func keep[T any](items []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
}
