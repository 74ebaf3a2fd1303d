package images_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// sample is a generated entry: its meaning as plain numbers, which the properties use in place of the parser.
type sample struct {
	first, last release.Minor
	repository  string
	// line is the minor that the tag was built for, or 0 without a tag.
	line  release.Minor
	patch int
}

func newSample(random *rand.Rand, number int) sample {
	s := sample{first: 23 + release.Minor(random.IntN(13)), patch: 100 + number}
	s.last = s.first + release.Minor(random.IntN(4))
	parts := random.IntN(3)
	if parts != 0 {
		s.repository = fmt.Sprintf("mirror%d.example/ccm", number)
	}
	if parts != 1 {
		s.line = s.first + release.Minor(random.IntN(int(s.last-s.first)+1))
	}
	return s
}

func (s sample) tag() string {
	return fmt.Sprintf("v%s.%d", s.line, s.patch)
}

func (s sample) applies(minor release.Minor) bool {
	return s.first <= minor && minor <= s.last && (s.line == 0 || minor == s.line || minor == s.line+1)
}

// spell writes the entry with one of several ranges that mean the same.
func (s sample) spell(random *rand.Rand) string {
	var each []string
	for minor := s.first; minor <= s.last; minor++ {
		each = append(each, minor.String()+[]string{"", ".x", ".*"}[random.IntN(3)])
	}
	ranges := []string{
		strings.Join(each, " || "),
		fmt.Sprintf(">= %s, < %s", s.first, s.last+1),
		fmt.Sprintf(">=v%s.0-0 <%s.0-0", s.first, s.last+1),
		fmt.Sprintf("%s - %s", s.first, s.last),
	}
	text := fmt.Sprintf("targetVersion: %q", ranges[random.IntN(len(ranges))])
	if s.repository != "" {
		text += ", repository: " + s.repository
	}
	if s.line != 0 {
		text += ", tag: " + s.tag()
	}
	return text
}

// The seed is Ginkgo's, so a failure repeats with -ginkgo.seed.
var _ = Describe("For any overwrite", func() {
	var random *rand.Rand

	BeforeEach(func() {
		random = rand.New(rand.NewPCG(uint64(GinkgoRandomSeed()), 0)) // #nosec G115 G404 -- only a seed for tests.
	})

	build := func(samples []sample, extra ...string) *images.Vector {
		var entries []string
		for _, s := range samples {
			entries = append(entries, s.spell(random))
		}
		return overwritten(append(entries, extra...)...)
	}
	choose := func(vector *images.Vector, minor release.Minor) images.Choice {
		choice, err := vector.Resolve(images.CloudControllerManager, release.Kubernetes{Minor: minor, Patch: random.IntN(30)})
		Expect(err).NotTo(HaveOccurred())
		return choice
	}
	table := func(vector *images.Vector) (all []string) {
		for _, minor := range release.Minors() {
			all = append(all, choose(vector, minor).Image)
		}
		return all
	}
	property := func(text string, holds func(samples []sample)) {
		It(text, func() {
			for range 100 {
				samples := make([]sample, 1+random.IntN(8))
				for i := range samples {
					samples[i] = newSample(random, i)
				}
				GinkgoWriter.Printf("%+v\n", samples)
				holds(samples)
			}
		})
	}

	property("every minor keeps an image within the skew policy", func(samples []sample) {
		vector := build(samples)
		for _, minor := range release.Minors() {
			choice := choose(vector, minor)
			Expect(release.ParseTag(choice.Tag)).To(Equal(choice.Release))
			Expect(int(minor - choice.Release.Minor)).To(BeElementOf(0, 1))
		}
	})

	property("repository and tag each come from a narrowest entry that gives one, or stay built in", func(samples []sample) {
		vector := build(samples)
		for _, minor := range release.Minors() {
			builtInRepository, builtInTag, _ := strings.Cut(choose(images.BuiltIn(), minor).Image, ":")
			repositories, tags := map[release.Minor][]string{}, map[release.Minor][]string{builtInWidth: {builtInTag}}
			lineRepository := map[string]string{builtInTag: builtInRepository}
			for _, s := range samples {
				if width := s.last - s.first; s.applies(minor) {
					if s.repository != "" {
						repositories[width] = append(repositories[width], s.repository)
					}
					if s.line != 0 {
						ownRepository, _, _ := strings.Cut(choose(images.BuiltIn(), s.line).Image, ":")
						lineRepository[s.tag()] = ownRepository
						tags[width] = append(tags[width], s.tag())
					}
				}
			}
			repository, tag, _ := strings.Cut(choose(vector, minor).Image, ":")
			repositories[builtInWidth] = []string{lineRepository[tag]}
			Expect(repository).To(BeElementOf(narrowest(repositories)))
			Expect(tag).To(BeElementOf(narrowest(tags)))
		}
	})

	It("an entry applies exactly where the library for ranges says so", func() {
		pick := func(options ...string) string { return options[random.IntN(len(options))] }
		term := func() string {
			return pick("", "!= ", "> ", ">= ", "< ", "<= ", "~", "^") + pick("1.32", "1.33", "v1.34") + pick("", ".x", ".0", ".1", ".3", ".3-0")
		}
		for range 200 {
			text := term() + pick(", ", " || ") + term() + pick(", ", " || ") + term()
			constraint, err := semver.NewConstraint(text)
			Expect(err).NotTo(HaveOccurred())
			vector := overwritten("repository: m.example/ccm, targetVersion: '" + text + "'")
			for i := range 5 * 6 {
				kubernetes := release.Kubernetes{Minor: release.Minor(31 + i/6), Patch: i % 6}
				Expect(vector.Resolve(images.CloudControllerManager, kubernetes)).
					To(HaveField("OwnRepository", constraint.Check(kubernetes.Semver())), "%s in %q", kubernetes, text)
			}
		}
	})

	property("the spelling of ranges does not matter", func(samples []sample) {
		Expect(table(build(samples))).To(Equal(table(build(samples))))
	})

	property("repeating the file, or adding other images, changes nothing", func(samples []sample) {
		more := build(slices.Concat(samples, samples), "name: etcd, tag: v3", "name: cloud-node-manager, repository: m.example/cnm")
		Expect(table(more)).To(Equal(table(build(samples))))
	})

	property("order matters only where lint objects", func(samples []sample) {
		vector := build(samples)
		objects := slices.ContainsFunc(vector.Lint(), func(f images.Finding) bool { return f.Check == "overlap" || f.Check == "never-wins" })
		random.Shuffle(len(samples), func(i, j int) { samples[i], samples[j] = samples[j], samples[i] })
		Expect(objects || slices.Equal(table(build(samples)), table(vector))).To(BeTrue())
	})

	property("an entry is logged as applied exactly if it shows in an image", func(samples []sample) {
		vector := build(samples)
		shown, applied := strings.Join(table(vector), " "), strings.Join(vector.Applied(), "\n")
		for i, s := range samples {
			shows := s.repository != "" && strings.Contains(shown, s.repository) || strings.Contains(shown, s.tag())
			Expect(strings.Contains(applied, fmt.Sprintf("entry %d gives", i+1))).To(Equal(shows))
		}
	})
})

// builtInWidth ranks the built-in entry behind every sample.
const builtInWidth = 100

func narrowest(byWidth map[release.Minor][]string) []string {
	return byWidth[slices.Min(slices.Collect(maps.Keys(byWidth)))]
}
