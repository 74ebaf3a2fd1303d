package chart_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func onSeed(seedName string) string {
	return "gardener: {seed: {name: '" + seedName + "'}}"
}

var _ = Describe("Seed groups", func() {
	const (
		topConfig    = "config: {outOfTreeSince: '1.23', pinnableVersions: [v1.34.13]}"
		topOverwrite = "imageVectorOverwrite: {images: [{name: cloud-node-manager, repository: top.example/cnm}]}"
		ownConfig    = "config: {retireRemedyController: true, rollout: {canaries: 0}}"
		ownOverwrite = "imageVectorOverwrite: 'images: [{name: cloud-controller-manager, repository: own.example/ccm}]'"
	)

	DescribeTable("give a seed the objects that it would get from top-level values", func(seedName, group string, same ...string) {
		groups := "seedGroups: [{seeds: [other], mode: Standby}, {seeds: [azure-1, azure-2], " + group + "}]"
		Expect(render(topConfig, topOverwrite, groups, onSeed(seedName))).To(Equal(render(append(same, onSeed(seedName))...)))
	},
		Entry("with the mode alone", "azure-1", "mode: Owner", "mode: Owner", topConfig, topOverwrite),
		Entry("with a config that is not merged, and its rights", "azure-2", "mode: Owner, "+ownConfig, "mode: Owner", ownConfig, topOverwrite),
		Entry("with an overwrite that is not merged", "azure-1", ownOverwrite, topConfig, ownOverwrite),
		Entry("with both emptied", "azure-1", `config: {}, imageVectorOverwrite: ""`),
		Entry("outside every group", "azure", "mode: Owner, "+ownConfig+", "+ownOverwrite, topConfig, topOverwrite),
	)

	It("leave the garden's runtime cluster a standby", func() {
		Expect(render("seedGroups: [{seeds: [azure-1], mode: Owner}]", fromOperator)).To(Equal(render(fromOperator)))
	})

	DescribeTable("are refused on every seed", func(groups, message string) {
		Expect(template(name, "seedGroups: "+groups, onSeed("elsewhere"))).Error().To(MatchError(ContainSubstring(message)))
	},
		Entry("with a seed in two", "[{seeds: [a, b]}, {seeds: [c, b]}]", "seedGroups[1].seeds: b is already in seedGroups[0]"),
		Entry("without seeds", "[{mode: Owner}]", "seeds"),
		Entry("with two names in one", "[{seeds: ['a, b']}]", "/seedGroups/0/seeds/0"),
		Entry("with a key that no group can set", "[{seeds: [a], replicaCount: 1}]", "replicaCount"),
		Entry("with a wrong mode", "[{seeds: [a], mode: owner}]", "/seedGroups/0/mode"),
		Entry("with a misspelt setting", "[{seeds: [a], config: {pinableVersions: []}}]", "pinableVersions"),
		Entry("with a broken overwrite", `[{seeds: [a], imageVectorOverwrite: "images:\n- name: a\n tag: b"}]`, "seedGroups[0].imageVectorOverwrite: line 2"),
	)
})

var _ = DescribeTable("The oldest Gardener", func(values, version, refusal string) {
	_, err := template(name, values, strings.Replace(fromGardenlet, "v1.155.2", version, 1))
	if refusal == "" {
		Expect(err).NotTo(HaveOccurred())
	} else {
		Expect(err).To(MatchError(ContainSubstring(refusal)))
	}
},
	Entry(nil, "mode: AddOn", "v1.137.9", "mode: AddOn needs Gardener v1.138 or later, but this seed's gardenlet is v1.137.9"),
	Entry(nil, "mode: AddOn", "v1.99.0-dev", "needs Gardener v1.138"),
	Entry(nil, "mode: AddOn", "v1.138.0", ""),
	Entry(nil, "mode: Standby", "v1.137.0", "needs Gardener v1.138"),
	Entry(nil, "mode: Owner", "v1.141.3", "mode: Owner needs Gardener v1.142 or later"),
	Entry(nil, "mode: Owner", "v1.142.0-dev-0a1b2c", ""),
	Entry(nil, "mode: Owner", "v0.0.0-master+$Format:%H$", ""),
	Entry(nil, "seedGroups: [{seeds: [azure-1], mode: Owner}]", "v1.141.3", "mode: Owner needs"),
	Entry(nil, "seedGroups: [{seeds: [azure-2], mode: Owner}]", "v1.141.3", ""),
)
