package manual_test

import (
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/layers/imagetest"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// shownRegistry is the host of the mirror in the manual.
const shownRegistry = "registry.example.com"

var mirroredImages = []string{"azure/ccm:v1.34.40", "azure/ccm:v1.34.41", "azure/ccm:v1.35.10", "azure/ccm:v1.35.11-1"}

// registry is the loopback address that takes the place of shownRegistry in commands and files.
type registry string

func startRegistry() registry {
	GinkgoHelper()
	server := imagetest.StartRegistry()
	DeferCleanup(server.Close)
	address := server.Listener.Addr().String()
	for _, image := range mirroredImages {
		Expect(imagetest.Push(address+"/"+image,
			Must(imagetest.Image("linux/amd64", v1.Config{})), Must(imagetest.Image("linux/arm64", v1.Config{})))).To(Succeed())
	}
	return registry(address)
}

func (r registry) toLoopback(text string) string {
	return strings.ReplaceAll(text, shownRegistry, string(r))
}

func (r registry) toShown(text string) string {
	return strings.ReplaceAll(text, string(r), shownRegistry)
}
