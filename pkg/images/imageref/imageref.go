// Package imageref takes image references apart, and compares them.
package imageref

import (
	"slices"
	"strings"

	"github.com/distribution/reference"
)

// Split returns an image's repository, and its tag or digest or both.
func Split(image string) (repository, content string) {
	parsed, _ := reference.Parse(image)
	if named, ok := parsed.(reference.Named); ok {
		repository = named.Name()
	}
	return repository, strings.TrimLeft(image[len(repository):], ":@")
}

// Tag returns an image's tag, or "" if it has none.
func Tag(image string) string {
	parsed, _ := reference.Parse(image)
	if tagged, ok := parsed.(reference.Tagged); ok {
		return tagged.Tag()
	}
	return ""
}

// Listed reports whether an image matches one of an operator's references. A reference without a digest matches that
// tag with any digest. One with a digest matches that digest in the same repository, under any tag or none.
func Listed(references []string, image string) bool {
	name, digest, _ := strings.Cut(image, "@")
	return slices.ContainsFunc(references, func(listed string) bool {
		listedName, listedDigest, hasDigest := strings.Cut(listed, "@")
		if !hasDigest {
			return listedName == name
		}
		return listedDigest == digest && repositoryOf(listed) == repositoryOf(image)
	})
}

func repositoryOf(image string) string {
	repository, _ := Split(image)
	return repository
}
