// Package imagevector embeds images.yaml, which says in Gardener's format which image each Kubernetes minor gets.
// Package images resolves it.
package imagevector

import (
	_ "embed"
)

//go:embed images.yaml
var images string

// YAML returns the content of images.yaml.
func YAML() string {
	return images
}
