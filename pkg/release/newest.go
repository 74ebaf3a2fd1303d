package release

import (
	"go.yaml.in/yaml/v3"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/imagevector"
)

// Newest is the last Kubernetes minor that has a release of its own in the built-in vector. That release serves the
// next minor too.
var Newest = newestIn(imagevector.YAML())

func newestIn(vector string) (newest Minor) {
	var file struct {
		Images []struct{ Name, Tag string }
	}
	if err := yaml.Unmarshal([]byte(vector), &file); err != nil {
		panic(err) // The file is compiled in, and no test passes while it is broken.
	}
	for _, image := range file.Images {
		if release, err := ParseTag(image.Tag); err == nil && image.Name == "cloud-controller-manager" {
			newest = max(newest, release.Minor)
		}
	}
	return newest
}
