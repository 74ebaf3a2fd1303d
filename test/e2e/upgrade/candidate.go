// Package upgrade says what a new cloud-controller-manager would do to a running cluster. One image builds up a shoot
// in the simulated Azure, and another takes it over. Its suite is make qualify-upgrade, which docs/development/qualification.md describes.
package upgrade

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/contents"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/registry"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/layers"
)

// Candidate is an image that holds the cloud-controller-manager.
type Candidate struct {
	Reference, Digest string
	Release           release.Release
	// Root is the folder that the image is unpacked in.
	Root string
}

// Fetch pulls an image for this machine's architecture, and unpacks it into the empty folder root. It unpacks nothing
// that ccmctl images verify --contents would not take for the cloud-controller-manager.
func Fetch(ctx context.Context, reference string, plainHTTP bool, root string) (Candidate, error) {
	operator, err := plan.LoadOperator("", "")
	if err != nil {
		return Candidate{}, err
	}
	platform := "linux/" + runtime.GOARCH
	found, err := registry.Inspect(ctx, reference, []string{platform}, plainHTTP)
	if err != nil {
		return Candidate{}, err
	}
	if len(found.Manifests) == 0 {
		return Candidate{}, fmt.Errorf("the image lacks %s, which this machine needs", platform)
	}

	candidate, manifest := Candidate{Reference: reference, Digest: found.Digest, Root: root}, found.Manifests[0]
	err = found.Read(ctx, manifest, func(image v1.Image) error {
		files, err := layers.Open(image, layers.MaxFileSize)
		if err != nil {
			return err
		}
		defer files.Close()
		program, err := contents.Identify(files, *manifest.Platform, contents.Expect(operator, images.CloudControllerManager, reference, release.Kubernetes{}))
		if err != nil {
			return err
		}
		if candidate.Release, err = releaseOf(reference, program); err != nil {
			return err
		}
		return Unpack(files, root)
	})
	if err != nil {
		return Candidate{}, err
	}
	return candidate, nil
}

func releaseOf(reference string, program contents.Program) (release.Release, error) {
	if tagged, ok := imageref.Release(reference); ok {
		return tagged, nil
	}
	if built, err := release.ParseTag(program.Version); err == nil {
		return built, nil
	}
	return release.Release{}, errors.New("neither the tag nor the program names a release, which the flags and the config depend on. Give the image a tag such as v1.37.6-own")
}

// Unpack writes an image's folders, files and links into an empty folder. It leaves out devices and owners, and
// permissions other than the one to run a file.
func Unpack(files *layers.Tree, folder string) error {
	all, err := files.All()
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()

	for _, file := range all {
		switch name := "." + file.Path; {
		case file.Mode.IsDir():
			err = root.Mkdir(name, 0o700)
		case file.Mode&fs.ModeSymlink != 0:
			err = root.Symlink(file.Target, name)
		case file.Content != nil:
			err = writeFile(root, name, file)
		}
		if err != nil {
			return fmt.Errorf("unpacking the image: %w", err)
		}
	}
	return nil
}

func writeFile(root *os.Root, name string, file *layers.File) error {
	out, err := root.OpenFile(name, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600|file.Mode&0o111)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, io.NewSectionReader(file.Content, 0, file.Content.Size()))
	return errors.Join(err, out.Close())
}
