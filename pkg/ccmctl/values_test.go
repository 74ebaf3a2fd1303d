package ccmctl_test

import (
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
)

const (
	mirrorOverwrite = "images:\n- name: cloud-controller-manager\n  repository: mirror.example/ccm\n"
	windowsShoot    = "../../example/shoots/windows-1-34.yaml"
)

func indent(text string, spaces int) string {
	margin := strings.Repeat(" ", spaces)
	return margin + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n"+margin) + "\n"
}

func valuesFile(text string) string {
	return tempFile("values.yaml", text)
}

// inExtension puts the values on line 8.
func inExtension(values string) string {
	return "apiVersion: operator.gardener.cloud/v1alpha1\nkind: Extension\nmetadata: {name: azure-cloud-provider}\nspec:\n" +
		"  deployment:\n    extension:\n      values:\n" + indent(values, 8)
}

var _ = Describe("--values", func() {
	mirrorValues := "mode: Owner\nconfig: {outOfTreeSince: '1.23'}\nimageVectorOverwrite: |\n" + indent(mirrorOverwrite, 2)
	ccmOf := func(args ...string) (image, warnings string) {
		GinkgoHelper()
		var offer struct {
			Images map[string]struct{ Image string }
		}
		result := ccmctl(append([]string{"images", "explain", "1.34.3", "-o", "json"}, args...)...)
		result.decode(&offer)
		return offer.Images[images.CloudControllerManager].Image, result.Stderr
	}

	DescribeTable("gives the answer of --config and --overwrite", func(command ...string) {
		wanted := ccmctl(slices.Concat(command, []string{"--config", configFile("outOfTreeSince: '1.23'"), "--overwrite", tempFile("o.yaml", mirrorOverwrite)})...)
		Expect(wanted.Stdout).To(ContainSubstring("mirror.example/ccm"), wanted.Stderr)
		Expect(ccmctl(slices.Concat(command, []string{"--values", valuesFile(mirrorValues)})...)).To(Equal(wanted))
	},
		Entry(nil, "images", "matrix", "-o", "json"),
		Entry(nil, "images", "list"),
		Entry(nil, "images", "diff"),
		Entry(nil, "render", "-f", windowsShoot),
	)

	DescribeTable("finds the values in", func(file string) {
		image, warnings := ccmOf("--values", valuesFile(file))
		Expect(image).To(HavePrefix("mirror.example/ccm:"))
		Expect(warnings).To(BeEmpty())
	},
		Entry("a file whose overwrite is an object", "imageVectorOverwrite:\n"+indent(mirrorOverwrite, 2)),
		Entry("an Extension", inExtension(mirrorValues)),
		Entry("a list of Extensions", "apiVersion: v1\nkind: List\nitems:\n-\n"+
			indent(strings.Replace(inExtension("disableControllers: []"), "azure-cloud-provider", "provider-azure", 1), 2)+"-\n"+indent(inExtension(mirrorValues), 2)),
		Entry("a ControllerDeployment beside its registration", "apiVersion: core.gardener.cloud/v1\nkind: ControllerDeployment\nhelm:\n  values:\n"+
			indent(mirrorValues, 4)+"---\napiVersion: core.gardener.cloud/v1beta1\nkind: ControllerRegistration\n"),
		Entry("a ControllerDeployment of v1beta1", "apiVersion: core.gardener.cloud/v1beta1\nkind: ControllerDeployment\nproviderConfig:\n  values:\n"+indent(mirrorValues, 4)),
	)

	It("answers for a seed's group, and says when it does not", func() {
		file := valuesFile(mirrorValues + `seedGroups:
- {seeds: [eu1], imageVectorOverwrite: {images: [{name: cloud-controller-manager, tag: v1.34.99, targetVersion: 1.34.x}]}}
- {seeds: [eu2], mode: AddOn}
- {seeds: [eu3], imageVectorOverwrite: ""}
`)
		image, warnings := ccmOf("--values", file, "--seed", "eu1")
		Expect(image).To(MatchRegexp(`^mcr\..*:v1\.34\.99$`))
		Expect(warnings).To(BeEmpty())

		image, _ = ccmOf("--values", file, "--seed", "eu2")
		Expect(image).To(HavePrefix("mirror.example/"))
		image, _ = ccmOf("--values", file, "--seed", "eu3")
		Expect(image).To(HavePrefix("mcr."))

		image, warnings = ccmOf("--values", file, "--seed", "eu")
		Expect(image).To(HavePrefix("mirror.example/"))
		Expect(warnings).To(ContainSubstring("no group names the seed eu,"))
		_, warnings = ccmOf("--values", file)
		Expect(warnings).To(ContainSubstring("Add --seed"))
	})

	It("takes the mode from the values, unless --add-on is given", func() {
		file := valuesFile("seedGroups: [{seeds: [owner], mode: Owner}, {seeds: [standby], mode: Standby}]")
		render := func(args ...string) outcome {
			return ccmctl(append([]string{"render", "-f", "../../example/shoot.yaml"}, args...)...)
		}
		owner, addOn := render().Stdout, render("--add-on").Stdout
		Expect(owner).NotTo(Equal(addOn))

		Expect(render("--values", file).Stdout).To(Equal(addOn))
		Expect(render("--values", file, "--seed", "owner").Stdout).To(Equal(owner))
		Expect(render("--values", file, "--add-on=false").Stdout).To(Equal(owner))
		Expect(render("--values", file, "--seed", "standby").Stderr).To(ContainSubstring("in mode Standby the extension touches no shoot"))
	})

	It("wins over $IMAGEVECTOR_OVERWRITE", func() {
		GinkgoT().Setenv(images.OverwriteEnv, tempFile("o.yaml", mirrorOverwrite))
		image, _ := ccmOf("--values", valuesFile("mode: Owner"))
		Expect(image).To(HavePrefix("mcr."))
	})

	DescribeTable("refuses", func(file, message string) {
		result := ccmctl("images", "matrix", "--values", valuesFile(file))
		Expect(result.Code).To(Equal(1))
		Expect(result.Stdout).To(BeEmpty())
		Expect(result.Stderr).To(ContainSubstring(message))
	},
		Entry("an empty file", "# nothing\n", "is empty"),
		Entry("a Shoot", "apiVersion: core.gardener.cloud/v1beta1\nkind: Shoot\n", `"Shoot" of "core.gardener.cloud/v1beta1" holds no values`),
		Entry("two sets of values", "mode: Owner\n---\nmode: AddOn\n", "holds 2 sets of values"),
		Entry("an overwrite alone", mirrorOverwrite, "'images' not allowed"),
		Entry("a misspelt key", "imageVectorOverride: x", "'imageVectorOverride' not allowed"),
		Entry("values in the wrong place", strings.Replace(inExtension("mode: Owner"), "values:", "value:", 1), "belong under spec.deployment.extension.values"),
		Entry("a seed in two groups", "seedGroups: [{seeds: [a]}, {seeds: [a]}]", "a is already in seedGroups[0]"),
		Entry("a wrong setting, with its line", inExtension("config:\n  pinnableVersions: [latest]"), "values.yaml:9: pinnableVersions[0]"),
		Entry("a wrong entry, with its line", inExtension(mirrorValues+"  tag: v1.35.1"), "values.yaml:14: "),
		Entry("what only the garden knows", inExtension(`imageVectorOverwrite: "{{ .resources.images.data.overwrite }}"`), "refers to a resource in the garden"),
	)

	DescribeTable("is wrong usage", func(args ...string) {
		Expect(ccmctl(append([]string{"images"}, args...)...).Code).To(Equal(2))
	},
		Entry(nil, "matrix", "--values", "a", "--config", "b"),
		Entry(nil, "matrix", "--values", "a", "--overwrite", "b"),
		Entry(nil, "matrix", "--values", ""),
		Entry(nil, "lint", "--seed", "a"),
		Entry(nil, "lint", "a", "--values", "b"),
	)

	It("is what lint asks for when it is given a registration", func() {
		file := valuesFile(inExtension(mirrorValues))
		Expect(ccmctl("images", "lint", file).Stdout).To(ContainSubstring("with --values, which reads its imageVectorOverwrite"))
		Expect(ccmctl("images", "lint", "--values", file).Stdout).To(ContainSubstring("values.yaml:12: entry 1 gives cloud-controller-manager the repository mirror.example/ccm"))
	})
})
