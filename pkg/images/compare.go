package images

import (
	"cmp"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// CompareReleases orders two images of one name, and returns 0 where it cannot tell.
// It ignores what follows a version in a tag: that names a build, not a pre-release.
func CompareReleases(a, b Choice) int {
	if a.Release != (release.Release{}) {
		return cmp.Or(cmp.Compare(a.Release.Minor, b.Release.Minor), cmp.Compare(a.Release.Patch, b.Release.Patch))
	}
	versionA, errA := semver.NewVersion(a.Tag)
	versionB, errB := semver.NewVersion(b.Tag)
	if errA != nil || errB != nil {
		return 0
	}
	parts := func(v *semver.Version) []uint64 { return []uint64{v.Major(), v.Minor(), v.Patch()} }
	return slices.Compare(parts(versionA), parts(versionB))
}
