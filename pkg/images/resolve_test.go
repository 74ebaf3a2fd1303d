package images_test

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imagestest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

const (
	oldCCM = "mcr.microsoft.com/oss/kubernetes/azure-cloud-controller-manager"
	oldCNM = "mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager"
	v2CCM  = "mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-controller-manager"
	v2CNM  = "mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-node-manager"
	digest = "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
)

func version(text string) release.Kubernetes {
	GinkgoHelper()
	parsed, err := release.ParseKubernetes(text)
	Expect(err).NotTo(HaveOccurred())
	return parsed
}

func load(text string) (*images.Vector, error) {
	path := filepath.Join(GinkgoT().TempDir(), "overwrite.yaml")
	Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	return images.Load(path)
}

// file puts each entry on a line of its own, from line 2. One without a name is for the cloud-controller-manager.
func file(entries ...string) string {
	text := "images:\n"
	for _, entry := range entries {
		if !strings.HasPrefix(entry, "name:") {
			entry = "name: cloud-controller-manager, " + entry
		}
		text += "- {" + entry + "}\n"
	}
	return text
}

func overwritten(entries ...string) *images.Vector {
	GinkgoHelper()
	vector, err := load(file(entries...))
	Expect(err).NotTo(HaveOccurred())
	return vector
}

func ccm(vector *images.Vector, kubernetes string) (images.Choice, error) {
	return vector.Resolve(images.CloudControllerManager, version(kubernetes))
}

var _ = Describe("The built-in vector", func() {
	DescribeTable("gives each minor its release", func(kubernetes, ccmImage, windowsImage string) {
		vector := images.BuiltIn()
		Expect(ccm(vector, kubernetes)).To(HaveField("Image", ccmImage))
		Expect(vector.Resolve(images.CloudNodeManager, version(kubernetes))).
			To(HaveField("Image", strings.Replace(ccmImage, "controller", "node", 1)))
		windows, err := vector.Resolve(images.CloudNodeManagerWindows, version(kubernetes))
		Expect(windows.Image).To(Equal(windowsImage))
		Expect(err != nil).To(Equal(windowsImage == ""))
	},
		Entry(nil, "1.21.5", oldCCM+":v1.0.5", ""),
		Entry(nil, "1.22.0", oldCCM+":v1.1.1", oldCNM+":v1.1.1"),
		Entry(nil, "1.23.17", oldCCM+":v1.23.30", oldCNM+":v1.23.30"),
		Entry(nil, "1.27.1", oldCCM+":v1.27.21", oldCNM+":v1.27.21-windows-hpc"),
		Entry(nil, "1.30", oldCCM+":v1.30.15", v2CNM+":v1.30.15-windows-hpc-1"),
	)

	DescribeTable("gives a minor that still gets patches a release of its line", func(kubernetes, line, windowsLine string) {
		vector := images.BuiltIn()
		Expect(ccm(vector, kubernetes)).To(HaveField("Image", HavePrefix(v2CCM+":"+line)))
		Expect(vector.Resolve(images.CloudNodeManager, version(kubernetes))).To(HaveField("Image", HavePrefix(v2CNM+":"+line)))
		Expect(vector.Resolve(images.CloudNodeManagerWindows, version(kubernetes))).
			To(HaveField("Image", And(HavePrefix(v2CNM+":"+windowsLine), ContainSubstring("-windows-hpc-"))))
	},
		Entry(nil, "1.32.1", "v1.32.", "v1.32."),
		Entry(nil, "v1.34.3", "v1.34.", "v1.34."),
		Entry(nil, "1.34.0-rc.1", "v1.34.", "v1.34."),
		Entry(nil, "1.37.2", "v1.37.", "v1.36."),
	)

	DescribeTable("has a release that keeps a Service's deny rule in the security group", func(kubernetes string, firstPatch int) {
		Expect(ccm(images.BuiltIn(), kubernetes)).To(HaveField("Release.Patch", BeNumerically(">=", firstPatch)))
	}, Entry(nil, "1.34", 15), Entry(nil, "1.35", 10), Entry(nil, "1.36", 7), Entry(nil, "1.37", 2))

	It("says why", func() {
		Expect(ccm(images.BuiltIn(), "1.21.5")).To(Equal(images.Choice{
			Image: oldCCM + ":v1.0.5", Tag: "v1.0.5", Release: release.Release{Minor: 21, Patch: 5}, Reason: "built-in entry for 1.21.x",
		}))
	})

	It("warns only past the newest release", func() {
		Expect(ccm(images.BuiltIn(), imagestest.Lagging+".1")).To(HaveField("Warning", ContainSubstring(imagestest.CCM(imagestest.Newest)+" was built for Kubernetes "+imagestest.Newest)))
		Expect(images.BuiltIn().Resolve(images.CloudNodeManagerWindows, version("1.37"))).To(HaveField("Warning", BeEmpty()))
	})

	DescribeTable("refuses other minors with the remedy", func(name, kubernetes, served string) {
		Expect(images.BuiltIn().Resolve(name, version(kubernetes))).Error().
			To(MatchError(And(ContainSubstring("serves "+served+"."), ContainSubstring("IMAGEVECTOR_OVERWRITE"))))
	},
		Entry(nil, images.CloudControllerManager, "1.20.9", "1.21 to "+imagestest.Lagging),
		Entry(nil, images.CloudControllerManager, imagestest.Unserved+".0", "1.21 to "+imagestest.Lagging),
		Entry(nil, images.CloudControllerManagerInTree, "1.23.0", "1.21 and 1.22"),
		Entry(nil, images.CSIProvisioner, "1.31.0", "1.32 to "+imagestest.Lagging),
	)
})

var _ = Describe("Pin", func() {
	It("keeps a mirror and drops a digest", func() {
		vector := overwritten("ref: 'mirror.example/ccm@" + digest + "', targetVersion: 1.34.x")
		Expect(vector.Pin(version("1.34.1"), "v1.34.11")).To(Equal(images.Choice{
			Image: "mirror.example/ccm:v1.34.11", Tag: "v1.34.11", Release: release.Release{Minor: 34, Patch: 11},
			Reason: "pinned by the shoot; repository from overwrite entry 1 for 1.34.x", OwnRepository: true,
		}))
	})

	It("takes the repository of the tag's own line", func() {
		Expect(images.BuiltIn().Pin(version("1.32.1"), "v1.31.12")).To(HaveField("Image", oldCCM+":v1.31.12"))
		Expect(overwritten("tag: v1.31.12, targetVersion: 1.32.x").Pin(version("1.32.1"), "v1.32.18")).To(HaveField("Image", v2CCM+":v1.32.18"))
	})

	DescribeTable("refuses", func(kubernetes, tag, want string) {
		Expect(images.BuiltIn().Pin(version(kubernetes), tag)).Error().To(MatchError(ContainSubstring(want)))
	},
		Entry("a newer release", "1.21.5", "v1.1.1", "v1.1.1 may serve only Kubernetes 1.22 and 1.23, not 1.21"),
		Entry("a release two minors behind", "1.34.0", "v1.32.18", "not 1.34"),
		Entry("a line that upstream never had", "1.21.5", "v1.21.7", "upstream has no release v1.21.7"),
		Entry("a free-form tag", "1.34.0", "latest", "does not name a release"),
		Entry("a version that is no tag", "1.34.0", "v1.34.1+build", "is not an image tag"),
		Entry("a minor without a repository", "1.90.0", "v1.90.0", "no cloud-controller-manager image"),
	)
})
