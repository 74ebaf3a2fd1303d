package ccmctl_test

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imagestest"
)

var _ = Describe("images verify", func() {
	var (
		host    string
		handler http.Handler
		// intercept may answer a request in place of the registry.
		intercept atomic.Pointer[func(http.ResponseWriter, *http.Request) bool]
		// entries mirror every image, so that no lookup leaves loopback.
		entries []string
	)

	BeforeEach(func() {
		GinkgoT().Setenv("DOCKER_CONFIG", filepath.Dir(tempFile("config.json", "{}")))
		intercept.Store(nil)
		handler = registry.New(registry.Logger(log.New(GinkgoWriter, "", 0)))
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if answer := intercept.Load(); answer == nil || !(*answer)(w, r) {
				handler.ServeHTTP(w, r)
			}
		}))
		DeferCleanup(server.Close)

		host, entries = server.Listener.Addr().String(), nil
		for _, name := range images.Names() {
			entries = append(entries, fmt.Sprintf("name: %s, repository: '%s/%[1]s'", name, host))
		}
	})

	answerWith := func(answer func(http.ResponseWriter, *http.Request) bool) { intercept.Store(&answer) }
	imageFor := func(platform string) v1.Image {
		parsed, err := v1.ParsePlatform(platform)
		Expect(err).NotTo(HaveOccurred())
		image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: parsed.OS, Architecture: parsed.Architecture, OSVersion: parsed.OSVersion})
		Expect(err).NotTo(HaveOccurred())
		return image
	}
	// push stores a plain image for one platform, and an index for several.
	push := func(image string, platforms ...string) string {
		var artifact interface {
			remote.Taggable
			Digest() (v1.Hash, error)
		} = imageFor(platforms[0])
		if len(platforms) > 1 {
			var index v1.ImageIndex = empty.Index
			for _, platform := range platforms {
				parsed, err := v1.ParsePlatform(platform)
				Expect(err).NotTo(HaveOccurred())
				index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: imageFor(platform), Descriptor: v1.Descriptor{Platform: parsed}})
			}
			artifact = index
		}
		reference, err := name.ParseReference(host + "/" + strings.TrimPrefix(image, host+"/"))
		Expect(err).NotTo(HaveOccurred())
		Expect(remote.Push(reference, artifact)).To(Succeed())
		digest, err := artifact.Digest()
		Expect(err).NotTo(HaveOccurred())
		return digest.String()
	}
	verify := func(args ...string) outcome {
		result := ccmctl(append([]string{"images", "verify", "--overwrite", overwriteFile(entries...)}, args...)...)
		result.Stdout = strings.ReplaceAll(result.Stdout, host+"/", "")
		return result
	}
	verifyCCM := func(args ...string) outcome {
		return verify(append(args, "--kubernetes=1.34", "--image=cloud-controller-manager")...)
	}

	It("passes a mirror of all that the matrix lists", func() {
		listed := map[string]bool{}
		for _, line := range ccmctl("images", "matrix", "-o", "wide", "--overwrite", overwriteFile(entries...)).lines()[1:] {
			if image := strings.Fields(line)[2]; !listed[image] {
				listed[image] = true
				push(image, "linux/amd64", "linux/arm64", "windows/amd64")
			}
		}
		result := verify()
		Expect(result.Code).To(BeZero(), result.Stdout)
		Expect(result.lines()[1:]).To(And(HaveLen(len(listed)), HaveEach(HavePrefix("ok "))))
	})

	It("reports what is missing, and what lacks a platform", func() {
		push("cloud-node-manager:v1.30.15", "linux/amd64")
		push("cloud-node-manager-windows:v1.30.15-windows-hpc-1", "linux/amd64", "linux/arm64")
		result := verify("--kubernetes=1.30")
		Expect(result.lines()[1:]).To(Equal([]string{
			"missing cloud-controller-manager:v1.30.15 linux/amd64,linux/arm64 not in the registry",
			"incomplete cloud-node-manager:v1.30.15 linux/amd64,linux/arm64 lacks linux/arm64",
			"incomplete cloud-node-manager-windows:v1.30.15-windows-hpc-1 windows/amd64 lacks windows/amd64",
		}))
		Expect(result).To(And(HaveField("Code", 1), HaveField("Stderr", "Error: 3 unverified images\n")))
		Expect(verify("--kubernetes=1.30", "--image=cloud-node-manager", "--architecture=amd64").Code).To(BeZero())
	})

	It("lists the builds of Windows that it finds, and requires those that it is told to", func() {
		push("cloud-node-manager-windows:v1.1.1", "windows/amd64:10.0.17763.1000")
		push("cloud-node-manager-windows:v1.24.22", "linux/amd64", "windows/amd64:10.0.20348.1", "windows/amd64:10.0.17763.1", "windows/arm64:10.0.26100.1")
		push("cloud-node-manager-windows:"+imagestest.Windows("1.34"), "windows/amd64")
		windows := []string{"--kubernetes=1.22,1.24,1.34", "--image=cloud-node-manager-windows"}

		var result struct {
			Images []struct{ WindowsBuilds []string }
		}
		verify(append(windows, "-o", "json")...).decode(&result)
		Expect(result.Images).To(BeEquivalentTo([]struct{ WindowsBuilds []string }{
			{[]string{"10.0.17763"}}, {[]string{"10.0.17763", "10.0.20348"}}, {[]string{"any"}},
		}))
		Expect(verify(append(windows, "--windows-build=2019")...).Code).To(BeZero())
		for _, build := range []string{"2022", "ltsc2022", "20348", "10.0.20348", "10.0.20348.2700"} {
			result := verify(append(windows, "--windows-build", build)...)
			Expect(result.lines()[1:]).To(Equal([]string{
				"incomplete cloud-node-manager-windows:v1.1.1 windows/amd64 (builds: 10.0.17763) lacks Windows Server 2022 (10.0.20348)",
				"ok cloud-node-manager-windows:v1.24.22 windows/amd64 (builds: 10.0.17763, 10.0.20348) -",
				"ok cloud-node-manager-windows:" + imagestest.Windows("1.34") + " windows/amd64 (builds: any) -",
			}))
			Expect(result.Code).To(Equal(1))
		}
	})

	It("asks no arm64 of releases that had none", func() {
		push("cloud-controller-manager:v1.0.5", "linux/amd64")
		push("cloud-node-manager:v1.0.5", "linux/amd64")
		Expect(verify("--kubernetes=1.21").Code).To(BeZero())
	})

	It("notices an index whose manifests were not all copied", func() {
		push("cloud-controller-manager:"+imagestest.CCM("1.34"), "linux/amd64", "linux/arm64")
		arm, err := imageFor("linux/arm64").Digest()
		Expect(err).NotTo(HaveOccurred())
		manifest, err := name.NewDigest(host + "/cloud-controller-manager@" + arm.String())
		Expect(err).NotTo(HaveOccurred())
		Expect(remote.Delete(manifest)).To(Succeed())
		Expect(verifyCCM().lines()[1]).To(HaveSuffix("lacks linux/arm64"))
	})

	It("checks digests and the versions that shoots may pin", func() {
		digest := push("cloud-controller-manager:any", "linux/amd64", "linux/arm64")
		entries = append(entries, "name: cloud-controller-manager, targetVersion: 1.34.x, tag: 'v1.34.13@"+digest+"'")
		var result struct {
			Images []struct{ Image, Status, Digest string }
		}
		verifyCCM("-o", "json", "--config", configFile("pinnableVersions: [v1.33.2, v1.34.11]")).decode(&result)
		Expect(result.Images).To(BeEquivalentTo([]struct{ Image, Status, Digest string }{
			{"cloud-controller-manager:v1.34.13@" + digest, "ok", digest},
			{"cloud-controller-manager:v1.34.11", "missing", ""},
		}))
	})

	It("logs in with Docker's credentials", func() {
		push("cloud-controller-manager:"+imagestest.CCM("1.34"), "linux/amd64", "linux/arm64")
		answerWith(func(w http.ResponseWriter, r *http.Request) bool {
			if user, password, _ := r.BasicAuth(); user == "me" && password == "secret" {
				return false
			}
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return true
		})
		Expect(verifyCCM().lines()[1]).To(And(HavePrefix("unknown "), HaveSuffix("docker login "+host)))

		login := fmt.Sprintf(`{"auths": {%q: {"username": "me", "password": "secret"}}}`, host)
		GinkgoT().Setenv("DOCKER_CONFIG", filepath.Dir(tempFile("config.json", login)))
		Expect(verifyCCM().Code).To(BeZero())
	})

	It("does without TLS only if it is told to", func() {
		push("cloud-controller-manager:"+imagestest.CCM("1.34"), "linux/amd64", "linux/arm64")
		// The library tries plain HTTP for 127.0.0.1, and takes this address for a public one.
		listener, err := net.Listen("tcp", "127.0.0.2:0")
		Expect(err).NotTo(HaveOccurred())
		mirror := &httptest.Server{Listener: listener, Config: &http.Server{Handler: handler}}
		mirror.Start()
		DeferCleanup(mirror.Close)
		entries = []string{fmt.Sprintf("name: cloud-controller-manager, repository: '%s/cloud-controller-manager'", listener.Addr())}

		Expect(verifyCCM().lines()[1]).To(And(HavePrefix("unknown "), ContainSubstring("--plain-http")))
		Expect(verifyCCM("--plain-http").lines()[1]).To(HavePrefix("ok "))
	})

	It("says how to trust a mirror's own CA", func() {
		mirror := httptest.NewUnstartedServer(handler)
		mirror.Config.ErrorLog = log.New(GinkgoWriter, "", 0)
		mirror.StartTLS()
		DeferCleanup(mirror.Close)
		entries = []string{fmt.Sprintf("name: cloud-controller-manager, repository: '%s/ccm'", mirror.Listener.Addr())}

		Expect(verifyCCM().lines()[1]).To(And(HavePrefix("unknown "), ContainSubstring("SSL_CERT_FILE")))
	})

	It("gives up on a registry that does not answer", func() {
		answerWith(func(_ http.ResponseWriter, r *http.Request) bool {
			<-r.Context().Done()
			return true
		})
		Expect(verifyCCM("--timeout=50ms")).To(And(HaveField("Code", 1), HaveField("Stdout", MatchRegexp("unknown .*no answer within 50ms"))))
	})

	DescribeTable("never passes for want of anything to check", func(code int, args ...string) {
		Expect(verify(args...)).To(And(HaveField("Code", code), HaveField("Stdout", "")))
	},
		Entry("a version without images", 1, "--kubernetes=1.20"),
		Entry("an image that the version does not use", 1, "--kubernetes=1.21", "--image=csi-attacher"),
		Entry("an unknown image", 2, "--image=ccm"),
		Entry("no version", 2, "--kubernetes=new"),
		Entry("a build, but no Windows image", 1, "--kubernetes=1.21", "--windows-build=2022"),
		Entry("no build", 2, "--windows-build=2021"),
		Entry("no architecture", 2, "--architecture="),
	)
})
