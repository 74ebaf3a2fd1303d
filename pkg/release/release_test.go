package release_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

var _ = Describe("Kubernetes versions", func() {
	DescribeTable("are read however they are spelled", func(text, want string) {
		Expect(release.ParseKubernetes(text)).To(HaveField("String()", want))
	},
		Entry(nil, "1.34.3", "1.34.3"),
		Entry(nil, "v1.34.3", "1.34.3"),
		Entry(nil, "1.30", "1.30.0"),
		Entry(nil, "1.34.0-rc.1", "1.34.0"),
		Entry(nil, " 1.34.3+build\n", "1.34.3"),
	)

	DescribeTable("are refused if they are none", func(text string) {
		Expect(release.ParseKubernetes(text)).Error().To(MatchError(ContainSubstring("is not a Kubernetes version")))
	}, Entry(nil, ""), Entry(nil, "1"), Entry(nil, "2.1.0"), Entry(nil, "1.34.x"), Entry(nil, "1.18446744073709551615.0"))
})

var _ = Describe("Releases", func() {
	DescribeTable("serve their own minor and the next", func(tag, name string, first release.Minor) {
		parsed, err := release.ParseTag(tag)
		Expect(err).NotTo(HaveOccurred())
		Expect(parsed.String()).To(Equal(name))
		Expect([]bool{parsed.Serves(first - 1), parsed.Serves(first), parsed.Serves(first + 1), parsed.Serves(first + 2)}).
			To(Equal([]bool{false, true, true, false}))
	},
		Entry(nil, "v1.0.5", "v1.0.5", release.Minor(21)),
		Entry(nil, "v1.1.1", "v1.1.1", release.Minor(22)),
		Entry(nil, "v1.23.30", "v1.23.30", release.Minor(23)),
		Entry(nil, "v1.34.13-windows-hpc-1", "v1.34.13", release.Minor(34)),
	)

	It("have no line v1.2", func() {
		Expect(release.ParseTag("v1.2.0")).Error().To(MatchError(ContainSubstring("names no release")))
	})

	DescribeTable("have a backported feature from the patch that received it", func(tag string, want bool) {
		parsed, err := release.ParseTag(tag)
		Expect(err).NotTo(HaveOccurred())
		Expect(parsed.Has(release.NodeNotFoundGracePeriod)).To(Equal(want))
	}, Entry(nil, "v1.32.18", false), Entry(nil, "v1.34.11", false), Entry(nil, "v1.34.13", true), Entry(nil, "v1.37.0", true))
})
