// Package layers reads the layers of a container image within limits, with no container runtime.
package layers

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// MaxFileSize is the limit for an executable, in bytes.
const MaxFileSize = 512 << 20

// layerFactor is how many times a layer, packed or unpacked, may be as large as a file's limit.
const layerFactor = 4

// WhiteoutPrefix begins the name of an entry that deletes a file of the lower layers.
const WhiteoutPrefix = ".wh."

// IsForeign recognises the layers that are Windows itself. They lie on servers that nobody chose to trust or to mirror.
func IsForeign(layer v1.Descriptor) bool {
	return !layer.MediaType.IsDistributable() || len(layer.URLs) > 0
}

// Read downloads a layer, and calls visit for each of its entries. The layer's digest can be checked only at the end,
// so after an error all that visit has read must be discarded.
func Read(image v1.Image, layer v1.Descriptor, maxFileSize int64, visit func(*tar.Header, io.Reader) error) error {
	if err := read(image, layer, layerFactor*maxFileSize, visit); err != nil {
		return fmt.Errorf("layer %s: %w", layer.Digest, err)
	}
	return nil
}

func read(image v1.Image, descriptor v1.Descriptor, limit int64, visit func(*tar.Header, io.Reader) error) error {
	if descriptor.Size < 0 || descriptor.Size > limit {
		return TooLarge("the layer", limit)
	}
	layer, err := image.LayerByDigest(descriptor.Digest)
	if err != nil {
		return err
	}
	stream, err := layer.Uncompressed()
	if err != nil {
		return err
	}
	defer stream.Close()

	limited := &io.LimitedReader{R: stream, N: limit + 1}
	if err = visitAll(tar.NewReader(limited), visit); err == nil {
		// The library compares the digest when the stream ends.
		_, err = io.Copy(io.Discard, limited)
	}
	if limited.N == 0 {
		return TooLarge("the unpacked layer", limit)
	}
	return err
}

func visitAll(archive *tar.Reader, visit func(*tar.Header, io.Reader) error) error {
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := visit(header, archive); err != nil {
			return err
		}
	}
}

// TooLarge says that something is past its limit.
func TooLarge(what string, limit int64) error {
	return fmt.Errorf("%s exceeds the limit of %d bytes", what, limit)
}

// WindowsName spells the name of an entry in a Windows layer so that it can be compared.
func WindowsName(entry string) string {
	return path.Clean("/" + strings.ToLower(strings.ReplaceAll(entry, `\`, "/")))
}

// WindowsPlace returns the WindowsName of a file in a layer, which keeps drive C: under Files.
func WindowsPlace(file string) string {
	return "/files" + WindowsName(strings.TrimPrefix(strings.ToLower(file), "c:"))
}
