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

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/layers"
)

// searchLayers goes from the top layer down, so the base layers are normally never downloaded.
func searchLayers(image v1.Image, request Request, out io.Writer) error {
	manifest, err := image.Manifest()
	if err != nil {
		return err
	}
	for _, layer := range slices.Backward(manifest.Layers) {
		if layers.IsForeign(layer) {
			continue
		}
		if found, err := searchLayer(image, layer, request, out); found || err != nil {
			return err
		}
	}
	return errors.New("no layer holds that file; the operator sets its path with windows.executable")
}

func searchLayer(image v1.Image, layer v1.Descriptor, request Request, out io.Writer) (found bool, err error) {
	places := placesOf(request.File)
	deleted := false
	err = layers.Read(image, layer, request.MaxSize, func(header *tar.Header, content io.Reader) error {
		entry := layers.WindowsName(header.Name)
		if dir, base := path.Split(entry); strings.HasPrefix(base, layers.WhiteoutPrefix) {
			deleted = deleted || slices.Contains(places, dir+strings.TrimPrefix(base, layers.WhiteoutPrefix))
		}
		switch {
		case found || !slices.Contains(places, entry):
			return nil
		case header.Typeflag != tar.TypeReg:
			return fmt.Errorf("%s is not a regular file", header.Name)
		case header.Size > request.MaxSize:
			return layers.TooLarge(header.Name, request.MaxSize)
		}
		found = true
		_, err := io.CopyN(out, content, header.Size)
		return err
	})
	if err == nil && deleted && !found {
		return false, fmt.Errorf("layer %s: the layer deletes that file", layer.Digest)
	}
	return found, err
}

// placesOf returns the names that the file may have in a layer.
func placesOf(file string) []string {
	place := layers.WindowsPlace(file)
	if path.Dir(place) == "/files" {
		return []string{place, layers.WindowsPlace("Windows/System32/" + path.Base(place))}
	}
	return []string{place}
}
