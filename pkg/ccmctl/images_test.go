package ccmctl_test

import (
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imagestest"
)

const exampleOverwrite = "../../example/overwrite.yaml"

var _ = Describe("images explain", func() {
	It("gives images and reasons as JSON", func() {
		var result struct {
			Kubernetes string
			Images     json.RawMessage
		}
		ccmctl("images", "explain", "v1.21.5", "-o", "json").decode(&result)
		Expect(result.Kubernetes).To(Equal("1.21.5"))
		Expect(result.Images).To(MatchJSON(`{
			"cloud-controller-manager": {"image": "mcr.microsoft.com/oss/kubernetes/azure-cloud-controller-manager:v1.0.5", "reason": "built-in entry for 1.21.x"},
			"cloud-node-manager": {"image": "mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager:v1.0.5", "reason": "built-in entry for 1.21.x"}
		}`))
	})

	It("says what Windows needs", func() {
		Expect(ccmctl("images", "explain", "1.22").lines()).To(ContainElements(
			"Windows mode HostProcess is possible with the feature gate WindowsHostProcessContainers",
			"Its image serves only Windows Server 2019 (10.0.17763)",
			And(HavePrefix("Windows mode Service is refused: Service needs"), ContainSubstring("no --windows-service flag")),
		))
		Expect(ccmctl("images", "explain", "1.22", "-o", "yaml").Stdout).To(ContainSubstring("onlyBuilds:\n  - 10.0.17763\n"))
		Expect(ccmctl("images", "explain", "1.34").Stdout).NotTo(ContainSubstring("serves only"))
	})

	It("follows the operator's outOfTreeSince", func() {
		lines := ccmctl("images", "explain", "1.22.3", "--config", configFile("outOfTreeSince: 1.23")).lines()
		Expect(lines).To(ContainElement("image: eu.gcr.io/gardener-project/kubernetes/cloud-provider-azure:v1.22.17"))
		Expect(lines).NotTo(ContainElement("cloud-node-manager"))
	})

	It("reads IMAGEVECTOR_OVERWRITE unless the flag says otherwise, and warns on stderr", func() {
		GinkgoT().Setenv("IMAGEVECTOR_OVERWRITE", overwriteFile("name: cloud-controller-manager, tag: v1.35.6, targetVersion: '>= 1.35'"))
		Expect(ccmctl("images", "explain", "1.36")).To(And(
			HaveField("Code", 0),
			HaveField("Stdout", ContainSubstring("azure-cloud-controller-manager:v1.35.6")),
			HaveField("Stderr", MatchRegexp(`overwrite.yaml:2: .*clipped.*\nWarning: .*was built for Kubernetes 1.35`)),
		))
		Expect(ccmctl("images", "explain", "1.36", "--overwrite=").Stdout).To(ContainSubstring("azure-cloud-controller-manager:" + imagestest.CCM("1.36")))
	})

	It("exits 1 on a version without images, or a wrong overwrite", func() {
		Expect(ccmctl("images", "explain", "1.20.4", "-o", "json")).
			To(And(HaveField("Code", 1), HaveField("Stdout", ""), HaveField("Stderr", ContainSubstring("serves 1.21 to "+imagestest.Lagging))))
		Expect(ccmctl("images", "explain", "1.34", "--overwrite", overwriteFile("name: cloud-node-manager, tga: v1"))).
			To(And(HaveField("Code", 1), HaveField("Stderr", ContainSubstring(`overwrite.yaml:2: images[0].tga: unknown key. Did you mean "tag"?`))))
	})
})

var _ = Describe("images matrix", func() {
	It("shows the tags and Windows modes of every minor", func() {
		Expect(ccmctl("images", "matrix").lines()).To(ContainElements(
			"1.21 v1.0.5 v1.0.5 - -",
			"1.22 v1.1.1 v1.1.1 v1.1.1 HostProcess (feature gate)",
			"1.30 v1.30.15 v1.30.15 v1.30.15-windows-hpc-1 HostProcess, Service",
			imagestest.Lagging+" "+imagestest.CCM(imagestest.Newest)+" "+imagestest.CNM(imagestest.Newest)+" - -",
			HavePrefix(imagestest.Lagging+": cloud-controller-manager "+imagestest.CCM(imagestest.Newest)+" was built for Kubernetes "+imagestest.Newest),
		))
		Expect(ccmctl("images", "matrix", "-o", "wide").lines()).To(ContainElement("1.33 csi-provisioner registry.k8s.io/sig-storage/csi-provisioner:" + imagestest.Tag("csi-provisioner", "1.33")))
	})

	It("adds rows where an overwrite splits a minor", func() {
		overwrite := overwriteFile("name: cloud-controller-manager, tag: v1.34.90, targetVersion: 1.34.5")
		Expect(ccmctl("images", "matrix", "--overwrite", overwrite).lines()).
			To(ContainElements(HavePrefix("1.34 "+imagestest.CCM("1.34")), HavePrefix("1.34.5 v1.34.90"), HavePrefix("1.34.6 "+imagestest.CCM("1.34"))))
	})

	It("shows the minors that the operator's files leave without images", func() {
		Expect(ccmctl("images", "matrix", "--config", configFile("outOfTreeSince: 1.24")).lines()).To(ContainElements(
			"1.22 v1.22.17 - - -", "1.23 - - - -", MatchRegexp(`^1.23: .*no cloud-controller-manager-in-tree image`),
		))
	})

	It("holds explain's answer for each version", func() {
		var matrix struct{ Versions []json.RawMessage }
		ccmctl("images", "matrix", "--overwrite", exampleOverwrite, "-o", "json").decode(&matrix)
		Expect(matrix.Versions[13]).To(MatchJSON(ccmctl("images", "explain", "1.34", "--overwrite", exampleOverwrite, "-o", "json").Stdout))
	})
})

