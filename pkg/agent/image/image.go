// Package image takes one file out of a Windows container image, with no container runtime.
package image

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

const windows = "windows"

// Request names a file in an image.
type Request struct {
	Image string
	// File is a path inside the image. A bare name is also looked for in Windows\System32.
	File string
	// Build is the host's version of Windows, such as 10.0.20348.
	Build        string
	Architecture string
	// MaxSize limits the file, in bytes. A layer may be a few times as large.
	MaxSize int64
}

// Extract writes the file to out. Digests can be checked only at the end, so after an error out must be discarded.
func Extract(ctx context.Context, access Access, request Request, out io.Writer) error {
	location := access.Locate(request.Image)
	if err := extract(ctx, access, location, request, out); err != nil {
		return fmt.Errorf("getting %s from %s: %w", request.File, location, withRemedy(err))
	}
	return nil
}

func extract(ctx context.Context, access Access, location string, request Request, out io.Writer) error {
	reference, err := name.ParseReference(location)
	if err != nil {
		return err
	}
	auth, err := access.authenticator(reference.Context().Registry)
	if err != nil {
		return err
	}
	transport, err := access.transport()
	if err != nil {
		return err
	}
	defer transport.CloseIdleConnections()

	descriptor, err := remote.Get(reference, remote.WithContext(ctx), remote.WithAuth(auth),
		remote.WithTransport(namedRedirects{tlsOnly{transport}, reference.Context().RegistryStr()}), remote.WithUserAgent("cloud-node-agent"))
	if err != nil {
		return err
	}
	choose := onlyImage
	if descriptor.MediaType.IsIndex() {
		choose = entryForHost
	}
	image, err := choose(descriptor, request)
	if err != nil {
		return err
	}
	return searchLayers(image, request, out)
}

// onlyImage returns an image that has no index. It ignores the image's Windows build, because the extracted file runs directly on
// the host, where any build works.
func onlyImage(descriptor *remote.Descriptor, request Request) (v1.Image, error) {
	image, err := descriptor.Image()
	if err != nil {
		return nil, err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	if config.OS != windows || config.Architecture != request.Architecture {
		return nil, fmt.Errorf("the image is for %s/%s, not for windows/%s", config.OS, config.Architecture, request.Architecture)
	}
	return image, nil
}

// entryForHost returns the entry of an index that is nearest to the host's Windows build. The builds need not match, because the
// file does not run in a container.
func entryForHost(descriptor *remote.Descriptor, request Request) (v1.Image, error) {
	index, err := descriptor.ImageIndex()
	if err != nil {
		return nil, err
	}
	manifest, err := index.IndexManifest()
	if err != nil {
		return nil, err
	}

	var candidates []v1.Descriptor
	var others []string
	for _, entry := range manifest.Manifests {
		switch platform := entry.Platform; {
		case platform == nil:
		case platform.OS == windows && platform.Architecture == request.Architecture:
			candidates = append(candidates, entry)
		default:
			others = append(others, platform.String())
		}
	}
	if len(candidates) == 0 {
		return nil, fmt.Errorf("the image has no entry for windows/%s, only for %s", request.Architecture, strings.Join(others, ", "))
	}
	return index.Image(slices.MinFunc(candidates, func(a, b v1.Descriptor) int {
		return cmp.Compare(distance(a.Platform.OSVersion, request.Build), distance(b.Platform.OSVersion, request.Build))
	}).Digest)
}

// distance ranks an entry's version of Windows, where lower is better. An entry without a build, as in hostProcess images, ranks
// just after an exact match.
func distance(osVersion, host string) float64 {
	if osVersion == "" {
		return 0.5
	}
	return math.Abs(float64(buildNumber(osVersion) - buildNumber(host)))
}

// buildNumber returns 20348 for 10.0.20348.2700, and 0 for text that is not a version of Windows.
func buildNumber(osVersion string) (build int) {
	_, _ = fmt.Sscanf(osVersion, "10.0.%d", &build)
	return build
}
