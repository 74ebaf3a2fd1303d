package plan_test

import (
	"os"
	"path/filepath"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imagestest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

const (
	ccm     = "cloud-controller-manager"
	linux   = "cloud-node-manager"
	windows = "cloud-node-manager-windows"
)

var operator plan.Operator

var _ = BeforeEach(func() {
	operator = plan.Operator{Images: images.BuiltIn()}
})

// newShoot returns a Shoot whose second extension is ours, with these fields, unless there are none.
func newShoot(version, fields string) *gardencorev1beta1.Shoot {
	shoot := &gardencorev1beta1.Shoot{}
	shoot.Spec.Kubernetes.Version = version
	if fields != "" {
		config := `{"apiVersion": "azure-cloud-provider.extensions.gardener.cloud/v1alpha1", "kind": "ShootConfig", ` + fields + `}`
		shoot.Spec.Extensions = []gardencorev1beta1.Extension{
			{Type: "other"},
			{Type: "azure-cloud-provider", ProviderConfig: &runtime.RawExtension{Raw: []byte(config)}},
		}
	}
	return shoot
}

func overwrite(entry string) {
	GinkgoHelper()
	path := filepath.Join(GinkgoT().TempDir(), "overwrite.yaml")
	Expect(os.WriteFile(path, []byte("images: [{"+entry+"}]"), 0o600)).To(Succeed())
	var err error
	operator, err = plan.LoadOperator("", path)
	Expect(err).NotTo(HaveOccurred())
}

func selected(shoot *gardencorev1beta1.Shoot) *plan.Selection {
	GinkgoHelper()
	selection, err := plan.Select(operator, shoot)
	Expect(err).NotTo(HaveOccurred())
	return selection
}

var _ = Describe("Select", func() {
	It("refuses a shoot in another cloud", func() {
		shoot := newShoot("1.34.3", "")
		shoot.Spec.Provider.Type = "aws"
		Expect(plan.Select(operator, shoot)).Error().To(MatchError(ContainSubstring(`spec.provider.type: this extension serves shoots of type azure, not "aws"`)))
	})

	DescribeTable("chooses the release of the shoot's minor",
		func(version, tag string, imageCount int) {
			selection := selected(newShoot(version, ""))
			Expect(selection.Images[ccm].Tag).To(HavePrefix(tag))
			Expect(selection.Images[linux].Tag).To(HavePrefix(tag))
			Expect(selection.Images).To(HaveLen(imageCount))
			Expect(selection.Warnings).To(BeEmpty())
		},
		Entry(nil, "1.21.14", "v1.0.5", 2),
		Entry(nil, "1.22.0", "v1.1.1", 2),
		Entry(nil, "1.31.9", "v1.31.12", 2),
		Entry(nil, "1.32.0", "v1.32.", 11),
		Entry(nil, "v1.34.3", "v1.34.", 11),
		Entry(nil, "1.34.0-rc.1", "v1.34.", 11),
	)

	It("warns when a shoot runs the release of the minor before", func() {
		Expect(selected(newShoot(imagestest.Lagging+".0", "")).Warnings.Texts()).To(ContainElement(ContainSubstring(imagestest.CCM(imagestest.Newest))))
	})

	It("keeps the in-tree fork, with no node manager, below outOfTreeSince", func() {
		operator.Config.OutOfTreeSince = "1.23"

		old := selected(newShoot("1.22.9", ""))
		Expect(old.InTree).To(BeTrue())
		Expect(old.Images).To(ConsistOf(HaveField("Image", "eu.gcr.io/gardener-project/kubernetes/cloud-provider-azure:v1.22.17")))
		Expect(selected(newShoot("1.23.0", "")).InTree).To(BeFalse())

		Expect(plan.Select(operator, newShoot("1.22.9", `"cloudNodeManager": {"verbosity": 3}`))).Error().To(MatchError(ContainSubstring("have no cloud-node-manager")))
		Expect(selected(newShoot("1.22.9", `"cloudNodeManager": {"windows": {"mode": "HostProcess"}}`)).WindowsRefusal).To(MatchError(ContainSubstring("have no cloud-node-manager")))
	})

	It("passes over a disabled entry", func() {
		shoot := newShoot("1.34.3", `"nonsense": 1`)
		shoot.Spec.Extensions[1].Disabled = new(true)
		Expect(selected(shoot).Windows).To(BeNil())
	})

	DescribeTable("refuses",
		func(version, fields, message string) {
			Expect(plan.Select(operator, newShoot(version, fields))).Error().To(MatchError(ContainSubstring(message)))
		},
		Entry("a version that is too old", "1.20.15", "", "spec.kubernetes.version: "),
		Entry("a version that is too new", imagestest.Unserved+".0", "", "spec.kubernetes.version: "),
		Entry("a version that is none", "latest", "", `spec.kubernetes.version: "latest" is not a Kubernetes version`),
		Entry("a misspelt field", "1.34.3", `"cloudControlerManager": {}`,
			`spec.extensions[1].providerConfig.cloudControlerManager: unknown field. Did you mean "cloudControllerManager"?`),
		Entry("a field in the wrong case", "1.34.3", `"cloudNodeManager": {"Verbosity": 1}`, `cloudNodeManager.Verbosity: unknown field. Did you mean "verbosity"?`),
		Entry("an image", "1.34.3", `"cloudControllerManager": {"image": "evil"}`,
			"cloudControllerManager.image: unknown field. Remove it; the fields here are version, verbosity, nodeNotFoundGracePeriod, routes."),
		Entry("an image as the pin", "1.34.3", `"cloudControllerManager": {"version": "evil.example.com/ccm:v1.34.1"}`, "is not the tag of a release"),
		Entry("a field that is set twice", "1.34.3", `"cloudNodeManager": {"verbosity": 1, "verbosity": 2}`, "cloudNodeManager.verbosity: is set twice"),
		Entry("a value of the wrong type", "1.34.3", `"cloudNodeManager": {"verbosity": "high"}`,
			"providerConfig.cloudNodeManager.verbosity: has the wrong type (string). Write a whole number."),
		Entry("a wrong field behind a wrong Windows value", "1.34.3", `"cloudNodeManager": {"windows": {"mode": 1}, "verbosty": 1}`, "verbosty: unknown field"),
		Entry("a verbosity out of range", "1.34.3", `"cloudControllerManager": {"verbosity": 11}`, "cloudControllerManager.verbosity: 11 is out of range"),
		Entry("a period without a unit", "1.34.3", `"cloudControllerManager": {"nodeNotFoundGracePeriod": "5"}`, `"5" is not a duration of whole seconds`),
		Entry("a period that the release lacks", "1.32.3", `"cloudControllerManager": {"nodeNotFoundGracePeriod": "5m"}`,
			"needs Kubernetes 1.33 or later, because cloud-controller-manager "+imagestest.CCM("1.32")+" has no such setting. Upgrade the shoot, or"),
		Entry("labels that the release lacks", "1.25.3", `"cloudNodeManager": {"betaTopologyLabels": true}`, "betaTopologyLabels: needs Kubernetes 1.26 or later"),
	)

	DescribeTable("sends the owner to the operator where an overwrite holds back a shoot that is new enough",
		func(name, tag, version, fields, field string) {
			overwrite("name: " + name + ", tag: " + tag + ", targetVersion: " + version)
			selection, err := plan.Select(operator, newShoot(version, fields))
			if name == windows {
				Expect(err).NotTo(HaveOccurred())
				err = selection.WindowsRefusal
			}
			Expect(err).To(MatchError(MatchRegexp(`\.%s: .*needs a newer release, because \S+ %s has no .* Ask the operator for a newer image, or remove`, field, tag)))
		},
		Entry(nil, ccm, "v1.34.2", "1.34.3", `"cloudControllerManager": {"nodeNotFoundGracePeriod": "5m"}`, "nodeNotFoundGracePeriod"),
		Entry(nil, linux, "v1.25.24", "1.26.4", `"cloudNodeManager": {"betaTopologyLabels": true}`, "betaTopologyLabels"),
		Entry(nil, windows, "v1.25.24", "1.26.4", `"cloudNodeManager": {"betaTopologyLabels": true, "windows": {"mode": "Service"}}`, "betaTopologyLabels"),
		Entry(nil, windows, "v1.1.1", "1.23.4", `"cloudNodeManager": {"windows": {"mode": "Service"}}`, "windows.mode"),
	)

	DescribeTable("warns of a setting that has no effect",
		func(extensionType, fields, warning string) {
			shoot := newShoot("1.36.0", fields)
			shoot.Spec.Extensions[1].Type = extensionType
			Expect(selected(shoot).Warnings.Texts()).To(ConsistOf(ContainSubstring(warning)))
		},
		Entry(nil, "azure-cloudprovider", `"apiVersion": "v2"`, `spec.extensions[1].type: "azure-cloudprovider" is not this extension, so the entry has no effect here. Did you mean "azure-cloud-provider"?`),
		Entry(nil, "azure-ccm", `"cloudNodeManager": {}`, `"azure-ccm" is not this extension`),
		Entry(nil, "azure-cloud-provider", `"cloudNodeManager": {"windows": null}`, "cloudNodeManager.windows: is empty, so Windows is off. The windows block needs a mode"),
		Entry(nil, "azure-cloud-provider", `"cloudNodeManager": {"windows": {"mode": "Service", "nodes": null}}`, "windows.nodes: is empty, so only the hosts that `ccmctl windows join` admits are allowed"),
	)

	Describe("a feature gate", func() {
		const kubelets = "RotateKubeletServerCertificate"

		withGate := func(version, gate string) *gardencorev1beta1.Shoot {
			shoot := newShoot(version, "")
			shoot.Spec.Provider.ControlPlaneConfig = &runtime.RawExtension{Raw: []byte(`{"cloudControllerManager": {"featureGates": {"` + gate + `": false}}}`)}
			return shoot
		}

		It("of the kubelet is refused by name on every minor, and one that all releases have passes", func() {
			for _, minor := range release.Minors() {
				Expect(plan.Select(operator, withGate(minor.String(), kubelets))).Error().To(MatchError(ContainSubstring("has no feature gate %q", kubelets)))
				Expect(selected(withGate(minor.String(), "APIResponseCompression")).Warnings.Texts()).NotTo(ContainElement(ContainSubstring("featureGates")))
			}
		})

		It("is judged by the release, with a suggestion", func() {
			Expect(selected(withGate("1.27.1", "CloudControllerManagerWebhook")).Warnings).To(BeEmpty())
			Expect(plan.Select(operator, withGate("1.26.1", "CloudControllerManagerWebhook"))).Error().To(MatchError(HaveSuffix("Remove it.")))
			Expect(plan.Select(operator, withGate("1.34.1", "Watchlist"))).Error().To(MatchError(HaveSuffix(`Did you mean "WatchList"?`)))
		})

		It("stays refused on a newer patch of the line", func() {
			overwrite("name: cloud-controller-manager, tag: v1.34.99")
			Expect(plan.Select(operator, withGate("1.34.0", kubelets))).Error().To(MatchError(ContainSubstring("v1.34.99 has no feature gate")))
		})

		DescribeTable("only warns where the release's gates are not known", func(version, gate, entry string) {
			overwrite("name: cloud-controller-manager, " + entry)
			operator.Config.OutOfTreeSince = "1.22"
			Expect(selected(withGate(version, gate)).Warnings.Texts()).To(ContainElement(ContainSubstring("may lack " + gate)))
		},
			Entry("a new line", imagestest.Lagging+".0", kubelets, "tag: v"+imagestest.Lagging+".0"),
			Entry("a free-form tag", "1.34.0", kubelets, "tag: hotfix"),
			Entry("a patch on older libraries", "1.33.0", "StrictCostEnforcementForVAP", "tag: v1.33.2"),
			Entry("the in-tree fork", "1.21.0", kubelets, "repository: m.example/ccm"),
		)

		It("is not this extension's concern in add-on mode", func() {
			operator.AddOn = true
			Expect(selected(withGate("1.34.3", kubelets)).Warnings).To(BeEmpty())
		})
	})

	It("refuses another apiVersion or kind", func() {
		shoot := newShoot("1.34.3", `"cloudNodeManager": {}`)
		shoot.Spec.Extensions[1].ProviderConfig.Raw = []byte(`{"apiVersion": "v2", "kind": "Config"}`)
		Expect(plan.Select(operator, shoot)).Error().To(MatchError(And(ContainSubstring(`apiVersion: "v2"`), ContainSubstring(`kind: "Config"`))))
	})

	Describe("a pin", func() {
		const pin = `"cloudControllerManager": {"version": "v1.34.11"}`

		BeforeEach(func() { operator.Config.PinnableVersions = []string{"v1.34.11"} })

		It("moves the cloud-controller-manager alone", func() {
			selection := selected(newShoot("1.34.3", pin))
			Expect(selection.Images[ccm].Image).To(Equal("mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-controller-manager:v1.34.11"))
			Expect(selection.Images[linux].Tag).To(Equal(imagestest.CNM("1.34")))
			Expect(selection.LapsedPin).To(Succeed())
		})

		It("lapses when the shoot leaves its minor", func() {
			selection := selected(newShoot("1.35.0", pin))
			Expect(selection.Images[ccm].Tag).To(Equal(imagestest.CCM("1.35")))
			Expect(selection.Warnings.Texts()).To(ConsistOf(ContainSubstring("it is for Kubernetes 1.34, not 1.35")))
		})

		It("lapses when the operator withdraws it", func() {
			operator.Config.PinnableVersions = nil
			selection := selected(newShoot("1.34.3", pin))
			Expect(selection.Images[ccm].Tag).To(Equal(imagestest.CCM("1.34")))
			Expect(selection.LapsedPin).To(MatchError(ContainSubstring("not among the operator's pinnableVersions")))
		})

		It("lapses when the operator denies its image", func() {
			operator.Config.DeniedImages = []string{"mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-controller-manager:v1.34.11"}
			selection := selected(newShoot("1.34.3", pin))
			Expect(selection.Images[ccm]).To(And(HaveField("Tag", imagestest.CCM("1.34")), HaveField("Pinned", false)))
			Expect(selection.Warnings.Texts()).To(ConsistOf(ContainSubstring("v1.34.11 has no effect, because the operator has listed its image under deniedImages")))
		})

		It("lapses on a shoot that keeps the in-tree fork", func() {
			operator.Config.OutOfTreeSince, operator.Config.PinnableVersions = "1.23", []string{"v1.1.1"}
			selection := selected(newShoot("1.22.9", `"cloudControllerManager": {"version": "v1.1.1"}`))
			Expect(selection.Images[ccm].Tag).To(Equal("v1.22.17"))
			Expect(selection.LapsedPin).To(MatchError(ContainSubstring("this shoot keeps the in-tree fork")))
		})

		It("decides which settings there are", func() {
			Expect(plan.Select(operator, newShoot("1.34.3", `"cloudControllerManager": {"version": "v1.34.11", "nodeNotFoundGracePeriod": "5m"}`))).
				Error().To(MatchError(MatchRegexp("v1.34.11 has no such setting.* Lift the pin, or")))
		})
	})

	Describe("in add-on mode", func() {
		BeforeEach(func() { operator.AddOn = true })

		It("chooses the Windows image alone", func() {
			Expect(selected(newShoot("1.34.3", `"cloudNodeManager": {"verbosity": 4, "windows": {"mode": "Service"}}`)).Images).To(And(HaveLen(1), HaveKey(windows)))
		})

		It("needs no image for a shoot without Windows", func() {
			Expect(selected(newShoot("1.99.0", `"cloudNodeManager": {}`)).Images).To(BeEmpty())
		})

		DescribeTable("refuses what it could not put into effect",
			func(fields string) {
				Expect(plan.Select(operator, newShoot("1.34.3", fields))).Error().To(MatchError(ContainSubstring("needs owner mode")))
			},
			Entry(nil, `"cloudControllerManager": {"verbosity": 4}`),
			Entry(nil, `"cloudNodeManager": {"betaTopologyLabels": true}`),
		)
	})
})
