package imageref

import "strings"

// IsWhole reports whether a reference has a repository with a host or a path, and a tag or a digest.
// Listed matches no others with anything.
func IsWhole(reference string) bool {
	repository, content := Split(reference)
	return strings.Contains(repository, "/") && content != ""
}
