package main

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/partial"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"

	project "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/registryerror"
)

// imageUser is a number, because the kubelet cannot check runAsNonRoot against a name.
const imageUser = "65532:65532"

var withDockerLogin = remote.WithAuthFromKeychain(authn.DefaultKeychain)

// digests holds the digests of what was pushed, by its repository below the registry.
type digests map[string]string

// publisher makes the same images as the Dockerfile, but from programs that are already built.
type publisher struct {
	registry string
	// bases holds the base image of each Linux platform.
	bases []base
}

type base struct {
	v1.Image
	platform v1.Platform
}

// newPublisher checks all the arguments, and writes nothing.
func newPublisher(registry, baseImage string, platforms []string) (*publisher, error) {
	if registry == placeholderRegistry {
		return nil, errors.New("REGISTRY is not set. Name the registry to push to, as in: make publish REGISTRY=ghcr.io/your-organisation")
	}
	reference, err := name.ParseReference(baseImage)
	if err != nil {
		return nil, fmt.Errorf("BASE_IMAGE: %w", err)
	}
	p := &publisher{registry: registry}
	for _, text := range platforms {
		if architecture, ok := strings.CutPrefix(text, "linux/"); ok {
			found, err := findBase(reference, v1.Platform{OS: "linux", Architecture: architecture})
			if err != nil {
				return nil, fmt.Errorf("BASE_IMAGE: cannot get %s of %s: %w", text, baseImage, withRemedy(err, reference, "Choose another base image, or narrow PLATFORMS"))
			}
			p.bases = append(p.bases, found)
		}
	}
	if len(p.bases) == 0 {
		return nil, errors.New("PLATFORMS has no platform for the images. Add one such as linux/amd64")
	}
	return p, nil
}

func findBase(reference name.Reference, platform v1.Platform) (base, error) {
	image, err := remote.Image(reference, withDockerLogin, remote.WithPlatform(platform))
	if err != nil {
		return base{}, err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return base{}, err
	}
	// The registry returns an image that has no index even if it is for another platform.
	if found := config.Platform(); found == nil || !found.Satisfies(platform) {
		return base{}, fmt.Errorf("it is for %s/%s", config.OS, config.Architecture)
	}
	return base{image, *config.Platform()}, nil
}

func withRemedy(err error, reference name.Reference, otherwise string) error {
	remedy := otherwise
	switch registryerror.CauseOf(err) {
	case registryerror.UnknownCA:
		remedy = registryerror.TrustCA
	case registryerror.NoTLS:
		remedy = "Use a registry with TLS"
	case registryerror.Denied:
		remedy = registryerror.LogIn(reference)
	}
	return fmt.Errorf("%w. %s", err, remedy)
}

// publish pushes an image for each program. It pushes the charts last, because they are of no use without the images.
func (p *publisher) publish(dist string, charts map[string]chart) (digests, error) {
	pushed := digests{}
	for _, program := range []string{extensionChart, extensionChart + "-admission"} {
		index, err := p.index(dist, program)
		if err == nil {
			pushed[program], err = p.push(program, project.Version(), index)
		}
		if err != nil {
			return nil, fmt.Errorf("publishing image %s: %w", program, err)
		}
	}
	for chartName, chart := range charts {
		repository := "charts/" + chartName
		artifact, err := chartArtifact(chart)
		if err == nil {
			pushed[repository], err = p.push(repository, chartVersion(), artifact)
		}
		if err != nil {
			return nil, fmt.Errorf("publishing chart %s: %w", chartName, err)
		}
	}
	return pushed, nil
}

func (p *publisher) push(repository, tag string, artifact remote.Taggable) (string, error) {
	reference, err := name.NewTag(p.registry+"/"+repository+":"+tag, name.StrictValidation)
	if err != nil {
		return "", err
	}
	if err := remote.Push(reference, artifact, withDockerLogin); err != nil {
		return "", withRemedy(err, reference, "Check REGISTRY, and try again")
	}
	digest, err := partial.Digest(artifact)
	if err == nil {
		fmt.Fprintf(os.Stderr, "Pushed %s@%s\n", reference, digest)
	}
	return digest.String(), err
}

func (p *publisher) index(dist, program string) (v1.ImageIndex, error) {
	var index v1.ImageIndex = empty.Index
	for _, base := range p.bases {
		content, err := os.ReadFile(filepath.Join(dist, program+"-"+project.Version()+"-linux-"+base.platform.Architecture))
		if err != nil {
			return nil, err
		}
		image, err := withProgram(base, program, content)
		if err != nil {
			return nil, err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: &base.platform}})
	}
	return index, nil
}

// withProgram adds no timestamp, so the same program on the same base gives the same digest.
func withProgram(image v1.Image, program string, content []byte) (v1.Image, error) {
	var buffer bytes.Buffer
	archive := tar.NewWriter(&buffer)
	if err := archive.WriteHeader(&tar.Header{Name: program, Mode: 0o755, Size: int64(len(content))}); err != nil {
		return nil, err
	}
	if _, err := archive.Write(content); err != nil {
		return nil, err
	}
	if err := archive.Close(); err != nil {
		return nil, err
	}

	// Some runtimes refuse a manifest that mixes Docker's media types with OCI's.
	layerType := types.OCILayer
	if manifestType, err := image.MediaType(); err != nil {
		return nil, err
	} else if manifestType == types.DockerManifestSchema2 {
		layerType = types.DockerLayer
	}
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(buffer.Bytes())), nil },
		tarball.WithMediaType(layerType), tarball.WithCompressedCaching)
	if err != nil {
		return nil, err
	}
	if image, err = mutate.AppendLayers(image, layer); err != nil {
		return nil, err
	}
	file, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	config := file.Config
	config.User, config.WorkingDir, config.Entrypoint, config.Cmd = imageUser, "/", []string{"/" + program}, nil
	return mutate.Config(image, config)
}
