package ccmctl_test

import (
	"encoding/xml"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/qualify"
)

var _ = Describe("ccmctl qualify", func() {
	It("passes on the built-in images, with a row for each minor", func() {
		result := ccmctl("qualify")
		Expect(result).To(And(HaveField("Code", 0), HaveField("Stderr", "")))
		Expect(result.lines()).To(ContainElements(
			"KUBERNETES CASES REFUSED REFUSALS IMAGES FLAGS CONFIG REFERENCES COMPLETENESS CHECKLIST CREDENTIALS DETERMINISM",
			"1.20.0 63 63 ok - - - - - - - -",
			"1.34.0 62 1 ok ok ok ok ok ok ok ok ok",
			HaveSuffix("Findings: 0."),
		))
	})

	It("exits 1 on a finding, and reports it in the table and as JUnit XML", func() {
		junitPath := filepath.Join(GinkgoT().TempDir(), "junit.xml")
		result := ccmctl("qualify", "--junit", junitPath, "--overwrite", overwriteFile("name: cloud-node-manager, repository: team/cnm, targetVersion: 1.34.x"))

		const finding = "container cloud-node-manager/cloud-node-manager breaks the rule that it takes no image from Docker Hub"
		Expect(result.Code).To(Equal(1))
		Expect(result.lines()).To(ContainElements(
			"1.34.0 62 1 ok ok ok ok ok ok FAIL ok ok",
			"1.34.0 checklist: "+finding+" (cases: 61; first: 1.34.0, zones with routes)",
		))

		var junit struct {
			Failures int `xml:"failures,attr"`
			Cases    []struct {
				Name    string `xml:"name,attr"`
				Class   string `xml:"classname,attr"`
				Failure string `xml:"failure"`
			} `xml:"testsuite>testcase"`
		}
		data, err := os.ReadFile(junitPath)
		Expect(err).NotTo(HaveOccurred())
		Expect(xml.Unmarshal(data, &junit)).To(Succeed())
		Expect(junit.Failures).To(Equal(1))
		Expect(junit.Cases).To(ContainElements(
			And(HaveField("Class", "Kubernetes 1.34.0"), HaveField("Name", "checklist"), HaveField("Failure", HavePrefix(finding))),
			And(HaveField("Class", "Kubernetes 1.33.0"), HaveField("Name", "checklist"), HaveField("Failure", "")),
		))
	})

	It("names the images that it has judged, in each kind of output", func() {
		const nginx = "registry.example.com/nginx:v1.34.1"
		junitPath := filepath.Join(GinkgoT().TempDir(), "junit.xml")
		args := []string{"qualify", "--config", configFile("pinnableVersions: [v1.34.11]\n"), "--overwrite", overwriteFile(
			"name: cloud-controller-manager, repository: registry.example.com/nginx, tag: v1.34.1, targetVersion: 1.34.x",
			"name: csi-attacher, repository: registry.example.com/attacher, tag: v9.9.9")}

		Expect(ccmctl(append(args, "--junit", junitPath)...).lines()).To(ContainElements(
			"NAME IMAGE KUBERNETES",
			"cloud-controller-manager "+nginx+" 1.34",
			"cloud-controller-manager registry.example.com/nginx:v1.34.11 1.34",
			MatchRegexp(`^cloud-node-manager-windows \S+:v1\.34\.\d+-windows-hpc\S* 1\.34$`),
			MatchRegexp(`^csi-attacher registry.example.com/attacher:v9.9.9 \S*,1\.34,1\.35,`),
		))
		Expect(os.ReadFile(junitPath)).To(ContainSubstring(`<property name="cloud-controller-manager" value="` + nginx + `">`))

		var report qualify.Report
		ccmctl(append(args, "-o", "json")...).decode(&report)
		Expect(report.Versions).To(ContainElements(
			And(HaveField("Kubernetes", "1.34.0"), HaveField("Images", And(HaveLen(13), ContainElement(qualify.Image{Name: "cloud-controller-manager", Image: nginx})))),
			And(HaveField("Kubernetes", "1.21.0"), HaveField("Images", HaveLen(2))),
			And(HaveField("Kubernetes", "1.20.0"), HaveField("Images", BeEmpty())),
		))
	})

	It("follows pins, the in-tree fork and an overwrite, and says what that takes away", func() {
		result := ccmctl("qualify", "-o", "json",
			"--config", configFile("outOfTreeSince: '1.23'\npinnableVersions: [v1.34.11]\n"),
			"--overwrite", overwriteFile("name: cloud-controller-manager, tag: v1.27.21, targetVersion: 1.28.x"))

		Expect(result.Code).To(Equal(0), result.Stdout)
		var report qualify.Report
		result.decode(&report)
		Expect(report.Versions).To(ContainElement(And(HaveField("Kubernetes", "1.34.0"), HaveField("Cases", 80), HaveField("Refused", 2))))
		Expect(report.Exceptions).To(And(Not(BeEmpty()), HaveEach(HaveField("Reason", Not(BeEmpty())))))
		Expect(result.Stderr).To(And(
			ContainSubstring("some shoots of Kubernetes 1.28.0 are refused that the built-in images serve, because the cloud-controller-manager cannot use workload identity"),
			ContainSubstring("the in-tree fork is not in the release table"),
		))
	})

	It("judges an own build by its version, where its tag names a line that upstream never had", func() {
		result := ccmctl("qualify", "--overwrite", overwriteFile(
			"name: cloud-controller-manager, repository: own.example/ccm, tag: v1.22.9, version: v1.34.13, targetVersion: 1.34.x"))
		Expect(result.Code).To(BeZero(), result.Stdout)
	})

	It("refuses a v1.1.1 for 1.21 before it renders anything", func() {
		Expect(ccmctl("qualify", "--overwrite", overwriteFile("name: cloud-controller-manager, tag: v1.1.1, targetVersion: 1.21.x"))).To(And(
			HaveField("Code", 1), HaveField("Stdout", ""), HaveField("Stderr", ContainSubstring("v1.1.1 may serve only Kubernetes 1.22")),
		))
	})
})
