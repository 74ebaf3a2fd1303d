package windowsnode

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync/atomic"

	"github.com/google/go-containerregistry/pkg/crane"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

// Upstream is the registry that images are named after. Agents reach Registry in its stead, as a mirror.
const Upstream = "mcr.microsoft.com"

// Build is the version of Windows that Registry's images and Host have: Server 2022.
const Build = "10.0.20348"

// Registry is an OCI registry on loopback.
type Registry struct {
	*httptest.Server
	// Requests counts what it was asked.
	Requests atomic.Int64
}

// StartRegistry starts an empty registry.
func StartRegistry() *Registry {
	r := &Registry{}
	handler := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.Requests.Add(1)
		handler.ServeHTTP(w, request)
	}))
	return r
}

// MirrorFlag makes an agent get the images of Upstream from this registry.
func (r *Registry) MirrorFlag() string {
	return "--registry-mirror=" + Upstream + "=" + r.Listener.Addr().String()
}

// Push stores an image of Upstream. Its entry for Build holds the executable, and that for Server 2019 a decoy.
func (r *Registry) Push(image string, executable []byte) error {
	reference, err := name.ParseReference(r.Listener.Addr().String() + strings.TrimPrefix(image, Upstream))
	if err != nil {
		return err
	}
	var index v1.ImageIndex = empty.Index
	for _, entry := range []struct {
		build   string
		content []byte
	}{{"10.0.17763", []byte("for another build")}, {Build, executable}} {
		image, err := crane.Image(map[string][]byte{"Files/cloud-node-manager.exe": entry.content})
		if err != nil {
			return err
		}
		platform := &v1.Platform{OS: "windows", Architecture: runtime.GOARCH, OSVersion: entry.build + ".1000"}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: platform}})
	}
	return remote.WriteIndex(reference, index)
}
