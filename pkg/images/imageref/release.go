package imageref

import (
	"regexp"
	"strings"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

var versionPattern = regexp.MustCompile(`^v?1\.\d+(\.\d+)?`)

// Version finds the version in a tag, whatever a build has appended to it. It returns "" for a free-form tag.
func Version(tag string) string {
	return versionPattern.FindString(tag)
}

// IsForkVersion recognises the tags of v1.21 and v1.22, which the in-tree fork had and upstream never did.
func IsForkVersion(tag string) bool {
	parsed, err := release.ParseTag(Version(tag))
	return err == nil && !strings.HasPrefix(parsed.String(), "v"+parsed.Minor.String()+".") &&
		strings.HasPrefix(strings.TrimPrefix(tag, "v"), parsed.Minor.String())
}

// Release returns the upstream release that an image's tag names, if it names one.
func Release(image string) (release.Release, bool) {
	tag := Tag(image)
	parsed, err := release.ParseTag(Version(tag))
	return parsed, err == nil && !IsForkVersion(tag)
}
