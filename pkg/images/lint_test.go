package images_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imagestest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

var _ = Describe("Lint", func() {
	DescribeTable("finds", func(check, message string, entries ...string) {
		Expect(overwritten(entries...).Lint()).To(ConsistOf(And(HaveField("Check", check), HaveField("Message", MatchRegexp(message)))))
	},
		Entry("a hole in a mirror", "gap", `:3: .* before and after Kubernetes 1\.33,`,
			"repository: m.example/ccm, targetVersion: '<= 1.32'", "repository: m.example/ccm, targetVersion: '>= 1.34'"),
		Entry("crossing ranges", "overlap", `:2: .* overlaps the entry at .*:3, which wins on Kubernetes 1\.33\.0`,
			"repository: a.example/ccm, targetVersion: '1.30 - 1.33'", "repository: b.example/ccm, targetVersion: '1.33 - 1.34'"),
		Entry("ranges that cross in one patch", "overlap", `wins on Kubernetes 1\.34\.5`,
			"tag: v1.34.1, targetVersion: '>= 1.34.0, <= 1.34.5'", "tag: v1.34.2, targetVersion: '~1.34.5'"),
		Entry("an open range of a release", "open-range", `:2: .* clipped to 1\.35 and 1\.36`, "tag: v1.35.6, targetVersion: '>= 1.35'"),
		Entry("an open range of a sidecar", "open-range", `:2: .* every future Kubernetes version`, "name: csi-resizer, tag: v2.2.0, targetVersion: '>= 1.34'"),
		Entry("skew", "skew", `:2: .* clipped to 1\.34,`, "tag: v1.34.1, targetVersion: '1.33 - 1.34'"),
		Entry("a repeated range", "never-wins", `:2: .* the entry at .*:3 takes precedence`,
			"tag: v1.34.1, targetVersion: 1.34.x", "tag: v1.34.2, targetVersion: '1.34'"),
		Entry("an entry that narrower ones cover", "never-wins", `:2: .* takes precedence`,
			"tag: v1.34.1, targetVersion: '1.34 - 1.35'", "tag: v1.34.2, targetVersion: 1.34.x", "tag: v1.35.2, targetVersion: 1.35.x"),
	)

	It("finds the images that a new minor still lacks", func() {
		beyond := (release.Newest + 3).String()
		findings := overwritten("tag: v" + beyond + ".0, targetVersion: " + beyond + ".x").Lint()
		Expect(findings).To(HaveEach(HaveField("Check", "gap")))
		Expect(findings).To(ContainElements(
			HaveField("Message", HavePrefix("cloud-controller-manager has no image for Kubernetes "+imagestest.Unserved+",")),
			HaveField("Message", HavePrefix("cloud-node-manager has no image for Kubernetes "+imagestest.Unserved+" and "+beyond+",")),
			HaveField("Message", HavePrefix("csi-driver-disk has no image for Kubernetes "+imagestest.Unserved+" and "+beyond+",")),
		))
	})

	DescribeTable("accepts", func(entries ...string) {
		Expect(overwritten(entries...).Lint()).To(BeEmpty())
	},
		Entry("a mirror with an exception", "repository: a.example/ccm", "repository: b.example/ccm, targetVersion: 1.34.x"),
		Entry("hotfixes for two minors", "tag: v1.32.20, targetVersion: 1.32.x", "tag: v1.34.20, targetVersion: 1.34.x"),
		Entry("a mirror and a hotfix that cross", "repository: a.example/ccm, targetVersion: '>= 1.35'", "tag: v1.34.20, targetVersion: '1.34 - 1.35'"),
		Entry("a mirror and a held-back tag", "repository: a.example/ccm, targetVersion: 1.34.x", "tag: v1.31.12, targetVersion: 1.32.x"),
		Entry("a mirror that names its minors", "repository: a.example/ccm, targetVersion: '1.32.x || 1.34.x'"),
		Entry("a mirror in another cloud", "repository: 1.dkr.ecr.eu-west-1.aws.example/ccm"),
		Entry("an own build that names its release", "repository: a.example/ccm, tag: v1.21.7, version: v1.0.5, targetVersion: 1.21.x"),
		Entry("one sidecar for all versions", "name: csi-attacher, tag: v4.13.0"),
	)
})
