package images

import (
	"fmt"
	"slices"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// UpstreamRepository returns where upstream publishes an image that serves a Kubernetes minor, wherever it is pulled
// from now. The name must be one of Names.
func UpstreamRepository(name, image string, minor release.Minor) string {
	// A tag is published only in the repository of its own line.
	if tagged, ok := imageref.Release(image); ok && boundBySkew(name) {
		minor = tagged.Minor
	}
	return nearest(BuiltIn().builtIn[name], minor).repository
}

// ReleaseNotes returns the link to upstream's notes on a release. The name must be one of Names.
func ReleaseNotes(name string, version release.Version) string {
	return fmt.Sprintf("https://%s/releases/tag/%s", BuiltIn().builtIn[name][0].sourceRepository, version)
}

// NewestBuild returns the newest release that any entry for an image names. The name must be one of Names.
func (v *Vector) NewestBuild(name string) imageref.Build {
	var tags []string
	for _, e := range slices.Concat(v.builtIn[name], v.overwrite[name]) {
		tags = append(tags, e.tag)
	}
	return imageref.Builds(tags)[0]
}
