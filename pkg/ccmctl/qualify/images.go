package qualify

import (
	"slices"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
)

// recordImages adds the images that the case's objects name to those of its version.
func (s *subject) recordImages(version *Version) {
	for _, p := range s.programs {
		version.Images = appendNew(version.Images, Image{p.name, p.image})
	}
	// The CSI containers set no command that would identify them, so look their images up in the vector.
	for _, name := range images.Names() {
		if slices.ContainsFunc(version.Images, func(known Image) bool { return known.Name == name }) {
			continue
		}
		if choice, err := s.operator.Images.Resolve(name, s.Kubernetes); err == nil && s.startsEntrypointOf(choice.Image) {
			version.Images = append(version.Images, Image{name, choice.Image})
		}
	}
}

func (s *subject) startsEntrypointOf(image string) bool {
	for _, w := range s.workloads {
		for _, container := range w.containers() {
			if container.Image == image && len(container.Command) == 0 {
				return true
			}
		}
	}
	return false
}
