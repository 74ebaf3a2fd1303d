package images_test

import (
	"fmt"
	"math/rand/v2"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

var _ = It("WithTags changes the tags that it is given, and nothing else", func() {
	random := rand.New(rand.NewPCG(uint64(GinkgoRandomSeed()), 0)) // #nosec G115 G404 -- only a seed for tests.
	for range 50 {
		entries := []string{"tag: v1.34.50, targetVersion: '~1.34.5'"}
		for i := range random.IntN(8) {
			entries = append(entries, newSample(random, i).spell(random))
		}
		before := overwritten(entries...)
		raised := random.Uint64()
		newTag := func(name string, step images.Step) string {
			if name != images.CloudControllerManager || raised>>step.From.Minor&1 == 0 {
				return ""
			}
			choice, err := before.Resolve(name, step.From)
			Expect(err).NotTo(HaveOccurred())
			return fmt.Sprint(release.Release{Minor: choice.Release.Minor, Patch: choice.Release.Patch + 200}, "@", digest)
		}

		text, err := yaml.Marshal(map[string][]images.Entry{"images": before.WithTags(newTag)})
		Expect(err).NotTo(HaveOccurred())
		after, err := load(string(text))
		Expect(err).NotTo(HaveOccurred())

		for _, step := range before.Steps() {
			old, err := before.Resolve(images.CloudControllerManager, step.From)
			Expect(err).NotTo(HaveOccurred())
			want := old.Image
			if tag := newTag(images.CloudControllerManager, step); tag != "" {
				repository, _ := imageref.Split(old.Image)
				want = repository + ":" + tag
			}
			Expect(after.Resolve(images.CloudControllerManager, step.From)).To(HaveField("Image", want), "%s of %q:\n%s", step, entries, text)
		}
		Expect(after.Warnings()).To(HaveLen(len(before.Warnings())), "%s", text)
	}
})
