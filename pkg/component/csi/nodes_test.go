package csi_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/csi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

var _ = Describe("The node plugins", func() {
	pods := func(values csi.NodeValues) (disk, file corev1.PodTemplateSpec) {
		daemonSets := all[*appsv1.DaemonSet](csi.Nodes(values))
		Expect(daemonSets).To(HaveExactElements(HaveField("Name", "csi-driver-node-disk"), HaveField("Name", "csi-driver-node-file")))
		return daemonSets[0].Spec.Template, daemonSets[1].Spec.Template
	}

	It("run on Linux only, and hold a new node back until they have registered", func() {
		disk, file := pods(csi.NodeValues{Images: shortImages()})

		for driver, pod := range map[string]corev1.PodTemplateSpec{"disk.csi.azure.com": disk, "file.csi.azure.com": file} {
			Expect(pod.Spec.NodeSelector).To(Equal(map[string]string{"kubernetes.io/os": "linux"}))
			Expect(pod.Labels).To(HaveKeyWithValue("node.gardener.cloud/critical-component", "true"))
			Expect(pod.Annotations).To(HaveKeyWithValue("node.gardener.cloud/wait-for-csi-node-azure", driver))
			Expect(pod.Spec.Volumes).To(ContainElement(HaveField("HostPath", HaveValue(HaveField("Path", "/var/lib/kubelet/plugins/"+driver)))))
			Expect(pod.Spec.Containers[1].Args).To(ContainElement("--kubelet-registration-path=/var/lib/kubelet/plugins/" + driver + "/csi.sock"))
		}
	})

	It("pass the attachment settings to the disk driver alone, zero included", func() {
		_, plainFile := pods(csi.NodeValues{})
		disk, file := pods(csi.NodeValues{VolumeAttachLimit: new(int64(12)), ReservedDataDiskSlots: new(int64(0))})

		Expect(disk.Spec.Containers[0].Args).To(ContainElements("--volume-attach-limit=12", "--reserved-data-disk-slot-num=0"))
		Expect(file).To(Equal(plainFile))
	})

	It("pass no reserved slots to a release without that flag", func() {
		disk, _ := pods(csi.NodeValues{ReservedDataDiskSlots: new(int64(2)), Images: csi.Images{images.CSIDriverDisk: {Lacks: release.ReservedSlots}}})

		Expect(disk.Spec.Containers[0].Args).NotTo(ContainElement(HavePrefix("--reserved")))
	})

	DescribeTable("get the pod's token for a file share, among the volume's attributes", func(minor release.Minor, inSecrets *bool) {
		Expect(all[*storagev1.CSIDriver](csi.Nodes(csi.NodeValues{Kubernetes: minor}))).To(ContainElement(And(
			HaveField("Name", "file.csi.azure.com"),
			HaveField("Spec.TokenRequests", ConsistOf(HaveField("Audience", "api://AzureADTokenExchange"))),
			HaveField("Spec.RequiresRepublish", new(true)),
			HaveField("Spec.ServiceAccountTokenInSecrets", Equal(inSecrets)),
		)))
	},
		Entry("where the API has no field for that", release.Minor(34), (*bool)(nil)),
		Entry("where it has", release.Minor(35), new(false)),
	)

	It("restart when the cloud config changes", func() {
		oldDisk, oldFile := pods(csi.NodeValues{CloudConfig: []byte("vmType: standard")})
		newDisk, newFile := pods(csi.NodeValues{CloudConfig: []byte("vmType: vmss")})

		Expect(newDisk).NotTo(Equal(oldDisk))
		Expect(newFile).NotTo(Equal(oldFile))
	})
})
