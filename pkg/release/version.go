package release

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
)

// Version is the version of any upstream program, without what a build has appended to it.
type Version struct {
	Major, Minor, Patch int
}

var versionPattern = regexp.MustCompile(`^v?(\d{1,6})\.(\d{1,6})(?:\.(\d{1,6}))?`)

// ParseVersion reads the version at the start of a tag such as v1.34.7-7. It reports false for a free-form tag.
func ParseVersion(tag string) (Version, bool) {
	match := versionPattern.FindStringSubmatch(tag)
	if match == nil {
		return Version{}, false
	}
	number := func(digits string) int {
		value, _ := strconv.Atoi(digits) // a patch that is left out counts as 0
		return value
	}
	return Version{number(match[1]), number(match[2]), number(match[3])}, true
}

// Compare orders versions from old to new.
func (v Version) Compare(other Version) int {
	return cmp.Or(cmp.Compare(v.Major, other.Major), cmp.Compare(v.Minor, other.Minor), cmp.Compare(v.Patch, other.Patch))
}

// Line returns the first version of the same major and minor.
func (v Version) Line() Version {
	return Version{Major: v.Major, Minor: v.Minor}
}

func (v Version) String() string {
	return fmt.Sprintf("v%d.%d.%d", v.Major, v.Minor, v.Patch)
}
