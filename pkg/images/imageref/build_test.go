package imageref_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
)

var _ = Describe("A build", func() {
	published := imageref.Builds(strings.Fields(`
		v1.34.9 v1.34.10 v1.34.10-2 v1.34.10-10 v1.34.11 1.34.12 v1.3.99
		v1.34.10-windows-hpc v1.34.10-windows-hpc-1 v1.34.12-amd64 v1.34.12-linux-arm64
		v1.34.13-rc.1 v1.34.13-rc v1.34.13-beta-1 v1.34.13-20270101 v1.34 latest sha256-0123.sig
		v1.35.0 v1.35.1-1 v1.36.0-alpha.0 v2.0.0`))
	tags := func(builds []imageref.Build) string {
		var all []string
		for _, build := range builds {
			all = append(all, build.Tag)
		}
		return strings.Join(all, " ")
	}

	DescribeTable("finds what is newer in its line and shape, and the later lines", func(tag, updates, lines string) {
		build, ok := imageref.ParseBuild(tag)
		Expect(ok).To(BeTrue())
		Expect(tags(build.Updates(published))).To(Equal(updates))
		Expect(tags(build.LaterLines(published))).To(Equal(lines))
	},
		Entry(nil, "v1.34.9", "v1.34.11 v1.34.10-10 v1.34.10-2 v1.34.10", "v2.0.0 v1.35.1-1"),
		Entry(nil, "v1.34.10", "v1.34.11 v1.34.10-10 v1.34.10-2", "v2.0.0 v1.35.1-1"),
		Entry(nil, "v1.34.10-2", "v1.34.11 v1.34.10-10", "v2.0.0 v1.35.1-1"),
		Entry(nil, "v1.34.11-1", "", "v2.0.0 v1.35.1-1"),
		Entry(nil, "v1.34.9-windows-hpc-3", "v1.34.10-windows-hpc-1 v1.34.10-windows-hpc", ""),
		Entry(nil, "1.34.1", "1.34.12", ""),
		Entry(nil, "v2.0.1", "", ""),
	)
})
