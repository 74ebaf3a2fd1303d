package ccmctl

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/distribution/reference"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
)

// mirrorOf gives each name of the vector one repository, so that a tag of any line belongs there.
// The prefix keeps it apart from other providers' images of the same name.
func mirrorOf(mirror, name string) string {
	return strings.TrimSuffix(mirror, "/") + "/azure-" + name
}

func (l imageList) setTargets(mirror string) error {
	sources := map[string]string{}
	for i, image := range l.Images {
		if _, err := reference.ParseNamed(mirrorOf(mirror, image.Name)); err != nil {
			return usageErrorf("--mirror: write a registry and a path, such as registry.example.com/gardener, in lower case and without https://")
		}
		repository, _ := imageref.Split(image.Image)
		target := mirrorOf(mirror, image.Name) + strings.TrimPrefix(image.Image, repository)
		if other, taken := sources[target]; taken {
			return fmt.Errorf("%s and %s would both be copied to %s. Give one of them another tag, or narrow --kubernetes", other, image.Image, target)
		}
		l.Images[i].Target, sources[target] = target, image.Image
	}
	return nil
}

// fromUpstream gives the images that already come from the mirror their place upstream, from where it is filled.
func fromUpstream(needed []neededImage, mirror string) []neededImage {
	needed = slices.Clone(needed)
	for i, n := range needed {
		if image, _ := imageref.Parse(n.image); image.Repository == mirrorOf(mirror, n.name) {
			image.Repository = images.UpstreamRepository(n.name, n.image, n.version.Minor)
			needed[i].image = image.String()
		}
	}
	return needed
}

// mirrorOverwrite takes the place of the vector's own overwrite: every version keeps its images, and those that are
// copied come from the mirror.
func mirrorOverwrite(vector *images.Vector, copied []neededImage, mirror string, everyVersion bool) []images.Entry {
	var (
		forAllVersions []images.Entry
		forSome        images.EntryList
	)
	for _, name := range images.Names() {
		mirrored := images.Entry{Name: name, Repository: mirrorOf(mirror, name)}
		everywhere := everyVersion && slices.ContainsFunc(copied, func(n neededImage) bool { return n.name == name })
		if everywhere {
			forAllVersions = append(forAllVersions, mirrored)
		}
		for _, step := range vector.Steps() {
			choice, err := vector.Resolve(name, step.From)
			if err != nil {
				continue
			}
			repository, content := imageref.Split(choice.Image)
			builtIn, _ := images.BuiltIn().Resolve(name, step.From)
			if _, builtInContent := imageref.Split(builtIn.Image); content != builtInContent {
				forSome.Add(images.Entry{Name: name, Tag: content, Version: choice.Version}, step)
			}
			switch {
			case everywhere:
			case slices.ContainsFunc(copied, func(n neededImage) bool { return n.name == name && step.Contains(n.version) }):
				forSome.Add(mirrored, step)
			case choice.OwnRepository: // To name a built-in one would draw the pins of other lines to it.
				forSome.Add(images.Entry{Name: name, Repository: repository}, step)
			}
		}
	}
	return append(forAllVersions, forSome.Entries()...)
}

func writeOverwrite(path string, entries []images.Entry) error {
	text, err := yaml.Marshal(map[string][]images.Entry{"images": entries})
	if err == nil {
		err = os.WriteFile(path, text, 0o644) // #nosec G306 -- it holds only the names of images.
	}
	if err != nil {
		return fmt.Errorf("--write-overwrite: %w", err)
	}
	return nil
}

// refuseAsOutput keeps --write-overwrite from replacing a file that holds more than would be written.
func (f *operatorFlags) refuseAsOutput(path string) error {
	if sameFile(path, f.overwritePath) || sameFile(path, f.configPath) || sameFile(path, f.valuesPath) {
		return usageErrorf("--write-overwrite names a file that is also read. Choose another")
	}
	return nil
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
