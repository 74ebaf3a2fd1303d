package release_test

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

var _ = Describe("A release's vocabulary", func() {
	DescribeTable("holds a name from the release that brings it to the last one that has it",
		func(term release.Term, name, with, without string) {
			for tag, known := range map[string]bool{with: true, without: false} {
				parsed, err := release.ParseTag(tag)
				Expect(err).NotTo(HaveOccurred())
				Expect(parsed.Knows(term, name)).To(Equal(known), tag)
				Expect(parsed.Vocabulary(term)).To(WithTransform(func(names []string) bool { return slices.Contains(names, name) }, Equal(known)), tag)
			}
		},
		Entry(nil, release.ControllerManagerFlag, "port", "v1.25.24", "v1.26.0"),
		Entry(nil, release.NodeManagerFlag, "log_file", "v1.0.5", "v1.26.22"),
		Entry(nil, release.NodeManagerFlag, "enable-deprecated-beta-topology-labels", "v1.26.22", "v1.25.24"),
		Entry(nil, release.WindowsFlag, "windows-service", "v1.23.30", "v1.1.1"),
		Entry(nil, release.Controller, "cloud-node-controller", "v1.28.14", "v1.27.21"),
		Entry(nil, release.ConfigKey, "aadFederatedTokenFile", "v1.28.14", "v1.27.21"),
		Entry(nil, release.ConfigKey, "nodeInstanceNotFoundGracePeriodInSeconds", "v1.34.13", "v1.34.11"),
		Entry(nil, release.ControllerManagerFlag, "concurrent-node-lifecycle-syncs", "v1.37.0", "v1.36.7"),
		Entry(nil, release.FeatureGate, "APIServerTracing", "v1.36.7", "v1.37.0"),
		Entry(nil, release.WindowsFlag, "windows-service", "v1.37.6", "v1.0.5"),
		Entry(nil, release.Cloud, "AZUREUSGOVERNMENT", "v1.23.30", "v1.1.1"),
	)

	It("is recorded for the vector's newest line", func() {
		Expect(release.LineFile(release.Newest)).To(BeAnExistingFile(), `Raise the module in test/qualification, and run "make generate"`)
		Expect(release.Release{Minor: release.Newest, Patch: 99}.SurelyLacksGate("NoSuchGate")).To(BeTrue())
		Expect(release.Release{Minor: release.Newest + 1}.SurelyLacksGate("NoSuchGate")).To(BeFalse())
	})

	It("is that of the newest known release for later ones", func() {
		Expect(release.Release{Minor: release.Newest + 3}.Vocabulary(release.ControllerManagerFlag)).To(
			And(ContainElement("cloud-config"), Equal(release.Release{Minor: release.Newest}.Vocabulary(release.ControllerManagerFlag))))
	})
})
