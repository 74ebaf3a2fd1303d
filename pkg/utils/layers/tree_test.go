package layers_test

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/layers"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/layers/imagetest"
)

func TestLayers(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Layers")
}

type layer = imagetest.Layer

var file, symlink, hardLink = imagetest.File, imagetest.Symlink, imagetest.HardLink

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

func open(maxFileSize int64, bottomUp ...layer) *layers.Tree {
	GinkgoHelper()
	tree := must(layers.Open(must(imagetest.Image("linux/amd64", v1.Config{}, bottomUp...)), maxFileSize))
	DeferCleanup(tree.Close)
	return tree
}

var _ = Describe("A Tree", func() {
	DescribeTable("finds /a/b/x", func(bottomUp ...layer) {
		found := must(open(layers.MaxFileSize, bottomUp...).Resolve("/a/b/x"))
		Expect(found).NotTo(BeNil())
		Expect(io.ReadAll(found.Content)).To(BeEquivalentTo("wanted"))
	},
		Entry("in a lower layer", layer{file("./a/b/x", "wanted")}, layer{file("a/b/y", "other")}),
		Entry("in the highest layer that has it", layer{file("a/b/x", "old")}, layer{file("a/b/x", "wanted")}),
		Entry("as the last of its name in a layer", layer{file("a/b/x", "old"), file("a/b/x", "wanted")}),
		Entry("behind an absolute link", layer{file("c/y", "wanted")}, layer{symlink("a/b/x", "/c/y")}),
		Entry("behind a relative link", layer{symlink("a/b/x", "../y")}, layer{file("a/y", "wanted")}),
		Entry("in a linked folder", layer{symlink("a", "c/d"), file("c/d/b/x", "wanted")}),
		Entry("behind a link that leaves a linked folder", layer{symlink("a/b", "/c/d"), symlink("c/d/x", "../y"), file("c/y", "wanted"), file("a/y", "other")}),
		Entry("behind a link that climbs past the root", layer{symlink("a/b/x", "../../../../y"), file("y", "wanted")}),
		Entry("as a hard link, whose original a higher layer replaces", layer{file("y", "wanted"), hardLink("a/b/x", "y")}, layer{file("y", "other")}),
		Entry("in the layer that makes its folder opaque", layer{file("a/b/x", "old")}, layer{file("a/b/x", "wanted"), file("a/.wh..wh..opq", "")}),
	)

	DescribeTable("has no /a/b/x", func(bottomUp ...layer) {
		tree := open(layers.MaxFileSize, append([]layer{{file("a/b/x", "old")}}, bottomUp...)...)
		Expect(tree.Resolve("/a/b/x")).To(BeNil())
		Expect(tree.All()).NotTo(ContainElement(And(HaveField("Path", "/a/b/x"), HaveField("Target", ""))))
	},
		Entry("after a layer has deleted it", layer{file("a/b/.wh.x", "")}),
		Entry("after a layer has deleted its folder", layer{file(".wh.a", "")}, layer{file("a/b/y", "")}),
		Entry("in an opaque folder", layer{file("a/.wh..wh..opq", ""), file("a/b/y", "")}),
		Entry("after its folder was a file for a while", layer{file("a/b", "")}, layer{file("a/b/y", "")}),
		Entry("behind a link to a file that only this machine has", layer{symlink("a/b/x", must(os.Executable()))}),
		Entry("behind a loop of links", layer{symlink("a/b/x", "y"), symlink("a/b/y", "x")}),
	)

	It("lists folders before their files, and nothing that lies behind a link", func() {
		var paths []string
		for _, found := range must(open(layers.MaxFileSize, layer{file("a/b/x", "")}, layer{symlink("c", "/etc"), file("c/passwd", "")}).All()) {
			paths = append(paths, found.Path)
		}
		Expect(paths).To(Equal([]string{"/a", "/a/b", "/a/b/x", "/c"}))
	})

	It("reads a lower layer only if it must", func() {
		tree := open(1000, layer{file("base", strings.Repeat("x", 5000))}, layer{file("a/x", "wanted")})
		Expect(tree.Resolve("/a/x")).NotTo(BeNil())
		Expect(tree.Resolve("/base")).Error().To(MatchError(ContainSubstring("the layer exceeds the limit of 4000 bytes")))
	})

	It("limits what all layers unpack to", func() {
		big := strings.Repeat("x", 30000)
		Expect(open(10000, layer{file("a", big)}, layer{file("b", big)}).All()).Error().To(MatchError(ContainSubstring("the unpacked image exceeds the limit of 40000 bytes")))
	})

	It("limits the length of a name, and the number of files", func() {
		Expect(open(layers.MaxFileSize, layer{file(strings.Repeat("a/", 3000)+"x", "")}).All()).Error().To(MatchError(ContainSubstring("the name of a file exceeds")))

		var deep layer
		for i := range 2001 {
			deep = append(deep, file(fmt.Sprint(i, strings.Repeat("/a", 99)), ""))
		}
		Expect(open(layers.MaxFileSize, deep).All()).Error().To(MatchError(ContainSubstring("the limit of 200000 files")))
	})

	It("passes over a foreign layer only for Windows", func() {
		withForeign := func(platform string) v1.Image {
			image := must(imagetest.Image(platform, v1.Config{}, layer{file(`Files\Own.exe`, "own")}))
			return must(mutate.AppendLayers(image, static.NewLayer([]byte("no archive"), types.DockerForeignLayer)))
		}
		Expect(layers.Open(withForeign("linux/amd64"), layers.MaxFileSize)).Error().To(MatchError(ContainSubstring("lies outside the registry")))

		tree := must(layers.Open(withForeign("windows/amd64"), layers.MaxFileSize))
		DeferCleanup(tree.Close)
		Expect(tree.Lookup(layers.WindowsPlace(`C:\own.EXE`))).NotTo(BeNil())
	})
})
