package images

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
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

// point is a Kubernetes version as one number, which counts the patches from 1.0.0.
type point int

func pointOf(kubernetes release.Kubernetes) point {
	return point(int(kubernetes.Minor)*patchesPerMinor + min(kubernetes.Patch, patchesPerMinor-1))
}

func (p point) version() release.Kubernetes {
	return release.Kubernetes{Minor: release.Minor(p / patchesPerMinor), Patch: int(p % patchesPerMinor)}
}

// The points between which ranges are examined.
const (
	firstPoint = point(release.Oldest) * patchesPerMinor
	endPoint   = point(horizon+1) * patchesPerMinor
)

// span is a targetVersion: a range of Kubernetes versions.
type span struct {
	// text is empty for all versions.
	text string
	// bounds are in order. The range begins at the first, ends before the second, begins again at the third, and so on.
	bounds []point
	// minors are those that the range holds at least one patch of.
	minors []release.Minor
	// size is the number of versions in the range.
	size int
}

func parseSpan(text string) (span, error) {
	constraint, err := semver.NewConstraint(cmp.Or(text, "*"))
	if err != nil {
		return span{}, fmt.Errorf("%q is not a range of versions. Write one such as 1.34.x or '>= 1.32, < 1.35'", text)
	}

	s, inside := span{text: text}, false
	for _, p := range possibleBounds(text) {
		if allowed := p < endPoint && constraint.Check(p.version().Semver()); allowed != inside {
			s.bounds, inside = append(s.bounds, p), allowed
		}
	}
	for part := range slices.Chunk(s.bounds, 2) {
		s.size += int(part[1] - part[0])
		for minor := part[0].version().Minor; minor <= (part[1] - 1).version().Minor; minor++ {
			s.minors = append(s.minors, minor)
		}
	}
	s.minors = slices.Compact(s.minors)
	return s, nil
}

var versionInRange = regexp.MustCompile(`\d+\.\d+(\.\d+)?`)

// possibleBounds lists, in order, where a range can begin or end: at a version that it names, right after that
// version, or at either end of that version's minor.
func possibleBounds(text string) []point {
	points := []point{firstPoint, endPoint}
	for _, named := range versionInRange.FindAllString(text, -1) {
		if version, err := release.ParseKubernetes(named); err == nil {
			minor := pointOf(release.Kubernetes{Minor: version.Minor})
			points = append(points, minor, pointOf(version), pointOf(version)+1, minor+patchesPerMinor)
		}
	}
	slices.Sort(points)
	return keep(slices.Compact(points), func(p point) bool { return firstPoint <= p && p <= endPoint })
}

// boundsUpTo counts the bounds up to a point, and including it. The count is odd inside the range.
func (s span) boundsUpTo(p point) int {
	count, _ := slices.BinarySearch(s.bounds, p+1)
	return count
}

func (s span) allows(kubernetes release.Kubernetes) bool {
	return s.boundsUpTo(pointOf(kubernetes))%2 == 1
}

// isInside reports whether the range is a proper part of another.
func (s span) isInside(outer span) bool {
	for part := range slices.Chunk(s.bounds, 2) {
		if count := outer.boundsUpTo(part[0]); count%2 == 0 || outer.bounds[count] < part[1] {
			return false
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
