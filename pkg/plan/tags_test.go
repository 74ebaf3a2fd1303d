package plan_test

import (
	"encoding/json"
	"fmt"
	"strings"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/cloudconfig"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan/placeholder"
)

var _ = Describe("The owner's", func() {
	tags := func(pairs string) string { return `"tags": {` + pairs + `}` }
	many := func(count int) string {
		var pairs []string
		for i := range count {
			pairs = append(pairs, fmt.Sprintf(`"key-%d": ""`, i))
		}
		return tags(strings.Join(pairs, ","))
	}
	planFor := func(shoot *gardencorev1beta1.Shoot) (*plan.Plan, error) {
		GinkgoHelper()
		shoot.Spec.Provider.Workers = []gardencorev1beta1.Worker{{Name: "pool"}}
		input, err := placeholder.Input(shoot)
		Expect(err).NotTo(HaveOccurred())
		return plan.For(operator, input)
	}

	It("tags reach the controllers' cloud config as they were written, and not the nodes'", func() {
		written := map[string]string{"cost-center": "42", `a=b,"c" #: é`: "{x: <y>} 🙂", "empty": "", strings.Repeat(`"`, 256): "quotes"}
		pairs, err := json.Marshal(written)
		Expect(err).NotTo(HaveOccurred())

		p, err := planFor(newShoot("1.34.3", `"tags": `+string(pairs)))

		Expect(err).NotTo(HaveOccurred())
		Expect(cloudconfig.Parse(p.Cloud.ForControllers())).To(HaveField("Tags", written))
		Expect(string(p.Cloud.ForControllers())).To(And(ContainSubstring(`"tagsMap"`), Not(ContainSubstring("systemTags"))))
		Expect(string(p.Cloud.ForNodes())).NotTo(ContainSubstring("tags"))
	})

	It("tags may be as many as Azure leaves room for", func() {
		Expect(planFor(newShoot("1.23.17", many(45)))).To(HaveField("Cloud.Tags", HaveLen(45)))
	})

	It("default class replaces the usual one", func() {
		Expect(planFor(newShoot("1.34.3", `"storage": {"defaultClass": "managed-premium-ssd"}`))).To(HaveField("Storage.DefaultStorageClass", "managed-premium-ssd"))
		Expect(planFor(newShoot("1.34.3", `"storage": {}`))).To(HaveField("Storage.DefaultStorageClass", "default"))
	})

	It("default class is refused where provider-azure's setting wants none", func() {
		shoot := newShoot("1.34.3", `"storage": {"defaultClass": "files"}`)
		shoot.Spec.Provider.ControlPlaneConfig = &runtime.RawExtension{Raw: []byte(`{"storage": {"managedDefaultStorageClass": false}}`)}

		const message = "storage.defaultClass: contradicts"
		Expect(plan.Select(operator, shoot)).Error().To(MatchError(ContainSubstring(message)))
		Expect(planFor(shoot)).Error().To(MatchError(ContainSubstring(message)))
	})

	DescribeTable("settings need owner mode", func(fields string) {
		addOn := operator
		addOn.AddOn = true
		Expect(plan.Select(addOn, newShoot("1.34.3", fields))).Error().To(MatchError(ContainSubstring("needs owner mode")))
	},
		Entry(nil, tags(`"a": "b"`)),
		Entry(nil, `"storage": {"defaultClass": "files"}`),
	)

	DescribeTable("settings are refused for", func(version, fields, message string) {
		Expect(plan.Select(operator, newShoot(version, fields))).Error().To(MatchError(ContainSubstring(message)))
	},
		Entry("too many tags", "1.34.3", many(46), "tags: has 46 tags"),
		Entry("an empty key", "1.34.3", tags(`"": "a"`), `tags[""]: the key must have 1 to 512`),
		Entry("a long key", "1.34.3", tags(`"`+strings.Repeat("k", 513)+`": "a"`), "the key must have 1 to 512"),
		Entry("a slash in a key", "1.34.3", tags(`"example.com/team": "a"`), `tags["example.com/team"]: Azure allows none of`),
		Entry("a line break in a key", "1.34.3", tags(`"a\nb": "a"`), `tags["a\nb"]: the key has a space at one end, or a character`),
		Entry("a prefix of Azure's", "1.34.3", tags(`"Microsoft-team": "a"`), "Azure reserves the keys"),
		Entry("a key of the cloud-controller-manager's", "1.34.3", tags(`"K8s-Azure-Service": "a"`), "finds its own resources"),
		Entry("its older key", "1.34.3", tags(`"service": "shop"`), "finds its own resources"),
		Entry("a key of provider-azure's", "1.34.3", tags(`"managed-by-gardener": "true"`), "finds its own resources"),
		Entry("keys that differ only in case", "1.34.3", tags(`"Team": "a", "team": "b"`), `tags["team"]: is the same key as "Team"`),
		Entry("a long value", "1.34.3", tags(`"a": "`+strings.Repeat("v", 257)+`"`), "more than Azure's 256"),
		Entry("a value that would be trimmed", "1.34.3", tags(`"a": " b"`), "the value has a space"),
		Entry("the value null", "1.34.3", tags(`"a": "Null"`), "reserves the value null"),
		Entry("a number as a value", "1.34.3", tags(`"cost-center": 42`), "has the wrong type (number). Write a string."),
		Entry("a list of tags", "1.34.3", `"tags": ["a"]`, "tags: has the wrong type (array). Write a block of keys and values."),
		Entry("tags on a release without tagsMap", "1.22.17", tags(`"a": "b"`), "tags: needs Kubernetes 1.23 or later"),
		Entry("an unknown class", "1.34.3", `"storage": {"defaultClass": "premium"}`, `"premium" is not a class of this extension's. Write one of default, `),
		Entry("a class on a shoot without storage", "1.31.4", `"storage": {"defaultClass": "files"}`, "storage.defaultClass: needs Kubernetes 1.32"),
	)
})
