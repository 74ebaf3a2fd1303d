package images

import (
	_ "crypto/sha256" // The reference parser accepts only digests whose hash is linked in.
	_ "crypto/sha512"
	"strings"

	"github.com/distribution/reference"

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
	text := l.repository
	if l.tag != "" {
		text += ":" + l.tag
	}
	if l.digest != "" {
		text += "@" + l.digest
	}
	return text
}

func parseLocation(text string) (location, bool) {
	parsed, err := reference.Parse(text)
	named, isNamed := parsed.(reference.Named)
	if err != nil || !isNamed {
		return location{}, false
	}
	l := location{repository: named.Name()}
	if tagged, ok := parsed.(reference.Tagged); ok {
		l.tag = tagged.Tag()
	}
	if digested, ok := parsed.(reference.Digested); ok {
		l.digest = digested.Digest().String()
	}
	return l, true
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