var _ = Describe("images lint", func() {
	It("passes the built-in vector and the example", func() {
		Expect(ccmctl("images", "lint", "-o", "json").Stdout).To(MatchJSON(`{"applied": [], "findings": []}`))
		Expect(ccmctl("images", "lint", exampleOverwrite)).
			To(And(HaveField("Code", 0), HaveField("Stdout", And(ContainSubstring("entry 4 gives"), HaveSuffix("No findings.\n")))))
	})

	DescribeTable("exits 1 on", func(entry, check string) {
		path := overwriteFile(entry)
		Expect(ccmctl("images", "lint", path)).To(And(HaveField("Code", 1), HaveField("Stdout", And(HavePrefix(path+":2: "), HaveSuffix("["+check+"]\n")))))

		var result struct{ Findings []struct{ Check string } }
		ccmctl("images", "lint", "--overwrite", path, "-o", "json").decode(&result)
		Expect(result.Findings).To(ConsistOf(HaveField("Check", check)))
	},
		Entry("a misspelt name", "name: cloud-node-manger, tag: v1.34.1", "unknown-name"),
		Entry("v1.1.1 given to 1.21", "name: cloud-controller-manager, tag: v1.1.1, targetVersion: 1.21.x", "invalid"),
	)
})

var _ = Describe("images diff", func() {
	DescribeTable("classifies a change", func(entry string, code int, want ...string) {
		result := ccmctl("images", "diff", overwriteFile(entry))
		Expect(result.lines()[1:]).To(Equal(want))
		Expect(result.Code).To(Equal(code))
	},
		Entry(nil, "name: cloud-controller-manager, tag: v1.34.100, targetVersion: 1.34.x", 0, "1.34 cloud-controller-manager upgrade "+imagestest.CCM("1.34")+" v1.34.100"),
		Entry(nil, "name: cloud-node-manager, tag: v1.35.99, targetVersion: '>= 1.35'", 1,
			"1.35 cloud-node-manager upgrade "+imagestest.CNM("1.35")+" v1.35.99", "1.36 cloud-node-manager DOWNGRADE "+imagestest.CNM("1.36")+" v1.35.99"),
		Entry(nil, "name: cloud-node-manager, tag: v1.1.30, targetVersion: 1.23.x", 1, "1.23 cloud-node-manager DOWNGRADE v1.23.30 v1.1.30"),
		Entry(nil, "name: csi-attacher, tag: v4.9.0, targetVersion: 1.33.x", 1, "1.33 csi-attacher DOWNGRADE "+imagestest.Tag("csi-attacher", "1.33")+" v4.9.0"),
		Entry(nil, "name: cloud-node-manager, tag: v1.0.5-1, targetVersion: 1.21.x", 0, "1.21 cloud-node-manager build v1.0.5 v1.0.5-1"),
		Entry(nil, "name: cloud-node-manager, repository: 'm.example:5000/cnm', targetVersion: 1.34.x", 0,
			"1.34 cloud-node-manager repository "+imagestest.CNM("1.34")+" m.example:5000/cnm:"+imagestest.CNM("1.34")),
		Entry(nil, "name: cloud-node-manager, tag: v1.34.90, targetVersion: 1.34.5", 0, "1.34.5 cloud-node-manager upgrade "+imagestest.CNM("1.34")+" v1.34.90"),
		Entry(nil, "name: cloud-node-manager-windows, ref: 'm.example/w:v"+imagestest.Newest+".0', targetVersion: "+imagestest.Lagging+".x", 0, imagestest.Lagging+" cloud-node-manager-windows added - m.example/w:v"+imagestest.Newest+".0"),
	)

	It("compares two overwrites", func() {
		deployed := overwriteFile("name: cloud-node-manager-windows, ref: 'm.example/w:v" + imagestest.Newest + ".0', targetVersion: " + imagestest.Lagging + ".x")
		Expect(ccmctl("images", "diff", deployed, "", "-o", "json")).To(And(HaveField("Code", 1), HaveField("Stdout", MatchJSON(
			`{"changes": [{"kubernetes": "`+imagestest.Lagging+`.0", "name": "cloud-node-manager-windows", "from": "m.example/w:v`+imagestest.Newest+`.0", "change": "removed"}]}`))))
		Expect(ccmctl("images", "diff", "--overwrite", deployed, deployed)).To(Equal(outcome{Stdout: "No image changes.\n"}))
		Expect(ccmctl("images", "diff", "--overwrite", deployed)).To(Equal(ccmctl("images", "diff", deployed)))
	})
})
