package images

import (
	"cmp"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// IsDowngrade reports whether a move from one image reference to another leads to an older release.
func IsDowngrade(from, to string) bool {
	return CompareReleases(Choice{Tag: imageref.Tag(from)}, Choice{Tag: imageref.Tag(to)}) > 0
}

// CompareReleases orders two images of one name, and returns 0 where it cannot tell.
// It ignores what follows a version in a tag: that names a build, not a pre-release.
func CompareReleases(a, b Choice) int {
	// The in-tree fork and upstream number their releases differently, so only the Kubernetes minors compare.
	if imageref.IsForkVersion(a.Tag) != imageref.IsForkVersion(b.Tag) {
		releaseA, errA := release.ParseTag(imageref.Version(a.Tag))
		releaseB, errB := release.ParseTag(imageref.Version(b.Tag))
		if errA == nil && errB == nil {
			return cmp.Compare(releaseA.Minor, releaseB.Minor)
		}
	}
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
