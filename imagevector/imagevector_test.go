package imagevector_test

import (
	gardenerimagevector "github.com/gardener/gardener/pkg/utils/imagevector"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/imagevector"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

var _ = Describe("images.yaml", func() {
	It("has no lint finding", func() {
		Expect(images.BuiltIn().Lint()).To(BeEmpty())
	})

	It("lets its newest release serve the next minor too", func() {
		beyond := release.Kubernetes{Minor: release.Newest + 1}
		Expect(images.BuiltIn().Resolve(images.CloudControllerManager, beyond)).To(HaveField("Release.Minor", release.Newest))
	})

	It("gives the same answers through Gardener's library", func() {
		vector, _, err := gardenerimagevector.Read([]byte(imagevector.YAML()))
		Expect(err).NotTo(HaveOccurred())
		for _, source := range vector {
			Expect(source.Name).To(BeElementOf(images.Names()))
		}

		for _, name := range images.Names() {
			for minor := release.Oldest - 1; minor <= release.Newest+3; minor++ {
				version := release.Kubernetes{Minor: minor, Patch: 7}
				ours, ourErr := images.BuiltIn().Resolve(name, version)
				theirs, err := vector.FindImage(name, gardenerimagevector.TargetVersion(version.String()))
				if err != nil {
					Expect(ourErr).To(HaveOccurred(), "%s for %s", name, version)
				} else {
					Expect(ours.Image).To(Equal(theirs.String()), "%s for %s", name, version)
				}
			}
		}
	})
})
