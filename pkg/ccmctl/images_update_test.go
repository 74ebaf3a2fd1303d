package ccmctl_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/layers/imagetest"
)

// toLoopback sends every request to one server without TLS, whichever host it names.
type toLoopback string

func (host toLoopback) RoundTrip(request *http.Request) (*http.Response, error) {
	redirected := request.Clone(request.Context())
	redirected.URL.Scheme, redirected.URL.Host = "http", string(host)
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(redirected)
	if err == nil {
		response.Request = request
	}
	return response, err
}

var _ = Describe("images update", func() {
	const (
		ccm   = "cloud-controller-manager"
		notes = "https://github.com/kubernetes-sigs/cloud-provider-azure/releases/tag/"
	)
	var (
		host, written string
		// broken is a part of the paths for which the registry denies access.
		broken  atomic.Value
		entries []string
	)

	serve := func(paging func(http.Handler) http.Handler) {
		server := imagetest.StartRegistry(paging, func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if part := broken.Load().(string); part != "" && strings.Contains(r.URL.Path, part) {
					w.WriteHeader(http.StatusForbidden)
					return
				}
				next.ServeHTTP(w, r)
			})
		})
		DeferCleanup(server.Close)
		host = server.Listener.Addr().String()
		remote.DefaultTransport = toLoopback(host)

		entries = []string{"name: " + ccm + ", tag: v1.34.5, targetVersion: 1.34.x"}
		for _, name := range images.Names() {
			entries = append(entries, fmt.Sprintf("name: %s, repository: '%s/%[1]s'", name, host))
		}
	}

	BeforeEach(func() {
		GinkgoT().Setenv("DOCKER_CONFIG", filepath.Dir(tempFile("config.json", "{}")))
		written = filepath.Join(GinkgoT().TempDir(), "new.yaml")
		broken.Store("")
		original := remote.DefaultTransport
		DeferCleanup(func() { remote.DefaultTransport = original })
		serve(imagetest.PagedTags(2))
	})

	// push gives each tag an image of its own, for all platforms.
	push := func(repository string, tags ...string) {
		GinkgoHelper()
		for _, tag := range tags {
			Expect(imagetest.PushEmpty(host+"/"+repository+":"+tag, tag, "linux/amd64", "linux/arm64", "windows/amd64")).To(Succeed())
		}
	}
	digestOf := func(image string) string {
		GinkgoHelper()
		reference, err := name.ParseReference(host + "/" + image)
		Expect(err).NotTo(HaveOccurred())
		descriptor, err := remote.Head(reference)
		Expect(err).NotTo(HaveOccurred())
		return descriptor.Digest.String()
	}
	update := func(args ...string) outcome {
		result := ccmctl(append([]string{"images", "update", "--overwrite", overwriteFile(entries...)}, args...)...)
		result.Stdout = strings.ReplaceAll(result.Stdout, host+"/", "")
		return result
	}
	updateCCM := func(args ...string) outcome {
		return update(append(args, "--kubernetes=1.34", "--image="+ccm)...)
	}
	takes := func(tag string) OmegaMatcher {
		return And(HaveField("Code", 0), HaveField("Stdout", MatchRegexp(`(?m)^%s +1.34 +v1.34.5 +%s +https`, ccm, tag)))
	}
	imageWith := func(overwrite, name, kubernetes string) string {
		GinkgoHelper()
		var result struct {
			Images map[string]struct{ Image string }
		}
		ccmctl("images", "explain", kubernetes, "--overwrite", overwrite, "-o", "json").decode(&result)
		return result.Images[name].Image
	}

	It("takes the newest rebuild of the newest patch from a paged list, and no pre-release, variant or other line", func() {
		push(ccm, "latest", "v1.33.99", "v1.34.10", "v1.34.10-1", "v1.34.10-10", "v1.34.10-2", "v1.34.11-rc.1", "v1.34.12-windows-hpc-1", "v1.34.9", "v1.35.99")

		Expect(updateCCM().lines()).To(Equal([]string{"NAME KUBERNETES OLD NEW RELEASE NOTES", ccm + " 1.34 v1.34.5 v1.34.10-10 " + notes + "v1.34.10"}))
		Expect(updateCCM("-o", "json").Stdout).To(MatchJSON(fmt.Sprintf(`{"newLines": [], "skipped": [], "failed": [], "updates": [{
			"name": %q, "kubernetes": ["1.34.0"], "from": "%[1]s:v1.34.5", "to": "%[1]s:v1.34.10-10", "digest": %q, "releaseNotes": %q}]}`,
			ccm, digestOf(ccm+":v1.34.10-10"), notes+"v1.34.10")))
	})

	It("follows absolute links over TLS, also at a private address", func() {
		paged := imagetest.StartRegistry(imagetest.PagedTags(1))
		DeferCleanup(paged.Close)
		server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			answer := httptest.NewRecorder()
			paged.Config.Handler.ServeHTTP(answer, r)
			maps.Copy(w.Header(), answer.Header())
			w.Header().Set("Link", strings.Replace(w.Header().Get("Link"), "</", "<https://"+r.Host+"/", 1))
			w.WriteHeader(answer.Code)
			_, _ = answer.Body.WriteTo(w)
		}))
		DeferCleanup(server.Close)
		host, remote.DefaultTransport = server.Listener.Addr().String(), server.Client().Transport
		entries = []string{entries[0], fmt.Sprintf("name: %s, repository: '%s/%[1]s'", ccm, host)}
		push(ccm, "v1.34.6", "v1.34.7", "v1.34.8")

		Expect(updateCCM("--plain-http")).To(takes("v1.34.8"))
	})

	It("never goes down, not even to the bare tag of a rebuild, and leaves pins alone", func() {
		entries[0] = "name: " + ccm + ", tag: v1.34.5-1, targetVersion: 1.34.x"
		push(ccm, "v1.34.4-9", "v1.34.5")

		Expect(updateCCM("--config", configFile("pinnableVersions: [v1.34.1]"))).To(Equal(outcome{Stdout: "No updates.\n"}))
	})

	It("leaves v1.0.5 and v1.1.1 alone, but not another patch of their lines", func() {
		for _, name := range []string{ccm, images.CloudNodeManager, images.CloudNodeManagerWindows} {
			push(name, "v1.0.23", "v1.1.27")
		}
		Expect(update("--kubernetes=1.21,1.22")).To(Equal(outcome{Stdout: "No updates.\n"}))

		entries = append(entries, "name: "+ccm+", tag: v1.0.20, targetVersion: 1.21.x")
		Expect(update("--kubernetes=1.21,1.22").lines()[1:]).To(ConsistOf(HavePrefix(ccm + " 1.21 v1.0.20 v1.0.23 ")))
	})

	It("reports a line that the vector lacks, without taking it", func() {
		newest, next := "v"+release.Newest.String(), "v"+(release.Newest+1).String()
		push(ccm, newest+".0", next+".0", next+".1-1", next+".2-rc.0")

		Expect(update("--image="+ccm, "--write-overwrite", written).lines()).To(Equal([]string{
			"No updates.", "New line, not taken: " + ccm + " " + next + ".1-1, " + notes + next + ".1"}))
		Expect(os.ReadFile(written)).NotTo(ContainSubstring(next))
	})

	It("takes only what passes verify with the same flags", func() {
		push(ccm, "v1.34.6")
		Expect(imagetest.PushEmpty(host+"/"+ccm+":v1.34.7", "", "linux/amd64")).To(Succeed())

		Expect(updateCCM()).To(And(takes("v1.34.6"), HaveField("Stdout", HaveSuffix("Skipped "+ccm+":v1.34.7: lacks linux/arm64\n"))))
		Expect(updateCCM("--architecture=amd64")).To(takes("v1.34.7"))
	})

	It("looks inside with --contents", func() {
		program := goProgram{module: "sigs.k8s.io/cloud-provider-azure", folder: "cmd/" + ccm, os: "linux"}.build()
		image, err := imagetest.Image("linux/amd64", v1.Config{}, imagetest.Layer{imagetest.Executable("usr/local/bin/"+ccm, program)})
		Expect(err).NotTo(HaveOccurred())
		Expect(imagetest.Push(host+"/"+ccm+":v1.34.6", image)).To(Succeed())
		push(ccm, "v1.34.7")

		Expect(updateCCM("--architecture=amd64", "--contents")).To(takes("v1.34.6"))
	})

	It("skips what is denied by its tag or digest, also under another tag", func() {
		push(ccm, "v1.34.6", "v1.34.7", "v1.34.8-1")
		Expect(imagetest.PushEmpty(host+"/"+ccm+":v1.34.8", "v1.34.8-1", "linux/amd64", "linux/arm64", "windows/amd64")).To(Succeed())
		config := configFile(fmt.Sprintf("deniedImages: ['%s/%s:v1.34.8-1', '%[1]s/%[2]s@%s']", host, ccm, digestOf(ccm+":v1.34.7")))

		result := updateCCM("--config", config)
		Expect(result).To(takes("v1.34.6"))
		Expect(result.lines()[2:]).To(Equal([]string{
			"Skipped " + ccm + ":v1.34.8-1: it is among the deniedImages",
			"Skipped " + ccm + ":v1.34.8: it is the same image as v1.34.8-1, which is among the deniedImages",
			"Skipped " + ccm + ":v1.34.7: it is among the deniedImages",
		}))
	})

	DescribeTable("says that it cannot update an own build", func(keys string) {
		entries[0] = "name: " + ccm + ", targetVersion: 1.34.x, " + keys
		push(ccm, "v1.34.6", "v1.22.10")

		Expect(updateCCM().lines()).To(HaveExactElements("No updates.", HaveSuffix("Update it by hand")))
	},
		Entry(nil, "tag: v1.34.5-hotfix.1"),
		Entry(nil, "tag: v1.22.9, version: v1.34.5"),
		Entry(nil, "tag: 'sha256:"+strings.Repeat("a", 64)+"', version: v1.34.5"),
	)

	It("writes the old overwrite with the new tags and their digests", func() {
		const windows, attacher = images.CloudNodeManagerWindows, images.CSIAttacher
		entries = append(entries, "name: "+attacher+", tag: v4.1.0")
		push(ccm, "v1.34.6", "v1.35.99")
		push(windows, "v1.34.98-windows-hpc-2", "v1.34.99", "v1.35.99-windows-hpc-1")
		push(attacher, "v4.1.1")
		selected := []string{"--kubernetes=1.34", "--image=" + ccm + "," + windows + "," + attacher}
		old := overwriteFile(entries...)

		Expect(update(append(selected, "--write-overwrite", written)...)).To(HaveField("Code", 0))

		for name, tag := range map[string]string{ccm: "v1.34.6", windows: "v1.34.98-windows-hpc-2", attacher: "v4.1.1"} {
			Expect(imageWith(written, name, "1.34.3")).To(Equal(host + "/" + name + ":" + tag + "@" + digestOf(name+":"+tag)))
		}
		Expect(ccmctl("images", "diff", old, written).lines()[1:]).To(And(HaveLen(3), HaveEach(MatchRegexp(`^1.34 \S+ upgrade `))))
		Expect(ccmctl("images", "lint", written)).To(HaveField("Code", 0))
		Expect(ccmctl(append([]string{"images", "verify", "--overwrite", written}, selected...)...)).To(HaveField("Code", 0))
		Expect(ccmctl(append([]string{"images", "update", "--overwrite", written}, selected...)...)).To(Equal(outcome{Stdout: "No updates.\n"}))
	})

	It("asks the built-in repository with --upstream, and writes what fills the mirror from there", func() {
		const path = "oss/v2/kubernetes/azure-" + ccm
		mirrored := host + "/azure-" + ccm
		entries = []string{entries[0], "name: " + ccm + ", repository: '" + mirrored + "'"}
		push("azure-"+ccm, "v1.34.6")
		push(path, "v1.34.7", "v1.34.8")
		config := configFile("deniedImages: ['" + mirrored + ":v1.34.8']")

		Expect(updateCCM("--config", config)).To(takes("v1.34.6"))
		Expect(updateCCM("--config", config, "--upstream", "--write-overwrite", written)).To(takes("v1.34.7"))

		content := ":v1.34.7@" + digestOf(path+":v1.34.7")
		Expect(ccmctl("images", "list", "--overwrite", written, "--mirror", host).lines()).To(
			ContainElement("mcr.microsoft.com/" + path + content + " " + mirrored + content))
	})

	It("reads the chart's values, and does not replace them", func() {
		push(ccm, "v1.34.6")
		text := "imageVectorOverwrite:\n  images: [{" + strings.Join(entries, "}, {") + "}]\n"
		args := []string{"images", "update", "--kubernetes=1.34", "--image=" + ccm, "--values", tempFile("values.yaml", text)}

		Expect(ccmctl(args...)).To(takes("v1.34.6"))
		Expect(ccmctl(append(args, "--write-overwrite", args[len(args)-1])...)).To(HaveField("Code", 2))
		Expect(os.ReadFile(args[len(args)-1])).To(BeEquivalentTo(text))
	})

	DescribeTable("fails and writes nothing, rather than take an older tag for the newest", func(path, message string) {
		push(ccm, "v1.34.6", "v1.34.7")
		broken.Store(path)

		Expect(updateCCM("--write-overwrite", written)).To(And(HaveField("Code", 1), HaveField("Stdout", ""),
			HaveField("Stderr", And(ContainSubstring(message), ContainSubstring("access denied")))))
		Expect(written).NotTo(BeAnExistingFile())
	},
		Entry("without a list", "/tags/list", "cannot list the tags of "),
		Entry("without an answer about the newest", "/manifests/v1.34.7", "cannot look up "),
	)

	It("gives up after twenty tags without an image", func() {
		var dangling []string
		for patch := 100; patch < 200; patch++ {
			dangling = append(dangling, fmt.Sprint("v1.34.", patch))
		}
		serve(imagetest.PagedTags(1000, dangling...))
		push(ccm, "v1.34.6")

		Expect(updateCCM().lines()).To(And(HaveLen(22), ContainElements("No updates.", ContainSubstring("older ones were not tried"))))
	})

	It("refuses a list of more than 100,000 tags", func() {
		serve(imagetest.PagedTags(50_000, make([]string, 100_000)...))
		push(ccm, "v1.34.6")

		Expect(updateCCM()).To(And(HaveField("Code", 1), HaveField("Stderr", ContainSubstring("more than 100000 tags"))))
	})
})
