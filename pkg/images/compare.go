package images

import (
	"cmp"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// CompareReleases orders two images of one name, and returns 0 where it cannot tell.
// It ignores what follows a version in a tag: that names a build, not a pre-release.
func CompareReleases(a, b Choice) int {
	if a.Release != (release.Release{}) {
		return cmp.Or(cmp.Compare(a.Release.Minor, b.Release.Minor), cmp.Compare(a.Release.Patch, b.Release.Patch))
	}
	versionA, okA := release.ParseVersion(a.Tag)
	versionB, okB := release.ParseVersion(b.Tag)
	if !okA || !okB {
		return 0
	}
	return versionA.Compare(versionB)
}
