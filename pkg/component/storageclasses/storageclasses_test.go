package storageclasses_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/storageclasses"
)

var _ = DescribeTable("Only the classes that are asked for carry a default annotation",
	func(values storageclasses.Values, want ...string) {
		var marks []string
		for _, class := range storageclasses.Objects(values) {
			for key, value := range class.GetAnnotations() {
				if strings.HasSuffix(key, "/is-default-class") {
					marks = append(marks, fmt.Sprintf("%T %s %s=%s", class, class.GetName(), key, value))
				}
			}
		}
		Expect(marks).To(ConsistOf(want))
	},
	Entry("neither", storageclasses.Values{}),
	Entry("the storage class", storageclasses.Values{DefaultStorageClass: "default"},
		"*v1.StorageClass default storageclass.kubernetes.io/is-default-class=true"),
	Entry("another storage class", storageclasses.Values{DefaultStorageClass: "files"},
		"*v1.StorageClass files storageclass.kubernetes.io/is-default-class=true"),
	Entry("the snapshot class", storageclasses.Values{DefaultSnapshotClass: true},
		"*v1.VolumeSnapshotClass default snapshot.storage.kubernetes.io/is-default-class=true"),
)
