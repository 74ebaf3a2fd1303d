package images_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

var _ = Describe("A CSI image", func() {
	const nothing release.CSIFeatures = 0

	DescribeTable("lacks what its release lacks", func(name, keys string, lacks release.CSIFeatures) {
		Expect(overwritten("name: "+name+", "+keys).Resolve(name, version("1.33"))).To(HaveField("Lacks", lacks))
	},
		Entry(nil, images.CSIDriverDisk, "repository: m.example/disk", nothing),
		Entry(nil, images.CSIDriverDisk, "tag: v1.34.4", nothing),
		Entry(nil, images.CSIDriverDisk, "tag: v1.34.3", release.ClientLimits),
		Entry(nil, images.CSIDriverDisk, "tag: v1.34.0-2", release.ClientLimits),
		Entry(nil, images.CSIDriverDisk, "tag: v1.33.11", nothing),
		Entry(nil, images.CSIDriverDisk, "tag: v1.33.10", release.ClientLimits),
		Entry(nil, images.CSIDriverDisk, "tag: v1.33.5", release.ClientLimits|release.CachingConversion),
		Entry(nil, images.CSIDriverDisk, "tag: v1.35.0", nothing),
		Entry(nil, images.CSIDriverDisk, "tag: '"+digest+"', version: v1.34.3", release.ClientLimits),
		Entry(nil, images.CSIDriverFile, "tag: v1.30.0", nothing),
		Entry(nil, images.CSIResizer, "tag: v2.0.0", release.AttributesClassBeta),
		Entry("or else what the built-in one does", images.CSIResizer, "tag: hotfix", release.AttributesClassGA),
	)

	It("is judged by its reference alone, where that names a release", func() {
		lacks, known := images.CSILacks(images.CSIDriverDisk, "m.example/disk:v1.34.3@"+digest)
		Expect([]any{lacks, known}).To(HaveExactElements(release.ClientLimits, true))
		_, known = images.CSILacks(images.CSIDriverDisk, "m.example/disk@"+digest)
		Expect(known).To(BeFalse())
	})

	DescribeTable("that does not fit a minor is a finding, whose remedy ends it", func(entry, unfit, fitting string) {
		vector := overwritten(entry)
		Expect(vector.Lint()).To(ConsistOf(And(HaveField("Check", "sidecar"),
			HaveField("Message", And(ContainSubstring("does not fit Kubernetes "+unfit), HaveSuffix("Set it to "+fitting))))))
		Expect(vector.Warnings()).To(HaveLen(1))
		Expect(overwritten(entry + ", targetVersion: " + fitting).Lint()).To(BeEmpty())
	},
		Entry(nil, "name: csi-resizer, tag: v2.2.1", "1.32 and 1.33,", "'>= 1.34, < "+(release.Newest+2).String()+"'"),
		Entry(nil, "name: csi-provisioner, tag: v5.3.0", "1.34 to ", "'< 1.34'"),
	)

	It("is no finding where a narrower entry serves the minors that it does not fit", func() {
		Expect(overwritten("name: csi-resizer, tag: v2.2.1", "name: csi-resizer, tag: v1.14.0, targetVersion: '< 1.34'").Lint()).To(BeEmpty())
	})
})
