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
