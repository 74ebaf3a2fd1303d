// Package imagetest builds container images for tests, and serves them from a registry on loopback.
package imagetest

import (
	"archive/tar"
	"bytes"
	"io"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// Entry is one entry of a layer.
type Entry struct {
	tar.Header
	Content []byte
}

// Layer lists its entries in the order of the archive.
type Layer []Entry

// Executable is a file that everybody may run.
func Executable(name string, content []byte) Entry {
	return Entry{tar.Header{Typeflag: tar.TypeReg, Name: name, Mode: 0o755, Size: int64(len(content))}, content}
}

// File is a file that nobody may run.
func File(name, content string) Entry {
	entry := Executable(name, []byte(content))
	entry.Mode = 0o644
	return entry
}

// Symlink is a symbolic link.
func Symlink(name, target string) Entry {
	return Entry{Header: tar.Header{Typeflag: tar.TypeSymlink, Name: name, Linkname: target, Mode: 0o777}}
}

// HardLink is a second name for an earlier entry.
func HardLink(name, original string) Entry {
	return Entry{Header: tar.Header{Typeflag: tar.TypeLink, Name: name, Linkname: original}}
}

// Image returns an image for a platform such as linux/amd64. It takes its layers from the bottom up.
func Image(platform string, config v1.Config, layers ...Layer) (v1.Image, error) {
	p, err := v1.ParsePlatform(platform)
	if err != nil {
		return nil, err
	}
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: p.OS, Architecture: p.Architecture, OSVersion: p.OSVersion, Config: config})
	if err != nil {
		return nil, err
	}
	for _, layer := range layers {
		archive, err := layer.archive()
		if err != nil {
			return nil, err
		}
		// Compressing a real program would take seconds.
		if image, err = mutate.AppendLayers(image, static.NewLayer(archive, types.DockerUncompressedLayer)); err != nil {
			return nil, err
		}
	}
	return image, nil
}

func (l Layer) archive() ([]byte, error) {
	var buffer bytes.Buffer
	archive := tar.NewWriter(&buffer)
	for _, entry := range l {
		if err := archive.WriteHeader(&entry.Header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(entry.Content); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return buffer.Bytes(), err
}

// StartRegistry starts an empty registry, behind the handlers that the functions return.
func StartRegistry(inFront ...func(next http.Handler) http.Handler) *httptest.Server {
	handler := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	for _, wrap := range inFront {
		handler = wrap(handler)
	}
	return httptest.NewServer(handler)
}

// Push stores one image as it is, and several under an index.
func Push(reference string, images ...v1.Image) error {
	parsed, err := name.ParseReference(reference)
	if err != nil {
		return err
	}
	if len(images) == 1 {
		return remote.Push(parsed, images[0])
	}
	var index v1.ImageIndex = empty.Index
	for _, image := range images {
		config, err := image.ConfigFile()
		if err != nil {
			return err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: config.Platform()}})
	}
	return remote.Push(parsed, index)
}
