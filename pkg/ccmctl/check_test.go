package ccmctl_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/check"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

func cloudProfile(provider string, versions ...string) string {
	return "apiVersion: core.gardener.cloud/v1beta1\nkind: CloudProfile\nspec:\n  type: " + provider +
		"\n  kubernetes:\n    versions: [{version: " + strings.Join(versions, "}, {version: ") + "}]\n"
}

func builtInImage(name string) string {
	choice, err := images.BuiltIn().Resolve(name, release.Kubernetes{Minor: 34})
	if err != nil {
		panic(err)
	}
	return choice.Image
}

var _ = Describe("check", func() {
	run := func(values string, versions ...string) (report check.Report) {
		GinkgoHelper()
		args := []string{"check", "--values", valuesFile(values), "-o", "json"}
		if len(versions) > 0 {
			args = append(args, "-f", tempFile("profiles.yaml", cloudProfile("aws", "1.99.0")+"---\n"+cloudProfile("azure", versions...)))
		}
		result := ccmctl(args...)
		result.decode(&report)
		Expect(result.Code).To(Equal(min(len(report.Errors), 1)))
		return report
	}
	finding := func(kind, message string, groups ...string) OmegaMatcher {
		return And(HaveField("Check", kind), HaveField("Message", ContainSubstring(message)), HaveField("Groups", HaveExactElements(groups)))
	}
	const (
		top    = "top level"
		hotfix = "imageVectorOverwrite: {images: [{name: cloud-controller-manager, tag: v1.34.99, targetVersion: 1.34.x}]}"
	)
	var (
		ccm     = builtInImage(images.CloudControllerManager)
		windows = builtInImage(images.CloudNodeManagerWindows)
	)

	DescribeTable("passes the examples without a warning", func(file string) {
		Expect(ccmctlWithStdin(cloudProfile("azure", "1.33.0", "1.37.1"), "check", "--values", "../../example/registration/"+file, "-f", "-")).To(Equal(
			outcome{Stdout: "The values can be applied, and serve every Kubernetes version of the CloudProfile.\n"}))
	},
		Entry(nil, "add-on/extension.yaml"),
		Entry(nil, "owner/extension.yaml"),
		Entry(nil, "owner/controller-registration.yaml"),
	)

	It("fails on what the chart refuses, and on what the program refuses in any group", func() {
		report := run(`replicaCount: two
seedGroups:
- {seeds: [a]}
- seeds: [b]
  imageVectorOverwrite: |
    images:
    - {name: cloud-controller-manager, tag: v1.35.1, targetVersion: 1.34.x}
`)
		Expect(report.Groups).To(Equal([]string{top, "seedGroups[0]", "seedGroups[1]"}))
		Expect(report.Errors).To(HaveExactElements(finding("chart", "/replicaCount"), finding("invalid", "values.yaml:7: ", "seedGroups[1]")))
	})

	It("answers in JSON even if the file cannot be read", func() {
		Expect(run("mode: [").Errors).To(HaveExactElements(finding("invalid", "values.yaml")))
	})

	DescribeTable("fails on a version of the CloudProfile", func(values, version, lacking string) {
		Expect(run(values, "1.33.2", version).Errors).To(HaveExactElements(
			And(finding("no-image", "offers Kubernetes "+version+",", top), HaveField("Message", ContainSubstring("for "+lacking)))))
	},
		Entry("without images", "mode: Owner", "1.60.1", "cloud-controller-manager, cloud-node-manager,"),
		Entry("without images, for an add-on too", "mode: AddOn", "1.60.1", "cloud-controller-manager,"),
		Entry("whose only image is denied", "{mode: Owner, config: {deniedImages: ['"+ccm+"']}}", "1.34.2", "cloud-controller-manager."),
		Entry("whose only image is denied in the mirror", "{mode: Owner, config: {deniedImages: ['mirror.example/ccm:"+imageref.Tag(ccm)+"']}, "+
			"imageVectorOverwrite: {images: [{name: cloud-controller-manager, repository: mirror.example/ccm}]}}", "1.34.2", "cloud-controller-manager."),
	)

	DescribeTable("only warns of", func(values, kind, message string) {
		report := run(values, "1.34.2")
		Expect(report.Errors).To(BeEmpty())
		Expect(report.Warnings).To(ContainElement(finding(kind, message, top)))
	},
		Entry("lint's findings", "imageVectorOverwrite: {images: [{name: cloud-controler-manager, tag: v1.34.2}]}", "unknown-name", "Did you mean"),
		Entry("a version that lacks only Windows", "config: {deniedImages: ['"+windows+"']}", "no-windows-image", "Kubernetes 1.34: "),
		Entry("a denied image that the built-in one can replace",
			"{mode: Owner, config: {deniedImages: ['mirror.example/ccm:v1.34.99']}, "+strings.Replace(hotfix, "tag: ", "ref: mirror.example/ccm:", 1)+"}", "denied", "mirror.example/ccm:v1.34.99"),
		Entry("an approval of no image", "config: {rollout: {approved: ['"+ccm+"', 'mirror.example/ccm:v1.34.99']}}", "unused-approval", "mirror.example/ccm:v1.34.99"),
		Entry("an old hotfix", strings.Replace(hotfix, "v1.34.99", "v1.34.1", 1), "behind", "Kubernetes 1.34: the overwrite keeps cloud-controller-manager at"),
	)

	DescribeTable("finds nothing in", func(values string) {
		report := run(values, "1.34.2")
		Expect(append(report.Errors, report.Warnings...)).To(BeEmpty())
	},
		Entry("a denial with its fix", "{mode: Owner, config: {deniedImages: ['"+ccm+"']}, "+hotfix+"}"),
		Entry("an add-on's denial of an image that it does not deploy", "config: {deniedImages: ['"+ccm+"']}"),
		Entry("an approval of the vector's image", "config: {rollout: {approved: ['"+ccm+"']}}"),
	)

	It("names an inherited mistake once, with its groups", func() {
		file := valuesFile("config: {rollout: {approved: ['a.example/b:v1']}}\nseedGroups: [{seeds: [a], config: {}}, {seeds: [b]}]")
		Expect(ccmctl("check", "--values", file).lines()).To(HaveExactElements(
			HaveSuffix("[unused-approval]"), "in top level, seedGroups[1]", HavePrefix("The values can be applied. Add -f")))
	})

	DescribeTable("compares the webhook", func(extension, webhook string, messages ...string) {
		report := run(inExtension(extension) + "    admission:\n      values:\n" + indent(webhook, 8))
		var wanted []OmegaMatcher
		for _, message := range messages {
			wanted = append(wanted, And(HaveField("Message", ContainSubstring(message)), HaveField("Groups", ConsistOf("webhook"))))
		}
		Expect(append(report.Errors, report.Warnings...)).To(HaveExactElements(wanted))
	},
		Entry("with the same overwrite in another form", "imageVectorOverwrite: |\n"+indent(mirrorOverwrite, 2), "imageVectorOverwrite:\n"+indent(mirrorOverwrite, 2)),
		Entry("with another overwrite", hotfix, "mode: AddOn", "imageVectorOverwrite differs"),
		Entry("with another config", "config: {pinnableVersions: [v1.34.13]}", "config: {}", "config differs"),
		Entry("as an add-on beside an owner's group", "seedGroups: [{seeds: [a], mode: Owner}]", "mode: AddOn", "Set it to Owner"),
		Entry("as an owner beside an owner's group", "seedGroups: [{seeds: [a], mode: Owner}]", "mode: Owner"),
		Entry("as the only owner", "mode: AddOn", "mode: Owner", "Set it to AddOn"),
		Entry("with a value that its chart refuses", "mode: AddOn", "seedGroups: []", "'seedGroups' not allowed"),
	)

	DescribeTable("refuses under -f", func(profile, message string) {
		result := ccmctlWithStdin(profile, "check", "--values", valuesFile("mode: Owner"), "-f", "-")
		Expect(result.Code).To(Equal(1))
		Expect(result.Stderr).To(ContainSubstring(message))
	},
		Entry("nothing", "", "found no CloudProfile of type azure"),
		Entry("another cloud's profile", cloudProfile("aws", "1.34.0"), "found no CloudProfile of type azure"),
		Entry("a version that is none", cloudProfile("azure", "latest"), "is not a Kubernetes version"),
	)
})
