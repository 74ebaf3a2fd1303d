package image_test

import (
	"bytes"
	"context"
	"io"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/google/go-containerregistry/pkg/crane"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/image"
)

const usualPlace = "Files/cloud-node-manager.exe"

// testRegistry is a real registry. Further servers can stand in front of its handler.
type testRegistry struct {
	http.Handler
	address string
}

func startRegistry() testRegistry {
	handler := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	return testRegistry{Handler: handler, address: serve(httptest.NewServer, handler.ServeHTTP).Listener.Addr().String()}
}

func serve(start func(http.Handler) *httptest.Server, handler http.HandlerFunc) *httptest.Server {
	server := start(handler)
	DeferCleanup(server.Close)
	return server
}

// push returns the image's name.
func (r testRegistry) push(content remote.Taggable) string {
	GinkgoHelper()
	tag := r.address + "/oss/cnm:v1"
	Expect(remote.Push(must(name.NewTag(tag)), content)).To(Succeed())
	return tag
}

func layer(file, content string) v1.Layer {
	return must(crane.Layer(map[string][]byte{file: []byte(content)}))
}

// imageFor takes its layers from the bottom up.
func imageFor(platform string, layers ...v1.Layer) v1.Image {
	p := must(v1.ParsePlatform(platform))
	base := must(mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: p.OS, Architecture: p.Architecture, OSVersion: p.OSVersion}))
	return must(mutate.AppendLayers(base, layers...))
}

// indexFor has an entry for each platform, whose executable holds the platform's name.
func indexFor(platforms ...string) v1.ImageIndex {
	var index v1.ImageIndex = empty.Index
	for _, platform := range platforms {
		index = mutate.AppendManifests(index, mutate.IndexAddendum{
			Add:        imageFor(platform, layer(usualPlace, platform)),
			Descriptor: v1.Descriptor{Platform: must(v1.ParsePlatform(platform))},
		})
	}
	return index
}

func extract(ctx context.Context, access image.Access, reference, file string) (string, error) {
	var out bytes.Buffer
	request := image.Request{Image: reference, File: file, Build: "10.0.20348", Architecture: "amd64", MaxSize: 4096}
	if err := image.Extract(ctx, access, request, &out); err != nil {
		return "", err
	}
	return out.String(), nil
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}
