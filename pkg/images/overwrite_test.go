package images_test

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imagestest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// want maps Kubernetes versions to the cloud-controller-manager's image.
type want map[string]string

var _ = Describe("An overwrite", func() {
	const (
		renamedFork = "sourceRepository: github.com/gardener/cloud-provider-azure, repository: m.example/ccm, tag: v1.22.17, targetVersion: 1.22.x"
		otherCloud  = "sourceRepository: github.com/example-org/cloud-provider-ironcore, repository: m.example/ccm, tag: v0.9.1"
	)

	DescribeTable("wins wherever it matches, and inherits the rest", func(images want, entries ...string) {
		vector := overwritten(entries...)
		for kubernetes, image := range images {
			Expect(ccm(vector, kubernetes)).To(HaveField("Image", image), kubernetes)
		}
	},
		Entry("a range spelled otherwise", want{"1.35.2": v2CCM + ":v1.35.9", "1.34.0": v2CCM + ":" + imagestest.CCM("1.34")},
			"tag: v1.35.9, targetVersion: '>=1.35'"),
		Entry("unquoted 1.30", want{"1.30.7": oldCCM + ":v1.30.99", "1.31.0": oldCCM + ":v1.31.12"},
			"tag: v1.30.99, targetVersion: 1.30"),
		Entry("a repository alone", want{"1.21.0": "m.example:5000/ccm:v1.0.5", imagestest.Lagging + ".0": "m.example:5000/ccm:" + imagestest.CCM(imagestest.Newest)},
			"repository: 'm.example:5000/ccm'"),
		Entry("a tag alone", want{"1.30.0": oldCCM + ":v1.30.15", "1.31.0": oldCCM + ":v1.31.1", "1.33.0": v2CCM + ":" + imagestest.CCM("1.33")},
			"tag: v1.31.1"),
		Entry("a tag of the line before, from that line's repository", want{"1.32.0": oldCCM + ":v1.31.12"}, "tag: v1.31.12, targetVersion: 1.32.x"),
		Entry("a tag of the line before, from a mirror", want{"1.32.0": "m.example/ccm:v1.31.12"}, "tag: v1.31.12, targetVersion: 1.32.x", "repository: m.example/ccm"),
		Entry("but not with a tag that upstream never had", want{"1.21.0": oldCCM + ":v1.0.5"}, "tag: v1.21.7, targetVersion: 1.21.x"),
		Entry("unless that is an own build", want{"1.21.0": "m.example/ccm:v1.21.7"}, "repository: m.example/ccm, tag: v1.21.7, targetVersion: 1.21.x"),
		Entry("nor with a renamed in-tree fork", want{"1.22.0": oldCCM + ":v1.1.1"}, renamedFork),
		Entry("nor for another cloud", want{"1.34.0": v2CCM + ":" + imagestest.CCM("1.34")}, otherCloud),
		Entry("a digest", want{"1.34.0": v2CCM + "@" + digest}, "tag: '"+digest+"', targetVersion: 1.34.x"),
		Entry("a tag with a digest", want{"1.34.0": v2CCM + ":v1.34.2@" + digest}, "tag: 'v1.34.2@"+digest+"'"),
		Entry("a ref", want{"1.34.0": "m.example/ccm:v1.34.2@" + digest}, "ref: 'm.example/ccm:v1.34.2@"+digest+"'"),
		Entry("a ref without a tag", want{"1.34.0": "m.example/ccm:" + imagestest.CCM("1.34")}, "ref: m.example/ccm"),
		Entry("a free-form tag", want{"1.34.0": v2CCM + ":hotfix"}, "tag: hotfix, targetVersion: 1.34"),
		Entry("a digest with its version", want{"1.34.0": v2CCM + "@" + digest, "1.36.0": v2CCM + ":" + imagestest.CCM("1.36")},
			"tag: '"+digest+"', version: v1.34.2"),
		Entry("some patches", want{"1.34.4": v2CCM + ":" + imagestest.CCM("1.34"), "1.34.5": v2CCM + ":v1.34.20"},
			"tag: v1.34.20, targetVersion: '~1.34.5'"),
		Entry("a minor that is not built in", want{imagestest.Unserved + ".0": v2CCM + ":v" + imagestest.Unserved + ".1"}, "tag: v"+imagestest.Unserved+".1, targetVersion: "+imagestest.Unserved+".x"),
		Entry("a mirror and a hotfix", want{"1.34.0": "m.example/ccm:v1.34.20", "1.35.0": "m.example/ccm:" + imagestest.CCM("1.35")},
			"tag: v1.34.20, targetVersion: 1.34.x", "repository: m.example/ccm"),
		Entry("the narrower range first", want{"1.34.0": "a.example/ccm:" + imagestest.CCM("1.34"), "1.35.0": "b.example/ccm:" + imagestest.CCM("1.35")},
			"repository: a.example/ccm, targetVersion: 1.34.x", "repository: b.example/ccm, targetVersion: '>= 1.30'"),
		Entry("then the newer minor", want{"1.34.0": v2CCM + ":v1.34.1", "1.35.0": v2CCM + ":v1.35.1"}, "tag: v1.35.1", "tag: v1.34.1"),
		Entry("then the later entry", want{"1.34.0": v2CCM + ":v1.34.1"},
			"tag: v1.34.2, targetVersion: 1.34.x", "tag: v1.34.1, targetVersion: '~1.34'"),
		Entry("the entry for amd64", want{"1.34.0": "a.example/ccm:" + imagestest.CCM("1.34")},
			"repository: a.example/ccm, architectures: [amd64]", "repository: b.example/ccm, architectures: [arm64]"),
	)

	DescribeTable("finds the repository of a held-back tag for each image", func(name, tag, kubernetes, image string) {
		Expect(overwritten("name: "+name+", tag: "+tag).Resolve(name, version(kubernetes))).To(HaveField("Image", image+":"+tag))
	},
		Entry(nil, images.CloudNodeManager, "v1.31.12", "1.32", oldCNM),
		Entry(nil, images.CloudNodeManagerWindows, "v1.31.12-windows-hpc", "1.32", oldCNM),
		Entry(nil, images.CloudNodeManagerWindows, "v1.30.15-windows-hpc-1", "1.31", v2CNM),
	)

	DescribeTable("applies Azure's entry however its source is spelt", func(source string) {
		vector := overwritten("repository: m.example/provider-aws/ccm, sourceRepository: '" + source + "'")
		Expect(ccm(vector, "1.34")).To(HaveField("Image", "m.example/provider-aws/ccm:"+imagestest.CCM("1.34")))
		Expect(vector.Lint()).To(BeEmpty())
	},
		Entry(nil, "https://github.com/kubernetes-sigs/cloud-provider-azure/"),
		Entry(nil, "git@github.com:Kubernetes-SIGs/Cloud-Provider-Azure.git"),
		Entry(nil, "sigs.k8s.io/cloud-provider-azure@v1.34.13"),
		Entry(nil, "git.example.com/forks/cloud-provider-azure/tree/release-1.34"),
	)

	It("logs each applied entry, and gives it as the reason", func() {
		vector := overwritten("name: etcd, tag: v3", "repository: m.example/ccm", "tag: v1.34.20, targetVersion: 1.34.x")
		Expect(vector.Applied()).To(HaveExactElements(
			HaveSuffix("overwrite.yaml:3: entry 2 gives cloud-controller-manager the repository m.example/ccm on Kubernetes 1.21 to "+imagestest.Lagging),
			HaveSuffix("overwrite.yaml:4: entry 3 gives cloud-controller-manager the tag v1.34.20 on Kubernetes 1.34"),
		))
		Expect(ccm(vector, "1.34")).To(HaveField("Reason", "tag from overwrite entry 3 for 1.34.x; repository from overwrite entry 2 for all versions"))
	})

	It("takes the release from the tag, or else from the built-in entry", func() {
		vector := overwritten("tag: v1.33.2_fips.1, targetVersion: 1.34.x", "tag: hotfix, targetVersion: 1.35.x")
		Expect(ccm(vector, "1.34")).To(And(
			HaveField("Release", release.Release{Minor: 33, Patch: 2}),
			HaveField("Warning", ContainSubstring("was built for Kubernetes 1.33")),
		))
		builtIn, err := release.ParseTag(imagestest.CCM("1.35"))
		Expect(err).NotTo(HaveOccurred())
		Expect(ccm(vector, "1.35")).To(And(HaveField("Release", builtIn), HaveField("ReleaseAssumed", true)))
	})

	It("accepts a landscape-wide file without a word", func() {
		vector, err := load(`
caBundle: {inline: PEM}
images:
- {name: csi-driver-efs, repository: m.example/efs, runtimeVersion: '>= 1.30', owner: storage}
- {name: csi-snapshot-validation-webhook}
- name: cloud-controller-manager
  repository: m.example/ccm
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  architectures: [amd64, arm64]
  resourceId: {name: ccm}
  extraIdentity: {imagevector-gardener-cloud+tag: v1.34.13}
  labels: [{name: gardener.cloud/cve-categorisation, value: {authentication_enforced: false}}]`)
		Expect(err).NotTo(HaveOccurred())
		Expect(vector.Applied()).To(HaveLen(1))
		Expect(vector.Lint()).To(BeEmpty())
	})

	It("is read from the ConfigMap that holds it", func() {
		vector, err := load("kind: ConfigMap\ndata:\n  images_overwrite.yaml: |\n    images:\n    - {name: csi-attacher, tag: v9}")
		Expect(err).NotTo(HaveOccurred())
		Expect(vector.Applied()).To(ConsistOf(ContainSubstring("overwrite.yaml:5: entry 1 gives csi-attacher the tag v9")))
	})

	DescribeTable("starts with a warning", func(text, want string) {
		vector, err := load(text)
		Expect(err).NotTo(HaveOccurred())
		Expect(vector.Warnings()).To(ConsistOf(ContainSubstring(want)))
		Expect(vector.Lint()).To(ContainElement(HaveField("Message", ContainSubstring(want))))
	},
		Entry(nil, file("tag: v1.35.6, targetVersion: '>= 1.35'"), `:2: images[0].targetVersion: clipped to 1.35 and 1.36`),
		Entry(nil, file("tag: v1.1.1, targetVersion: '1.21 - 1.22'"), `:2: images[0].targetVersion: clipped to 1.22,`),
		Entry(nil, file("name: cloud-controler-manager, tag: v1.34.1"), `:2: images[0].name: no image is named "cloud-controler-manager", so the entry is ignored. Did you mean "cloud-controller-manager"?`),
		Entry(nil, file("name: azure-cloud-node-manager, tag: v1.34.1"), `Did you mean "cloud-node-manager"?`),
		Entry(nil, file("name: '**cloud-node-manager**', tag: v1.34.1"), "cannot be the name of an image"),
		Entry(nil, file("tag: latest"), ":2: images[0].tag: names no release, so the skew policy cannot be checked"),
		Entry(nil, file("repository: m.example/ccm, targetVersion: 1.3"), `:2: images[0].targetVersion: "1.3" holds no Kubernetes version`),
		Entry(nil, file("name: csi-attacher, tag: v3.3.0, targetVersion: '< 1.30'"), "holds no Kubernetes version that csi-attacher exists for"),
		Entry(nil, file("tag: v1.20.15, targetVersion: 1.20.x"), `"1.20.x" holds no Kubernetes version`),
		Entry(nil, file("repository: m.example/ccm, targetVersion: 1.45.x"), ":2: images[0]: never wins: no version in its range"),
		Entry(nil, file("repository: m.example/ccm, owner: me"), ":2: images[0].owner: unknown key, ignored"),
		Entry(nil, file("repository: m.example/ccm, architectures: [arm64]"), "an entry without amd64 is ignored"),
		Entry(nil, file("repository: m.example/ccm, architectures: [amd64]"), "the image is given to arm64 nodes too"),
		Entry(nil, file("repository: m.example/ccm, sourceRepository: github.com/kubernetes/cloud-provider-aws"), "is for another cloud, so it is ignored"),
		Entry(nil, file(otherCloud), ":2: images[0].sourceRepository: the entry is for another cloud"),
		Entry(nil, file("name: csi-driver-disk, tag: v1, sourceRepository: github.com/example-org/disk-csi-driver"), "is for another cloud"),
		Entry(nil, file("repository: m.example/provider-aws/cloud-controller-manager"), "looks like another cloud's image"),
		Entry(nil, file("ref: 'm.example/cloud-provider-ironcore:v1.34.1', targetVersion: 1.34.x"), "looks like another cloud's image"),
		Entry(nil, file("tag: v1.21.7, targetVersion: 1.21.x"), ":2: images[0].tag: upstream has no release v1.21.7"),
		Entry(nil, file("name: cloud-node-manager, repository: m.example/cnm, tag: v1.22.3, targetVersion: 1.22.x"), "taken for your own build"),
		Entry(nil, file(renamedFork), "m.example/ccm:v1.22.17 is the in-tree fork"),
		Entry(nil, "# nothing yet", "overwrite.yaml: lists no images"),
	)

	DescribeTable("stops the start with file, line and remedy", func(text, want string) {
		Expect(load(text)).Error().To(MatchError(ContainSubstring("overwrite.yaml:" + want)))
	},
		Entry(nil, "image:\n- {name: cloud-controller-manager}", `1: image: unknown key. Did you mean "images"?`),
		Entry(nil, "- {name: cloud-controller-manager, tag: v1.34.1}", `1: not an image vector. List the entries under the key "images"`),
		Entry(nil, "images:\n  name: cloud-controller-manager", "1: images: expected a list"),
		Entry(nil, file("tag: v1.34.1")+"targetVersion: 1.34.x", "3: targetVersion: this key belongs to an entry"),
		Entry(nil, file("tag: v1.34.1, targetversion: 1.34.x"), `2: images[0].targetversion: unknown key. Did you mean "targetVersion"?`),
		Entry(nil, file("repository: m.example/ccm, tga: v1.34.1"), `2: images[0].tga: unknown key. Did you mean "tag"?`),
		Entry(nil, file("repo: m.example/ccm, tag: v1.34.1"), `2: images[0].repo: unknown key. Did you mean "repository"?`),
		Entry(nil, "images:\n- tag: v1.34.1", "2: images[0].name: missing"),
		Entry(nil, file("targetVersion: 1.34.x"), "2: images[0]: changes nothing"),
		Entry(nil, file("tag: v1.34.1, targetVersion: '>= one'"), `2: images[0].targetVersion: ">= one" is not a range of versions. Write one such as`),
		Entry(nil, file("tag: v1.34.1, targetVersion: "), "2: images[0].targetVersion: empty"),
		Entry(nil, file("repository: m.example/ccm, tag: "), "2: images[0].tag: empty"),
		Entry(nil, file("repository: '', tag: v1.34.1"), "2: images[0].repository: empty"),
		Entry(nil, file("tag: v1.1.1, targetVersion: 1.21.x"), `2: images[0].targetVersion: v1.1.1 may serve only Kubernetes 1.22 and 1.23, none of "1.21.x"`),
		Entry(nil, file("name: cloud-node-manager-windows, tag: v1.36.4-windows-hpc-1, targetVersion: 1.38.x"), "2: images[0].targetVersion: v1.36.4 may serve only"),
		Entry(nil, file("tag: v1.2.0, targetVersion: 1.23.x"), `2: images[0].tag: "v1.2.0" names no release`),
		Entry(nil, file("repository: m.example/cloud-provider-azure, tag: v1.21.12"), "2: images[0].name: m.example/cloud-provider-azure:v1.21.12 is the in-tree fork"),
		Entry(nil, file("tag: 'sha256:abc'"), "2: images[0].tag: neither a tag nor a digest"),
		Entry(nil, file("tag: 'm.example/ccm:v1.34.1'"), "2: images[0].tag: neither a tag nor a digest"),
		Entry(nil, file("repository: 'https://m.example/ccm'"), "2: images[0].repository: not a repository"),
		Entry(nil, file("repository: 'm.example/ccm:v1.34.1'"), "2: images[0].repository: holds a tag or digest"),
		Entry(nil, file("ref: m.example/ccm, tag: v1.34.1"), "2: images[0].ref: stands for repository and tag together"),
		Entry(nil, file("ref: 'not a reference'"), "2: images[0].ref: not an image reference"),
		Entry(nil, file("tag: v1.34.1, runtimeVersion: 1.34.x"), "2: images[0].runtimeVersion: these images do not depend on the seed's version"),
		Entry(nil, file("tag: v1.34.1, architectures: [x86_64]"), "2: images[0].architectures: Gardener knows only amd64 and arm64"),
	)

	It("lists all wrong entries at once, within reason", func() {
		Expect(load(file(slices.Repeat([]string{"tga: v1"}, 25)...))).Error().
			To(MatchError(And(ContainSubstring(":21: images[19].tga"), HaveSuffix("\nand 5 more"))))
	})

	It("may have 1,000 entries, besides those for other extensions", func() {
		entries := append(nestedRanges(1000), "name: etcd, tag: v3")
		Expect(overwritten(entries...).Applied()).To(HaveLen(1000))
		Expect(load(file(append(entries, "name: csi-attacher, tag: v4.12.0")...))).Error().
			To(MatchError(ContainSubstring(":1003: images[1001]: an overwrite may have 1000 entries for this extension's images, and this one has 1001")))
	})

	It("must exist", func() {
		Expect(images.Load("absent.yaml")).Error().To(MatchError(ContainSubstring("absent.yaml")))
	})
})
