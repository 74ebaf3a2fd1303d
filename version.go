// Package extension holds the version of this project's programs.
package extension

import (
	_ "embed"
	"strings"
)

// Embedding the file, rather than setting a linker flag, keeps the version right after `go install`.
//
//go:embed VERSION
var version string

// Version returns the content of the VERSION file.
func Version() string {
	return strings.TrimSpace(version)
}
