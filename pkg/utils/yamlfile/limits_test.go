package yamlfile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
)

var _ = Describe("Limits", func() {
	const (
		tooManyAliases = "aliases expand to more than the limit of 16 MiB"
		tooDeep        = "nested deeper than the limit of 200"
	)
	aliased := func(size, times int) string {
		return "a: &a " + strings.Repeat("x", size) + "\nb: [" + strings.Repeat("*a,", times) + "]\n"
	}
	nested := func(size, depth int) string {
		return strings.Repeat("[", depth) + `"` + strings.Repeat("x", size) + `"` + strings.Repeat("]", depth)
	}
	laughs := "a0: &a0 [x]\n"
	for i := 1; i < 30; i++ {
		laughs += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	// refusal drops the documents, because a failure should not print megabytes.
	refusal := func(_ []yamlfile.Document, err error) error { return err }

	DescribeTable("hold for objects and for settings", func(text, want string) {
		Expect(refusal(read(text))).To(MatchError(ContainSubstring(want)))
		Expect(refusal(parse(text))).To(MatchError(ContainSubstring(want)))
	},
		Entry("aliases of aliases", laughs, tooManyAliases),
		Entry("aliases of a long value", aliased(100_000, 3000), tooManyAliases),
		Entry("aliases in several documents", strings.Repeat(aliased(100_000, 100)+"---\n", 2), tooManyAliases),
		Entry("an alias inside its anchor", "a: &a\n  b: *a", tooDeep),
		Entry("many values in YAML", "a: {"+strings.Repeat("b,", 500_000)+"}", "too many values"),
		Entry("many values in JSON", `{"a": [`+strings.Repeat("{},", 250_000)+"{}]}", "too many values"),
		Entry("deep YAML", "a: "+nested(1, 300), tooDeep),
		Entry("deep JSON", `{"a": `+nested(1, 300)+"}", tooDeep),
	)

	DescribeTable("hold for objects at any size", func(text func() string, want string) {
		Expect(refusal(read(text()))).To(MatchError(ContainSubstring(want)))
	},
		Entry("aliases of 5 MB", func() string { return aliased(5e6, 3000) }, tooManyAliases),
		Entry("aliases after JSON", func() string { return firstJSON + secondJSON + "\n" + aliased(1e6, 3000) }, tooManyAliases),
		Entry("5 MB inside 5,000 arrays", func() string { return nested(5e6, 5000) }, tooDeep),
		Entry("a large object in YAML", func() string { return aliased(9<<20, 0) }, "object 1: larger than the limit of 8 MiB"),
		Entry("a large item in JSON", func() string { return jsonItems + `, {"a": ` + nested(9<<20, 0) + "}]}" }, "object 3: larger than the limit of 8 MiB"),
	)

	It("count each item of a List alone", func() {
		item := `{"kind": "Secret", "type": "` + strings.Repeat("x", 1<<20) + `"}`
		Expect(refusal(read(`{"items": [` + strings.Repeat(item+",", 9) + item + `], "kind": "List"}`))).To(Succeed())
	})

	It("refuse a file of objects before reading it", func() {
		path := filepath.Join(GinkgoT().TempDir(), "in.yaml")
		Expect(os.WriteFile(path, nil, 0o600)).To(Succeed())
		Expect(os.Truncate(path, 1<<30+1)).To(Succeed())
		Expect(yamlfile.ReadFile(path, nil)).To(MatchError(ContainSubstring("larger than the limit of 1024 MiB")))
	})

	It("refuse an endless file", func() {
		Expect(yamlfile.ReadSettings("/dev/zero")).Error().To(MatchError(ContainSubstring("larger than the limit of 4 MiB")))
		Expect(yamlfile.ReadFile("/dev/zero", nil)).To(MatchError(ContainSubstring("larger than the limit of 8 MiB")))
	})
})
