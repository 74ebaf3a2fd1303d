package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/imagevector"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imagestest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/layers/imagetest"
)

func TestUpdateImages(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "updateimages")
}

var _ = Describe("Raising the vector", func() {
	const name = images.CloudNodeManager
	var dir, vector, repository string

	write := func(file, text string) string {
		GinkgoHelper()
		Expect(os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600)).To(Succeed())
		return filepath.Join(dir, file)
	}
	update := func(furtherKeys string) (string, error) {
		overwrite := write("overwrite.yaml", fmt.Sprintf("images: [{name: %s, repository: %q%s}]", name, repository, furtherKeys))
		var summary strings.Builder
		err := run(vector, []string{"--overwrite", overwrite, "--image", name, "--kubernetes=1.35"}, &summary, io.Discard)
		return summary.String(), err
	}

	BeforeEach(func() {
		dir = GinkgoT().TempDir()
		GinkgoT().Setenv("DOCKER_CONFIG", filepath.Dir(write("config.json", "{}")))
		server := imagetest.StartRegistry()
		DeferCleanup(server.Close)
		vector, repository = write("images.yaml", imagevector.YAML()), server.Listener.Addr().String()+"/cnm"
		Expect(imagetest.PushEmpty(repository+":v1.35.99-1", "", "linux/amd64", "linux/arm64")).To(Succeed())
	})

	It("changes the tag of that one entry, without a digest, and no other byte", func() {
		old := imagestest.CNM("1.35")

		Expect(update("")).To(Equal(
			"- `cloud-node-manager`: " + old + " to [v1.35.99-1](https://github.com/kubernetes-sigs/cloud-provider-azure/releases/tag/v1.35.99)\n"))
		Expect(os.ReadFile(vector)).To(BeEquivalentTo(
			strings.Replace(imagevector.YAML(), name+"\n  tag: "+old+"\n", name+"\n  tag: v1.35.99-1\n", 1)))
	})

	It("changes nothing if a repository cannot be listed", func() {
		repository += "-absent"

		Expect(update("")).Error().To(MatchError(HaveSuffix("was left as it is")))
		Expect(os.ReadFile(vector)).To(BeEquivalentTo(imagevector.YAML()))
	})

	It("changes nothing for a tag that is not the vector's", func() {
		Expect(update(", tag: v1.35.0")).Error().To(MatchError(ContainSubstring("no entry for cloud-node-manager has the tag v1.35.0")))
		Expect(os.ReadFile(vector)).To(BeEquivalentTo(imagevector.YAML()))
	})
})
