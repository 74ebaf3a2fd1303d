package imageref_test

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
)

func TestImageref(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Image references")
}

var digest = "sha256:" + strings.Repeat("a", 64)

var _ = DescribeTable("takes a reference apart", func(image, wantContent, wantTag string) {
	repository, content := imageref.Split(image)
	Expect(repository).To(Equal("mirror.example:5000/ccm"))
	Expect(content).To(Equal(wantContent))
	Expect(imageref.Tag(image)).To(Equal(wantTag))
},
	Entry("a tag", "mirror.example:5000/ccm:v1.34.13", "v1.34.13", "v1.34.13"),
	Entry("a digest", "mirror.example:5000/ccm@"+digest, digest, ""),
	Entry("both", "mirror.example:5000/ccm:v1.34.13@"+digest, "v1.34.13@"+digest, "v1.34.13"),
	Entry("neither", "mirror.example:5000/ccm", "", ""),
)

var otherDigest = "sha256:" + strings.Repeat("b", 64)

var _ = DescribeTable("finds an image in a list", func(listed, image string, want bool) {
	Expect(imageref.Listed([]string{"a.example/other:v1", listed}, image)).To(Equal(want))
},
	Entry("by its tag", "a.example/ccm:v1", "a.example/ccm:v1", true),
	Entry("by its tag, with any digest", "a.example/ccm:v1", "a.example/ccm:v1@"+digest, true),
	Entry("by its digest, under any tag", "a.example/ccm@"+digest, "a.example/ccm:v1@"+digest, true),
	Entry("by its digest, without the tag", "a.example/ccm:v1@"+digest, "a.example/ccm@"+digest, true),
	Entry("not by a longer tag", "a.example/ccm:v1", "a.example/ccm:v10", false),
	Entry("not by its tag, with another digest", "a.example/ccm:v1@"+digest, "a.example/ccm:v1@"+otherDigest, false),
	Entry("not by a digest that it does not name", "a.example/ccm:v1@"+digest, "a.example/ccm:v1", false),
	Entry("not by a tag that it does not name", "a.example/ccm:v1", "a.example/ccm@"+digest, false),
	Entry("not by its tag in another repository", "a.example/ccm:v1", "b.example/ccm:v1", false),
	Entry("not by its digest in another repository", "a.example/ccm@"+digest, "b.example/ccm@"+digest, false),
)
