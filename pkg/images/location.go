package images

import (
	"strings"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// location is an image reference, or the parts of one that an overwrite entry gives.
type location struct {
	repository, tag, digest string
}

// pinsContent reports whether the location says what runs, and not only where it is pulled from.
func (l location) pinsContent() bool {
	return l.tag != "" || l.digest != ""
}

func (l location) String() string {
	return imageref.Reference{Repository: l.repository, Tag: l.tag, Digest: l.digest}.String()
}

func parseLocation(text string) (location, bool) {
	parsed, ok := imageref.Parse(text)
	return location{repository: parsed.Repository, tag: parsed.Tag, digest: parsed.Digest}, ok
}

// parseTag reads what Gardener accepts as a tag: a tag, a digest, or tag@digest.
func parseTag(text string) (location, bool) {
	const placeholder = "image"

	separator := ":"
	if strings.Contains(text, ":") && !strings.Contains(text, "@") {
		separator = "@"
	}
	l, ok := parseLocation(placeholder + separator + text)
	return location{tag: l.tag, digest: l.digest}, ok && l.repository == placeholder
}

// releaseOf returns nil for a free-form tag, and an error for a version that upstream never had.
func releaseOf(tag string) (*release.Release, error) {
	version := imageref.Version(tag)
	if version == "" {
		return nil, nil
	}
	parsed, err := release.ParseTag(version)
	if err != nil {
		return nil, err
	}
	return &parsed, nil
}
