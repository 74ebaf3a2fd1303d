package imageref

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// Build is a tag that names a release, such as v1.34.13, v1.34.13-2 or v1.34.13-windows-hpc-1.
type Build struct {
	Tag     string
	Version release.Version
	// shape is what stays the same from release to release: the leading v, and a variant such as -windows-hpc.
	shape string
	// rebuild is -1 for a bare tag. That floats from rebuild to rebuild, so any of those is preferred to it.
	rebuild int
}

var (
	buildPattern      = regexp.MustCompile(`^(v?)\d+\.\d+\.\d+((?:-[a-z]+)*)(?:-(\d{1,3}))?$`)
	preReleasePattern = regexp.MustCompile(`-(alpha|beta|rc|pre|preview|dev|nightly|snapshot)\b`)
)

// ParseBuild reports false for a pre-release, and for a tag of any other form.
func ParseBuild(tag string) (Build, bool) {
	match := buildPattern.FindStringSubmatch(tag)
	if match == nil || preReleasePattern.MatchString(match[2]) {
		return Build{}, false
	}
	rebuild, err := strconv.Atoi(match[3])
	if err != nil {
		rebuild = -1
	}
	version, ok := release.ParseVersion(tag)
	return Build{Tag: tag, Version: version, shape: match[1] + match[2], rebuild: rebuild}, ok
}

// Builds returns the tags that name a release, newest first.
func Builds(tags []string) []Build {
	var builds []Build
	for _, tag := range tags {
		if build, ok := ParseBuild(tag); ok {
			builds = append(builds, build)
		}
	}
	slices.SortFunc(builds, func(a, b Build) int { return cmp.Or(b.compare(a), cmp.Compare(a.Tag, b.Tag)) })
	return slices.Compact(builds)
}

func (b Build) compare(other Build) int {
	return cmp.Or(b.Version.Compare(other.Version), cmp.Compare(b.rebuild, other.rebuild))
}

// Updates picks, from what Builds returned, the newer patches and rebuilds of the same line and shape.
func (b Build) Updates(builds []Build) (updates []Build) {
	for _, other := range builds {
		if other.shape == b.shape && other.Version.Line() == b.Version.Line() && other.compare(b) > 0 {
			updates = append(updates, other)
		}
	}
	return updates
}

// IsUpdate reports whether an image's tag names a newer patch or rebuild of the same line and shape as another image's.
func IsUpdate(image, of string) bool {
	present, ok := ParseBuild(Tag(of))
	return ok && len(present.Updates(Builds([]string{Tag(image)}))) > 0
}

// LaterLines picks, from what Builds returned, the newest build of the same shape in each later line.
func (b Build) LaterLines(builds []Build) (later []Build) {
	for _, other := range builds {
		if other.shape == b.shape && other.Version.Line().Compare(b.Version.Line()) > 0 {
			later = append(later, other)
		}
	}
	return slices.CompactFunc(later, func(a, b Build) bool { return a.Version.Line() == b.Version.Line() })
}
