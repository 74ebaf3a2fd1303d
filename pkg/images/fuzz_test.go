package images_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/distribution/reference"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
)

// FuzzLoad checks that any overwrite is either refused by name, or gives valid images within the skew policy.
func FuzzLoad(f *testing.F) {
	for _, seed := range []string{
		file("repository: m.example/ccm", "tag: v1.35.6, targetVersion: '>= 1.35'"),
		file("ref: 'm.example:5000/ccm:v1.34.2@" + digest + "', targetVersion: '~1.34.5 || 1.35'"),
		file("name: cloud-node-manager-windows, tag: hotfix, version: v1.39.0, architectures: [amd64]"),
		`{"images": [{"name": "csi-attacher", "tag": "v9", "targetVersion": 1.30}]}`,
		"\uFEFF---\r\nimages:\r\n- &a {name: cloud-node-manager, tag: v1.1.1}\r\n- {<<: *a, tag: v1.0.5}\r\n",
		"kind: ConfigMap\ndata:\n  a: |\n    images: [{name: cloud-controller-manager-in-tree, tag: v1.22.1}]\n",
		"\xff\xfei\x00m\x00a\x00g\x00e\x00s\x00:\x00",
	} {
		f.Add([]byte(seed))
	}
	path := filepath.Join(f.TempDir(), "overwrite.yaml")

	f.Fuzz(func(t *testing.T, data []byte) {
		g := NewWithT(t)
		g.Expect(os.WriteFile(path, data, 0o600)).To(Succeed())
		vector, err := images.Load(path)
		if err != nil {
			g.Expect(err.Error()).To(HavePrefix(path + ":"))
			return
		}
		g.Expect(len(vector.Lint())).To(BeNumerically(">=", len(vector.Warnings())))

		for _, version := range vector.Versions() {
			for _, name := range images.Names() {
				choice, err := vector.Resolve(name, version)
				if err != nil {
					g.Expect(images.BuiltIn().Resolve(name, version)).Error().To(HaveOccurred(), "an overwrite took an image away")
					continue
				}
				g.Expect(reference.Parse(choice.Image)).Error().NotTo(HaveOccurred())
				g.Expect(!strings.HasPrefix(name, "cloud-") || choice.Release.Serves(version.Minor)).To(BeTrue(), "%+v for %s", choice, version)
			}
		}
	})
}
