package images_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
)

var _ = DescribeTable("A move is a downgrade", func(from, to string, expected bool) {
	Expect(images.IsDowngrade("registry.example/ccm"+from, "mirror.example/ccm"+to)).To(Equal(expected))
},
	Entry("to an older patch", ":v1.34.13", ":v1.34.9", true),
	Entry("to an older line of a sidecar", ":v6.0.0", ":v5.3.0", true),
	Entry("not to a newer patch", ":v1.34.9", ":v1.34.13", false),
	Entry("not to another build", ":v1.34.13-2", ":v1.34.13-1", false),
	Entry("not from the in-tree fork to upstream's release for its minor", ":v1.21.12", ":v1.0.5", false),
	Entry("not from the fork to upstream's release for the next minor", ":v1.21.12", ":v1.1.1", false),
	Entry("to an older patch of the fork", ":v1.22.17", ":v1.22.9", true),
	Entry("not where a tag has no version", ":v1.34.13", ":latest", false),
)
