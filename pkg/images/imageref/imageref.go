// Package imageref takes image references apart.
package imageref

import (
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
