package ccmctl

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/contents"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/registry"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/layers"
)

// imageUse is one job that an image has on a platform. An old node manager's image has two, and so may a mistake.
type imageUse struct {
	platform string
	expected contents.Expected
}

type foundProgram struct {
	Platform string `json:"platform"`
	contents.Program
}

// lookInside identifies the program in each manifest that nodes would pull.
func (i *verifiedImage) lookInside(ctx context.Context, found registry.Image) error {
	for _, manifest := range found.Manifests {
		if err := found.Read(ctx, manifest, func(image v1.Image) error { return i.identify(image, *manifest.Platform) }); err != nil {
			return fmt.Errorf("%s: %w", manifest.Platform, err)
		}
	}
	return nil
}

func (i *verifiedImage) identify(image v1.Image, platform v1.Platform) error {
	files, err := layers.Open(image, layers.MaxFileSize)
	if err != nil {
		return err
	}
	defer files.Close()

	for _, use := range i.uses {
		if use.platform != registry.NameOf(platform) {
			continue
		}
		program, err := contents.Identify(files, platform, use.expected)
		if err != nil {
			return err
		}
		if found := (foundProgram{use.platform, program}); !slices.Contains(i.Programs, found) {
			i.Programs = append(i.Programs, found)
		}
	}
	return nil
}

// describePrograms returns a text such as "cloud-node-manager v1.34.13".
func (i *verifiedImage) describePrograms() string {
	var names []string
	for _, program := range i.Programs {
		names = append(names, strings.TrimSpace(path.Base(program.Package)+" "+program.Version))
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
}
