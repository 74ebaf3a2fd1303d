package store_test

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/host"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/store"
)

func TestStore(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Store")
}

type folder struct {
	host.Files
	path string
}

func (f folder) Dir() string                { return f.path }
func (folder) Protect(string) error         { return nil }
func (folder) Rename(from, to string) error { return os.Rename(from, to) }

// The released agent wrote these files when it installed and started the service. Only the kubeconfig's path is made up.
var _ = Describe("The released agent's files", func() {
	const released = "testdata/released"

	It("are read whole, and written back as that agent reads them", func() {
		source, target := store.New(folder{path: released}), store.New(folder{path: GinkgoT().TempDir()})
		Expect(target.Prepare()).To(Succeed())

		config, err := source.Config()
		Expect(err).NotTo(HaveOccurred())
		Expect(target.SaveConfig(config)).To(Succeed())
		state, err := source.State()
		Expect(err).NotTo(HaveOccurred())
		Expect(target.SaveState(state)).To(Succeed())

		for _, name := range []string{"config.json", "state.json"} {
			original, err := os.ReadFile(filepath.Join(released, name))
			Expect(err).NotTo(HaveOccurred())
			Expect(target.Read(name)).To(MatchJSON(original))
		}
	})
})
