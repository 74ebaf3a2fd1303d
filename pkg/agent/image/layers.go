package image

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// layerFactor is how many times a layer, packed or unpacked, may be as large as the file's limit.
const layerFactor = 4

// searchLayers goes from the top layer down, so the base layers are normally never downloaded.
func searchLayers(image v1.Image, request Request, out io.Writer) error {
	manifest, err := image.Manifest()
	if err != nil {
		return err
	}
	for _, descriptor := range slices.Backward(manifest.Layers) {
		// Foreign layers are Windows itself, and lie on servers that nobody chose to trust or to mirror.
		if !descriptor.MediaType.IsDistributable() || len(descriptor.URLs) > 0 {
			continue
		}
		found, err := searchLayer(image, descriptor, request, out)
		if err != nil {
			return fmt.Errorf("layer %s: %w", descriptor.Digest, err)
		}
		if found {
			return nil
		}
	}
	return errors.New("no layer holds that file; the operator sets its path with windows.executable")
}

func searchLayer(image v1.Image, descriptor v1.Descriptor, request Request, out io.Writer) (found bool, err error) {
	limit := layerFactor * request.MaxSize
	if descriptor.Size < 0 || descriptor.Size > limit {
		return false, tooLarge("the layer", limit)
	}
	layer, err := image.LayerByDigest(descriptor.Digest)
	if err != nil {
		return false, err
	}
	stream, err := layer.Uncompressed()
	if err != nil {
		return false, err
	}
	defer stream.Close()

	limited := &io.LimitedReader{R: stream, N: limit + 1}
	if found, err = searchArchive(tar.NewReader(limited), request, out); err == nil {
		// The library compares the digest when the stream ends.
		_, err = io.Copy(io.Discard, limited)
	}
	if limited.N == 0 {
		return false, tooLarge("the unpacked layer", limit)
	}
	return found, err
}

func searchArchive(archive *tar.Reader, request Request, out io.Writer) (bool, error) {
	places := placesOf(request.File)
	deleted := false
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) && deleted {
			return false, errors.New("the layer deletes that file")
		} else if errors.Is(err, io.EOF) {
			return false, nil
		} else if err != nil {
			return false, err
		}

		entry := normalize(header.Name)
		if dir, base := path.Split(entry); strings.HasPrefix(base, ".wh.") {
			deleted = deleted || slices.Contains(places, dir+strings.TrimPrefix(base, ".wh."))
		}
		switch {
		case !slices.Contains(places, entry):
			continue
		case header.Typeflag != tar.TypeReg:
			return false, fmt.Errorf("%s is not a regular file", header.Name)
		case header.Size > request.MaxSize:
			return false, tooLarge(header.Name, request.MaxSize)
		}
		_, err = io.CopyN(out, archive, header.Size)
		return true, err
	}
}

// placesOf returns the names that the file may have in a layer, which keeps drive C: under Files.
func placesOf(file string) []string {
	file = normalize(strings.TrimPrefix(strings.ToLower(file), "c:"))
	places := []string{"/files" + file}
	if path.Dir(file) == "/" {
		places = append(places, "/files/windows/system32"+file)
	}
	return places
}

func normalize(name string) string {
	return path.Clean("/" + strings.ToLower(strings.ReplaceAll(name, `\`, "/")))
}

func tooLarge(what string, limit int64) error {
	return fmt.Errorf("%s exceeds the limit of %d bytes", what, limit)
}
