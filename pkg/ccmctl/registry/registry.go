// Package registry asks container registries what they hold.
package registry

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/registryerror"
)

// ErrNotFound says that the registry answered, and lacks the image.
var ErrNotFound = errors.New("not in the registry")

// Image is what a registry holds under a reference.
type Image struct {
	Digest string
	// Platforms are those asked for that can be pulled, such as linux/amd64.
	Platforms []string
	// WindowsBuilds are those that it serves, such as 10.0.20348 or AnyBuild, if Windows was asked for.
	WindowsBuilds []string
	// Manifests are those of the platforms asked for. Windows has one for each build.
	Manifests []v1.Descriptor

	puller    *remote.Puller
	reference name.Reference
}

// AnyBuild stands for an entry that names no build of Windows, as in a hostProcess image.
const AnyBuild = "any"

// connect uses the user's Docker credentials and proxy settings. With plainHTTP, it accepts a registry that offers no TLS.
func connect(image string, plainHTTP bool, options ...remote.Option) (*remote.Puller, name.Reference, error) {
	var naming []name.Option
	if plainHTTP {
		naming = append(naming, name.Insecure)
	}
	reference, err := name.ParseReference(image, naming...)
	if err != nil {
		return nil, nil, err
	}
	puller, err := remote.NewPuller(append(options, remote.WithAuthFromKeychain(authn.DefaultKeychain))...)
	return puller, reference, err
}

// Inspect reads an image's manifests, and no layer.
func Inspect(ctx context.Context, image string, platforms []string, plainHTTP bool) (Image, error) {
	puller, reference, err := connect(image, plainHTTP)
	if err != nil {
		return Image{}, err
	}
	descriptor, err := puller.Get(ctx, reference)
	if err != nil {
		return Image{}, explain(err, reference)
	}
	manifests, err := manifestsOf(descriptor)
	if err != nil {
		return Image{}, explain(err, reference)
	}

	found := Image{Digest: descriptor.Digest.String(), puller: puller, reference: reference}
	var dangling []string
	for _, manifest := range manifests {
		if manifest.Platform == nil {
			continue
		}
		platform := NameOf(*manifest.Platform)
		if !slices.Contains(platforms, platform) {
			continue
		}
		// A partial copy to a mirror leaves an index that lists manifests which are not there.
		if _, err := puller.Head(ctx, reference.Context().Digest(manifest.Digest.String())); err == nil {
			found.Platforms = append(found.Platforms, platform)
			found.Manifests = append(found.Manifests, manifest)
			if manifest.Platform.OS == "windows" {
				found.WindowsBuilds = append(found.WindowsBuilds, buildOf(manifest.Platform.OSVersion))
			}
		} else if err = explain(err, reference); errors.Is(err, ErrNotFound) {
			dangling = append(dangling, platform)
		} else {
			return Image{}, err
		}
	}
	// Windows has one manifest for each version of the system, and a node can use only its own.
	found.Platforms = slices.DeleteFunc(found.Platforms, func(platform string) bool { return slices.Contains(dangling, platform) })
	found.WindowsBuilds = slices.Compact(slices.Sorted(slices.Values(found.WindowsBuilds)))
	return found, nil
}

// Read hands one of the Manifests to read, whose layers are downloaded as read asks for them.
func (i Image) Read(ctx context.Context, manifest v1.Descriptor, read func(v1.Image) error) error {
	descriptor, err := i.puller.Get(ctx, i.reference.Context().Digest(manifest.Digest.String()))
	if err != nil {
		return explain(err, i.reference)
	}
	image, err := descriptor.Image()
	if err == nil {
		err = read(image)
	}
	return explain(err, i.reference)
}

// NameOf returns a name such as linux/amd64, without the variant and the build.
func NameOf(platform v1.Platform) string { return platform.OS + "/" + platform.Architecture }

// buildOf drops the patch level, which a node need not match.
func buildOf(osVersion string) string {
	parts := strings.Split(osVersion, ".")
	return cmp.Or(strings.Join(parts[:min(len(parts), 3)], "."), AnyBuild)
}

// manifestsOf returns the entries of an index, or a single image as the only entry.
func manifestsOf(descriptor *remote.Descriptor) ([]v1.Descriptor, error) {
	if descriptor.MediaType.IsIndex() {
		index, err := v1.ParseIndexManifest(bytes.NewReader(descriptor.Manifest))
		if err != nil {
			return nil, err
		}
		return index.Manifests, nil
	}
	image, err := descriptor.Image()
	if err != nil {
		return nil, err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	return []v1.Descriptor{{Digest: descriptor.Digest, Platform: config.Platform()}}, nil
}

func explain(err error, reference name.Reference) error {
	switch registryerror.CauseOf(err) {
	case registryerror.UnknownCA:
		return errors.New("unknown CA. " + registryerror.TrustCA)
	case registryerror.NoTLS:
		return errors.New("the registry offers no TLS. Add --plain-http if you trust the network")
	case registryerror.NotFound:
		return ErrNotFound
	case registryerror.Denied:
		return errors.New("access denied. " + registryerror.LogIn(reference))
	default:
		return err
	}
}
