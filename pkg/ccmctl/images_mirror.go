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
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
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

type overwriteEntry struct {
	Name          string `json:"name"`
	Repository    string `json:"repository,omitempty"`
	Tag           string `json:"tag,omitempty"`
	Version       string `json:"version,omitempty"`
	TargetVersion string `json:"targetVersion,omitempty"`
}

// mirrorOverwrite takes the place of the vector's own overwrite: every version keeps its images, and those that are
// copied come from the mirror.
func mirrorOverwrite(vector *images.Vector, copied []neededImage, mirror string, everyVersion bool) (entries []overwriteEntry) {
	ranges := map[overwriteEntry][]string{}
	add := func(entry overwriteEntry, versions string) {
		if ranges[entry] == nil {
			entries = append(entries, entry)
		}
		ranges[entry] = append(ranges[entry], versions)
	}

	steps := vector.Versions()
	for _, name := range images.Names() {
		everywhere := everyVersion && slices.ContainsFunc(copied, func(n neededImage) bool { return n.name == name })
		if everywhere {
			add(overwriteEntry{Name: name, Repository: mirrorOf(mirror, name)}, "")
		}
		for i, from := range steps {
			choice, err := vector.Resolve(name, from)
			if err != nil {
				continue
			}
			until := release.Kubernetes{Minor: from.Minor + 1}
			if i+1 < len(steps) {
				until = steps[i+1]
			}
			versions := fmt.Sprintf(">= %s, < %s", from, until)
			if from.Patch == 0 && until.Patch == 0 {
				versions = from.Minor.String() + ".x"
			}

			repository, content := imageref.Split(choice.Image)
			builtIn, _ := images.BuiltIn().Resolve(name, from)
			if _, builtInContent := imageref.Split(builtIn.Image); content != builtInContent {
				add(overwriteEntry{Name: name, Tag: content, Version: choice.Version}, versions)
			}
			switch {
			case everywhere:
			case slices.ContainsFunc(copied, func(n neededImage) bool {
				return n.name == name && n.version.Minor == from.Minor && n.version.Patch >= from.Patch && (until.Patch == 0 || n.version.Patch < until.Patch)
			}):
				add(overwriteEntry{Name: name, Repository: mirrorOf(mirror, name)}, versions)
			case choice.OwnRepository: // To name a built-in one would draw the pins of other lines to it.
				add(overwriteEntry{Name: name, Repository: repository}, versions)
			}
		}
	}

	for i, entry := range entries {
		entries[i].TargetVersion = strings.Join(ranges[entry], " || ")
	}
	return entries
}

func writeOverwrite(path string, entries []overwriteEntry) error {
	text, err := yaml.Marshal(map[string][]overwriteEntry{"images": entries})
	if err == nil {
		err = os.WriteFile(path, text, 0o644) // #nosec G306 -- it holds only the names of images.
	}
	if err != nil {
		return fmt.Errorf("--write-overwrite: %w", err)
	}
	return nil
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
