package sandbox_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

func TestSandbox(t *testing.T) { Run(t, "Sandbox") }

// newSandbox returns a sandbox that is closed after the current spec or container, and what it says.
func newSandbox() (*sandbox.Sandbox, *gbytes.Buffer) {
	GinkgoHelper()
	said := gbytes.NewBuffer()
	sb, err := sandbox.New(said)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() {
		if CurrentSpecReport().Failed() {
			GinkgoWriter.Println(sb.Logs())
		}
		Expect(sb.Close()).To(Succeed())
	})
	return sb, said
}

func errorOf[T any](_ T, err error) error { return err }
