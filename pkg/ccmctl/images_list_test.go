package ccmctl_test

import (
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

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

var _ = Describe("images list", func() {
	const (
		upstream = "mcr.microsoft.com/oss/v2/kubernetes/azure-"
		digest   = "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
	)
	var written string

	BeforeEach(func() { written = filepath.Join(GinkgoT().TempDir(), "mirror.yaml") })

	list := func(args ...string) []string {
		GinkgoHelper()
		result := ccmctl(append([]string{"images", "list"}, args...)...)
		Expect(result.Code).To(BeZero(), result.Stderr)
		return result.lines()
	}

	It("prints each reference of a minor once, with Windows and pins", func() {
		Expect(list("--kubernetes", "1.34", "--config", configFile("pinnableVersions: [v1.34.11, v1.33.2, "+imagestest.CCM("1.34")+"]"))).To(And(HaveLen(13), ContainElements(
			upstream+"cloud-controller-manager:v1.34.11", upstream+"cloud-controller-manager:"+imagestest.CCM("1.34"), upstream+"cloud-node-manager:"+imagestest.Windows("1.34"))))
		Expect(list("--kubernetes", "1.24")).To(HaveLen(2), "Linux and Windows share an image")
	})

	It("gives names and targets as JSON", func() {
		var result struct {
			Images []map[string]string `json:"images"`
		}
		ccmctl("images", "list", "--kubernetes", "1.21", "--config", configFile("outOfTreeSince: 1.22"), "--mirror", "m.example/a/", "-o", "json").decode(&result)
		Expect(result.Images).To(ConsistOf(map[string]string{
			"name": "cloud-controller-manager-in-tree", "image": "eu.gcr.io/gardener-project/kubernetes/cloud-provider-azure:v1.21.12",
			"target": "m.example/a/azure-cloud-controller-manager-in-tree:v1.21.12",
		}))
	})

	It("writes an overwrite that keeps the old one's choices, and moves only what is copied", func() {
		old := []string{"--config", configFile("outOfTreeSince: 1.22"), "--overwrite", overwriteFile(
			"name: cloud-controller-manager, tag: v1.31.12, targetVersion: 1.32.x",
			"name: cloud-controller-manager, tag: '"+digest+"', version: v1.34.2, targetVersion: '~1.34.5'",
			"name: cloud-node-manager, repository: old.example/cnm, targetVersion: 1.33.x",
		)}
		list(append(old, "--kubernetes", "1.21,1.32,1.34", "--mirror", "m.example", "--write-overwrite", written)...)
		Expect(ccmctl("images", "lint", written)).To(HaveField("Code", 0))

		now := []string{old[0], old[1], "--overwrite", written}
		for _, version := range []string{"1.21.0", "1.32.0", "1.34.4", "1.34.5"} {
			var targets []string
			for _, pair := range list(append(old, "--kubernetes", version, "--mirror", "m.example")...) {
				targets = append(targets, strings.Fields(pair)[1])
			}
			Expect(list(append(now, "--kubernetes", version)...)).To(ConsistOf(targets))
		}
		Expect(list(append(now, "--kubernetes", "1.33,1.35")...)).To(Equal(list(append(old, "--kubernetes", "1.33,1.35")...)))
		Expect(os.ReadFile(written)).To(ContainSubstring("version: v1.34.2"))
	})

	It("names upstream as the source of what already comes from the mirror", func() {
		args := []string{"--config", configFile("outOfTreeSince: 1.22\npinnableVersions: [v1.32.7]"), "--mirror", "m.example/a"}
		heldBack := overwriteFile("name: cloud-controller-manager, tag: 'v1.31.12@" + digest + "', targetVersion: 1.32.x")
		first := list(append(args, "--overwrite", heldBack, "--write-overwrite", written)...)

		Expect(list(append(args, "--overwrite", written)...)).To(And(Equal(first), HaveEach(Not(HavePrefix("m.example")))))
	})

	DescribeTable("leaves the pins of a held-back minor where they are, if it is not copied", func(repository, pin string) {
		config := configFile("pinnableVersions: [v1.32.7]")
		old := overwriteFile("name: cloud-controller-manager, tag: v1.31.12, targetVersion: 1.32.x" + repository)
		list("--config", config, "--overwrite", old, "--kubernetes", "1.34", "--mirror", "m.example", "--write-overwrite", written)

		Expect(list("--config", config, "--overwrite", written, "--kubernetes", "1.32")).To(And(
			ContainElement(pin), Equal(list("--config", config, "--overwrite", old, "--kubernetes", "1.32"))))
	},
		Entry("in their own line's repository", "", upstream+"cloud-controller-manager:v1.32.7"),
		Entry("in the operator's", ", repository: old.example/ccm", "old.example/ccm:v1.32.7"),
	)

	DescribeTable("writes nothing", func(code int, message string, args ...string) {
		overwrite := overwriteFile("name: cloud-node-manager, repository: a.example/cnm, targetVersion: " + imagestest.Lagging + ".x")
		Expect(ccmctl(append([]string{"images", "list", "--overwrite", overwrite, "--write-overwrite", written}, args...)...)).To(And(
			HaveField("Code", code), HaveField("Stdout", ""), HaveField("Stderr", And(ContainSubstring(message), Not(ContainSubstring("hunter2"))))))
		Expect(written).NotTo(BeAnExistingFile())
	},
		Entry("without a mirror", 2, "needs --mirror"),
		Entry("for a URL", 2, "without https://", "--mirror", "https://me:hunter2@m.example"),
		Entry("for a path without a registry", 2, "write a registry and a path", "--mirror", "azure"),
		Entry("for a version without images", 1, "no cloud-controller-manager image", "--mirror", "m.example", "--kubernetes", "1.99"),
		Entry("for two images with one target", 1, "would both be copied to m.example/azure-cloud-node-manager:"+imagestest.CNM(imagestest.Newest), "--mirror", "m.example"),
	)

	It("does not replace the overwrite that it reads", func() {
		overwrite := overwriteFile("name: etcd, tag: v3")
		Expect(ccmctl("images", "list", "--overwrite", overwrite, "--mirror", "m.example", "--write-overwrite", overwrite)).To(HaveField("Code", 2))
		Expect(os.ReadFile(overwrite)).To(ContainSubstring("etcd"))
	})

	It("fills a mirror that passes lint and verify", func() {
		GinkgoT().Setenv("DOCKER_CONFIG", filepath.Dir(tempFile("config.json", "{}")))
		startRegistry := func() string {
			server := httptest.NewServer(registry.New(registry.Logger(log.New(GinkgoWriter, "", 0))))
			DeferCleanup(server.Close)
			return server.Listener.Addr().String()
		}
		parse := func(image string) name.Reference {
			Expect(image).To(HavePrefix("127.0.0.1:"))
			reference, err := name.ParseReference(image)
			Expect(err).NotTo(HaveOccurred())
			return reference
		}

		origin, mirror := startRegistry(), startRegistry()
		var entries []string
		for _, name := range images.Names() {
			entries = append(entries, "name: "+name+", repository: '"+origin+"/"+name+"'")
		}
		config := configFile("pinnableVersions: [v1.34.11]")
		pairs := list("--overwrite", overwriteFile(entries...), "--config", config, "--mirror", mirror+"/gardener", "--write-overwrite", written)
		Expect(pairs).To(ContainElement(origin + "/cloud-controller-manager:v1.34.11 " + mirror + "/gardener/azure-cloud-controller-manager:v1.34.11"))
		Expect(ccmctl("images", "lint", written)).To(HaveField("Code", 0))
		verify := func() outcome { return ccmctl("images", "verify", "--overwrite", written, "--config", config) }
		Expect(verify()).To(And(HaveField("Code", 1), HaveField("Stdout", ContainSubstring("missing"))))

		var index v1.ImageIndex = empty.Index
		for _, platform := range []v1.Platform{{OS: "linux", Architecture: "amd64"}, {OS: "linux", Architecture: "arm64"}, {OS: "windows", Architecture: "amd64"}} {
			image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: platform.OS, Architecture: platform.Architecture})
			Expect(err).NotTo(HaveOccurred())
			index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: &platform}})
		}
		for _, pair := range pairs {
			source, target, _ := strings.Cut(pair, " ")
			Expect(remote.Push(parse(source), index)).To(Succeed())
			published, err := remote.Get(parse(source))
			Expect(err).NotTo(HaveOccurred())
			Expect(remote.Push(parse(target), published)).To(Succeed())
		}

		result := verify()
		Expect(result.Code).To(BeZero(), result.Stdout)
		Expect(result.lines()[1:]).To(And(HaveLen(len(pairs)), HaveEach(HavePrefix("ok "+mirror))))
	})
})
