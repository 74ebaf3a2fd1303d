package image_test

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/image"
)

var _ = Describe("Extract", func() {
	const windows = "windows/amd64"
	var registry testRegistry

	BeforeEach(func() { registry = startRegistry() })

	get := func(ctx context.Context, reference string) (string, error) {
		return extract(ctx, image.Access{}, reference, "cloud-node-manager.exe")
	}
	fail := func(complaint string) OmegaMatcher { return MatchError(ContainSubstring(complaint)) }

	DescribeTable("chooses the entry", func(ctx context.Context, chosen string, others ...string) {
		Expect(get(ctx, registry.push(indexFor(append(others, chosen)...)))).To(Equal(chosen))
	},
		Entry("for the host's build", "windows/amd64:10.0.20348.2700", "linux/amd64", "windows/amd64:10.0.17763.6293", "windows/amd64:10.0.203480.1"),
		Entry("for the host's architecture", "windows/amd64:10.0.20348.1", "windows/arm64:10.0.20348.1"),
		Entry("for its build before one for any build", "windows/amd64:10.0.20348", "windows/amd64"),
		Entry("for any build, as in a hostProcess image", "windows/amd64", "windows/amd64:10.0.17763.1", "unknown/unknown"),
		Entry("for another build, if that is all there is", "windows/amd64:10.0.17763.1000", "linux/amd64"),
		Entry("for the nearest older build", "windows/amd64:10.0.19042.1", "windows/amd64:10.0.17763.1", "windows/amd64:10.0.26100.1"),
		Entry("for the nearest newer build", "windows/amd64:10.0.22621.1", "windows/amd64:10.0.17763.1", "windows/amd64:unheard-of"),
	)

	It("says which platforms there are if none fits", func(ctx context.Context) {
		Expect(get(ctx, registry.push(indexFor("linux/amd64", "windows/arm64:10.0.20348.1")))).Error().To(
			fail("no entry for windows/amd64, only for linux/amd64, windows/arm64:10.0.20348.1"))
		Expect(get(ctx, registry.push(imageFor("linux/amd64", layer(usualPlace, "x"))))).Error().To(fail("the image is for linux/amd64"))
		Expect(get(ctx, registry.push(imageFor("windows/arm64", layer(usualPlace, "x"))))).Error().To(fail("the image is for windows/arm64"))
	})

	DescribeTable("finds the file", func(ctx context.Context, file, inLayer string) {
		reference := registry.push(imageFor(windows, layer(inLayer, "older"), layer(inLayer, "wanted"), layer("Files/other.exe", "other")))
		Expect(extract(ctx, image.Access{}, reference, file)).To(Equal("wanted"))
	},
		Entry(nil, "cloud-node-manager.exe", "Files/cloud-node-manager.exe"),
		Entry(nil, "cloud-node-manager.exe", "Files/Windows/System32/cloud-node-manager.exe"),
		Entry(nil, "/cloud-node-manager.exe", `./files\Cloud-Node-Manager.EXE`),
		Entry(nil, `C:\bin\cnm.exe`, "Files/bin/cnm.exe"),
	)

	DescribeTable("refuses", func(ctx context.Context, file, content, complaint string) {
		reference := registry.push(imageFor(windows, layer(usualPlace, "lower"), layer(file, content)))
		Expect(get(ctx, reference)).Error().To(fail(complaint))
	},
		Entry("a file that a later layer deletes", "Files/.wh.cloud-node-manager.exe", "", "the layer deletes that file"),
		Entry("a file that is too large", usualPlace, strings.Repeat("x", 4097), "cloud-node-manager.exe exceeds the limit of 4096 bytes"),
		Entry("a layer that unpacks to too much", "Files/other", strings.Repeat("x", 1<<20), "the unpacked layer exceeds the limit of 16384 bytes"),
		Entry("a layer that is too large", "Files/other", noise(20000), "the layer exceeds the limit of 16384 bytes"),
	)

	It("refuses a link, which would give an empty file", func(ctx context.Context) {
		var content bytes.Buffer
		archive := tar.NewWriter(&content)
		Expect(archive.WriteHeader(&tar.Header{Typeflag: tar.TypeSymlink, Name: usualPlace, Linkname: "other.exe"})).To(Succeed())
		Expect(archive.Close()).To(Succeed())
		link := must(tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content.Bytes())), nil }))

		Expect(get(ctx, registry.push(imageFor(windows, link)))).Error().To(fail(usualPlace + " is not a regular file"))
	})

	It("skips foreign layers, and says what to set if no other has the file", func(ctx context.Context) {
		elsewhere := serve(httptest.NewServer, func(http.ResponseWriter, *http.Request) {
			defer GinkgoRecover()
			Fail("a foreign layer was requested")
		})
		withForeign := func(own v1.Layer) string {
			return registry.push(must(mutate.Append(imageFor(windows, own), mutate.Addendum{
				Layer: layer(usualPlace, "foreign"), MediaType: types.DockerForeignLayer, URLs: []string{elsewhere.URL},
			})))
		}

		Expect(get(ctx, withForeign(layer(usualPlace, "own")))).To(Equal("own"))
		Expect(get(ctx, withForeign(layer("Files/app/cloud-node-manager.exe", "own")))).Error().To(fail("sets its path with windows.executable"))
	})

	Describe("from a registry that serves other content under a digest", func() {
		forging := func(digest v1.Hash, forgery []byte) string {
			return serve(httptest.NewServer, func(w http.ResponseWriter, r *http.Request) {
				if !strings.HasSuffix(r.URL.Path, digest.String()) {
					registry.ServeHTTP(w, r)
					return
				}
				w.Header().Set("Content-Type", string(types.DockerManifestSchema2))
				_, _ = w.Write(forgery)
			}).Listener.Addr().String()
		}

		It("refuses the layer", func(ctx context.Context) {
			genuine := layer(usualPlace, "genuine")
			registry.push(imageFor(windows, genuine))
			// This byte of the gzip header is in no checksum, so only the digest can tell.
			forgery := must(io.ReadAll(must(genuine.Compressed())))
			forgery[4]++

			Expect(get(ctx, forging(must(genuine.Digest()), forgery)+"/oss/cnm:v1")).Error().To(fail("error verifying sha256 checksum"))
		})

		It("refuses the manifest, whether an index or the record names it", func(ctx context.Context) {
			forged := imageFor(windows, layer(usualPlace, "forged"))
			registry.push(forged)
			index := indexFor(windows)
			registry.push(index)
			digest := must(index.IndexManifest()).Manifests[0].Digest
			address := forging(digest, must(forged.RawManifest()))

			Expect(get(ctx, address+"/oss/cnm:v1")).Error().To(fail("does not match requested digest"))
			Expect(get(ctx, address+"/oss/cnm@"+digest.String())).Error().To(fail("does not match requested digest"))
		})
	})
})

// noise does not compress.
func noise(size int) string {
	data := make([]byte, size)
	_, _ = rand.Read(data)
	return string(data)
}
