package images

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
)

// vocabulary is the keys of one level of a file. Unknown keys cannot simply be refused, because landscapes
// generate one file for all extensions and add metadata of their own.
type vocabulary struct {
	known []string
	// mistaken maps words that no typo explains to the key that was meant.
	mistaken map[string]string
}

var (
	fileKeys = vocabulary{known: []string{"images", "caBundle", "apiVersion", "kind", "metadata"}}

	entryKeys = vocabulary{
		known: []string{
			"name", "repository", "tag", "ref", "version", "targetVersion", "runtimeVersion", "architectures",
			"sourceRepository", "labels", "resourceId", "extraIdentity",
		},
		mistaken: map[string]string{
			"repo": "repository", "registry": "repository", "image": "ref", "reference": "ref", "digest": "tag",
			"target": "targetVersion", "kubernetesVersion": "targetVersion", "versions": "targetVersion",
			"arch": "architectures",
		},
	}
)

// check refuses near misses, and returns the other unknown keys.
func (v vocabulary) check(d yamlfile.Document) (unknown []string, err error) {
	var errs []error
	for _, key := range d.Keys() {
		if slices.Contains(v.known, key) {
			continue
		}
		if err := d.NearMiss(key, v.known); err != nil {
			errs = append(errs, err)
		} else {
			unknown = append(unknown, key)
		}
	}
	return unknown, errors.Join(errs...)
}

// namePattern tells the name of another extension's image from one that pasting has damaged.
var namePattern = regexp.MustCompile(`^[\w.+/-]+$`)

// suggestName also knows the images by the last part of their repositories.
func suggestName(name string) (string, bool) {
	return yamlfile.Suggest(strings.TrimPrefix(name, "azure-"), Names())
}
