package image_test

import (
	"context"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/image"
)

var _ = Describe("Access", func() {
	file := func(content string) string {
		path := filepath.Join(GinkgoT().TempDir(), "file")
		Expect(os.WriteFile(path, []byte(content), 0o600)).To(Succeed())
		return path
	}

	DescribeTable("takes the mirror with the longest match", func(original, mirrored string) {
		access := image.Access{Mirrors: map[string]string{"a.example": "m.example/all", "a.example/oss/v2": "m.example:5000"}}
		Expect(access.Check()).To(Succeed())
		Expect(access.Locate(original)).To(Equal(mirrored))
	},
		Entry(nil, "a.example/oss/cnm:v1", "m.example/all/oss/cnm:v1"),
		Entry(nil, "a.example/oss/v2/cnm:v1", "m.example:5000/cnm:v1"),
		Entry(nil, "a.example/oss/v20/cnm:v1", "m.example/all/oss/v20/cnm:v1"),
		Entry(nil, "a.example.org/cnm:v1", "a.example.org/cnm:v1"),
	)

	DescribeTable("refuses, without repeating a password", func(access func() image.Access, complaint string) {
		Expect(access().Check()).To(MatchError(And(HavePrefix(complaint), Not(ContainSubstring("hunter2")))))
	},
		Entry("an empty mirror", func() image.Access { return image.Access{Mirrors: map[string]string{"a.example": ""}} }, "--registry-mirror"),
		Entry("a mirror with a trailing slash", func() image.Access { return image.Access{Mirrors: map[string]string{"a.example/": "b.example"}} }, "--registry-mirror"),
		Entry("a proxy without a scheme", func() image.Access { return image.Access{Proxy: "me:hunter2@proxy:3128"} }, "--registry-proxy"),
		Entry("a CA file without certificates", func() image.Access { return image.Access{CAFile: file("text")} }, "--registry-ca"),
		Entry("credentials in another form", func() image.Access { return image.Access{AuthFile: file("me:hunter2")} }, "--registry-auth"),
		Entry("an empty file of credentials", func() image.Access { return image.Access{AuthFile: file("{}")} }, "--registry-auth"),
		Entry("what docker login leaves with a store", func() image.Access {
			return image.Access{AuthFile: file(`{"auths": {"a.example": {}}, "credsStore": "wincred"}`)}
		}, "--registry-auth"),
		Entry("a helper that is not installed", func() image.Access {
			return image.Access{AuthFile: file(`{"credHelpers": {"a.example": "absent"}}`)}
		}, "--registry-auth"),
	)

	Describe("to a private mirror", func() {
		const upstream = "upstream.example/oss/cnm:v1"
		var (
			mirror      *httptest.Server
			certificate string
		)
		credentialsFor := func(host string) string {
			return `{"auths": {"` + host + `": {"username": "me", "password": "hunter2"}}}` + "\r\n"
		}

		BeforeEach(func() {
			registry := startRegistry()
			registry.push(indexFor("windows/amd64"))
			mirror = serve(httptest.NewTLSServer, func(w http.ResponseWriter, r *http.Request) {
				if user, password, _ := r.BasicAuth(); user != "me" || password != "hunter2" {
					w.Header().Set("WWW-Authenticate", `Basic realm="mirror"`)
					w.WriteHeader(http.StatusUnauthorized)
					return
				}
				registry.ServeHTTP(w, r)
			})
			certificate = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: mirror.Certificate().Raw}))
		})

		DescribeTable("needs its CA and credentials, in files saved as", func(ctx context.Context, saved encoding.Encoding) {
			address := mirror.Listener.Addr().String()
			access := image.Access{Mirrors: map[string]string{"upstream.example": address}}
			Expect(extract(ctx, access, upstream, "cloud-node-manager.exe")).Error().To(MatchError(MatchRegexp("--registry-ca.*unknown authority")))

			access.CAFile = file(must(saved.NewEncoder().String(certificate)))
			Expect(extract(ctx, access, upstream, "cloud-node-manager.exe")).Error().To(MatchError(MatchRegexp("--registry-auth.*401 Unauthorized")))

			access.AuthFile = file(must(saved.NewEncoder().String(credentialsFor(address))))
			Expect(extract(ctx, access, upstream, "cloud-node-manager.exe")).To(Equal("windows/amd64"))
		},
			Entry("UTF-8", unicode.UTF8),
			Entry("UTF-8 with a byte order mark", unicode.UTF8BOM),
			Entry("UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		)

		It("takes the credentials in the file, although it also names a store", func(ctx context.Context) {
			address := mirror.Listener.Addr().String()
			access := image.Access{CAFile: file(certificate), AuthFile: file(`{"credsStore": "absent", ` + credentialsFor(address)[1:])}
			Expect(access.Check()).To(Succeed())
			Expect(extract(ctx, access, address+"/oss/cnm:v1", "cloud-node-manager.exe")).To(Equal("windows/amd64"))
		})

		// The test server's certificate names example.com. Only the proxy is ever dialled, and it leads to the mirror.
		It("goes through a proxy that wants a password", func(ctx context.Context) {
			proxy := serve(httptest.NewServer, func(w http.ResponseWriter, r *http.Request) {
				defer GinkgoRecover()
				Expect(r.Method + " " + r.Host).To(Equal("CONNECT example.com:443"))
				Expect(r.Header.Get("Proxy-Authorization")).To(Equal("Basic YTpi"))
				target := must(net.Dial("tcp", mirror.Listener.Addr().String()))
				defer target.Close()
				source, _, err := http.NewResponseController(w).Hijack()
				Expect(err).NotTo(HaveOccurred())
				defer source.Close()
				_, _ = io.WriteString(source, "HTTP/1.1 200 OK\r\n\r\n")
				go func() { _, _ = io.Copy(source, target) }()
				_, _ = io.Copy(target, source)
			})
			access := image.Access{
				Proxy:  "http://a:b@" + proxy.Listener.Addr().String(),
				CAFile: file(certificate), AuthFile: file(credentialsFor("example.com")),
			}
			Expect(extract(ctx, access, "example.com/oss/cnm:v1", "cloud-node-manager.exe")).To(Equal("windows/amd64"))
		})
	})

	It("says what a registry without TLS needs", func(ctx context.Context) {
		// The library tries plain HTTP for 127.0.0.1, and takes this address for a public one.
		plain := &httptest.Server{Listener: must(net.Listen("tcp", "127.0.0.2:0")), Config: &http.Server{Handler: startRegistry()}}
		plain.Start()
		DeferCleanup(plain.Close)

		Expect(extract(ctx, image.Access{}, plain.Listener.Addr().String()+"/oss/cnm:v1", "cloud-node-manager.exe")).Error().To(
			MatchError(ContainSubstring("serve it over TLS")))
	})

	DescribeTable("meets a mirror that redirects its blobs", func(ctx context.Context, host string, outcome OmegaMatcher) {
		registry := startRegistry()
		registry.push(indexFor("windows/amd64"))
		storage := &httptest.Server{Listener: must(net.Listen("tcp", host+":0")), Config: &http.Server{Handler: registry}}
		storage.Start()
		DeferCleanup(storage.Close)
		_, port, _ := net.SplitHostPort(storage.Listener.Addr().String())
		mirror := serve(httptest.NewServer, func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.URL.Path, "/blobs/") {
				http.Redirect(w, r, "http://"+host+":"+port+r.URL.Path, http.StatusTemporaryRedirect)
				return
			}
			registry.ServeHTTP(w, r)
		})

		_, err := extract(ctx, image.Access{}, mirror.Listener.Addr().String()+"/oss/cnm:v1", "cloud-node-manager.exe")
		Expect(err).To(outcome)
	},
		Entry("to a name", "localhost", Succeed()),
		Entry("to its own address", "127.0.0.1", Succeed()),
		Entry("to another private address", "127.0.0.2", MatchError(MatchRegexp(`redirect to a DNS name.*127\.0\.0\.2`))),
	)

	It("does not fall back to plain HTTP for a private name", func(ctx context.Context) {
		registry := startRegistry()
		registry.push(indexFor("windows/amd64"))
		// As a proxy, the registry answers plain requests for any host, and refuses to tunnel.
		access := image.Access{Proxy: "http://" + registry.address}

		Expect(extract(ctx, access, "mirror.localhost:5000/oss/cnm:v1", "cloud-node-manager.exe")).Error().To(
			MatchError(ContainSubstring("refusing plain HTTP to mirror.localhost:5000")))
	})
})
