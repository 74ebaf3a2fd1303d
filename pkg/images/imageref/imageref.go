// Package imageref takes image references apart, and compares them.
package imageref

import (
	_ "crypto/sha256" // The reference parser accepts only digests whose hash is linked in.
	_ "crypto/sha512"
	"slices"
	"strings"

	"github.com/distribution/reference"
)

// Reference holds the parts of an image reference. The tag and the digest may be empty.
type Reference struct {
	Repository, Tag, Digest string
}

// Parse takes a reference apart. It reports false if the text is none.
func Parse(image string) (Reference, bool) {
	parsed, err := reference.Parse(image)
	named, isNamed := parsed.(reference.Named)
	if err != nil || !isNamed {
		return Reference{}, false
	}
	r := Reference{Repository: named.Name()}
	if tagged, ok := parsed.(reference.Tagged); ok {
		r.Tag = tagged.Tag()
	}
	if digested, ok := parsed.(reference.Digested); ok {
		r.Digest = digested.Digest().String()
	}
	return r, true
}

func (r Reference) String() string {
	text := r.Repository
	if r.Tag != "" {
		text += ":" + r.Tag
	}
	if r.Digest != "" {
		text += "@" + r.Digest
	}
	return text
}

// Split returns an image's repository, and its tag or digest or both.
func Split(image string) (repository, content string) {
	parsed, _ := Parse(image)
	return parsed.Repository, strings.TrimLeft(image[len(parsed.Repository):], ":@")
}

// Tag returns an image's tag, or "" if it has none.
func Tag(image string) string {
	parsed, _ := Parse(image)
	return parsed.Tag
}

// Listed reports whether an image matches one of an operator's references. A reference without a digest matches that
// tag with any digest. One with a digest matches that digest in the same repository, under any tag or none.
func Listed(references []string, image string) bool {
	if len(references) == 0 {
		return false
	}
	parsed, _ := Parse(image)
	return slices.ContainsFunc(references, func(text string) bool {
		listed, ok := Parse(text)
		switch {
		case !ok || listed.Repository != parsed.Repository:
			return false
		case listed.Digest == "":
			return listed.Tag == parsed.Tag
		default:
			return listed.Digest == parsed.Digest
		}
	})
}

// TagListed reports whether one of an operator's references has the image's tag, in any repository.
func TagListed(references []string, image string) bool {
	return slices.ContainsFunc(references, func(text string) bool { return Tag(text) == Tag(image) })
}
