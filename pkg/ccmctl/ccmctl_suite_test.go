package ccmctl_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	program "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
)

func TestCLI(t *testing.T) {
	t.Setenv(images.OverwriteEnv, "")
	RegisterFailHandler(Fail)
	RunSpecs(t, "ccmctl")
}

// outcome is what a run of ccmctl leaves behind.
type outcome struct {
	Code           int
	Stdout, Stderr string
}

func ccmctl(args ...string) outcome {
	return ccmctlWithStdin("", args...)
}

func ccmctlWithStdin(stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	code := program.Main(args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

func (o outcome) decode(into any) {
	GinkgoHelper()
	Expect(json.Unmarshal([]byte(o.Stdout), into)).To(Succeed(), o.Stderr)
}

// lines returns stdout without the padding of tables.
func (o outcome) lines() []string {
	var lines []string
	for line := range strings.Lines(o.Stdout) {
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return lines
}

func tempFile(name, text string) string {
	GinkgoHelper()
	path := filepath.Join(GinkgoT().TempDir(), name)
	Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	return path
}

// editedFile copies a file. It takes pairs of old and new text, and each old one must be there.
func editedFile(path string, pairs ...string) string {
	GinkgoHelper()
	original, err := os.ReadFile(path)
	Expect(err).NotTo(HaveOccurred())
	for pair := range slices.Chunk(pairs, 2) {
		Expect(string(original)).To(ContainSubstring(pair[0]))
	}
	return tempFile(filepath.Base(path), strings.NewReplacer(pairs...).Replace(string(original)))
}

// overwriteFile puts each entry on a line of its own, from line 2.
func overwriteFile(entries ...string) string {
	return tempFile("overwrite.yaml", "images:\n- {"+strings.Join(entries, "}\n- {")+"}\n")
}

func configFile(settings string) string {
	return tempFile("config.yaml", "apiVersion: azure-cloud-provider.extensions.config.gardener.cloud/v1alpha1\nkind: ControllerConfiguration\n"+settings)
}
