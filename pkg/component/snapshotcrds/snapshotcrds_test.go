package snapshotcrds_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/snapshotcrds"
)

var _ = Describe("The snapshot CRDs", func() {
	It("are the three of a single volume, stored as v1", func() {
		Expect(snapshotcrds.Objects()).To(HaveExactElements(
			HaveField("Name", "volumesnapshotclasses.snapshot.storage.k8s.io"),
			HaveField("Name", "volumesnapshotcontents.snapshot.storage.k8s.io"),
			HaveField("Name", "volumesnapshots.snapshot.storage.k8s.io"),
		))
		Expect(snapshotcrds.Objects()).To(HaveEach(And(
			HaveField("Kind", "CustomResourceDefinition"),
			HaveField("Annotations", HaveKey("api-approved.kubernetes.io")),
			HaveField("Spec.Versions", ContainElement(And(HaveField("Name", "v1"), HaveField("Storage", true)))),
		)))
	})

	It("are parsed once, and come in a slice that the caller may reorder", func() {
		first := snapshotcrds.Objects()
		first[0], first[1] = first[1], first[0]

		Expect(snapshotcrds.Objects()[0]).To(BeIdenticalTo(first[1]))
	})
})
