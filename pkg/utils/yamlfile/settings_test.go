package yamlfile_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
)

func parse(text string) ([]yamlfile.Document, error) {
	return yamlfile.ParseSettings("in.yaml", []byte(text))
}

func parseOne(text string) yamlfile.Document {
	GinkgoHelper()
	return only(parse(text))
}

var _ = Describe("Settings", func() {
	DescribeTable("may be saved in ways that kubectl does not read", func(text string) {
		expectBoth(parse(text))
	},
		Entry("CR alone", strings.ReplaceAll(both, "\n", "\r")),
		Entry("two files with a BOM, joined", "\uFEFF---\n"+first+"\uFEFF---\n"+second),
		Entry("a directive, an end marker, and a document beside its ---", "%YAML 1.1\n---\n"+first+"...\n--- "+secondJSON),
		Entry("a JSON array", `[{"kind": "Secret", "stringData": {"key": "\u00e4\/😀\n"}}, `+secondJSON+"]"),
	)

	It("know the line of each part", func() {
		parts, err := parseOne("# one\r\nparts:\r\n- &a {a: 1}\r\n- <<: *a\r\n  b: 2").Items("parts")
		Expect(err).NotTo(HaveOccurred())
		Expect(parts[1].Keys()).To(Equal([]string{"a", "b"}))
		Expect(parts[1].Errorf("b", "is %s", "wrong")).To(MatchError("in.yaml:5: parts[1].b: is wrong"))
		Expect(parts[1].Field("a").Position()).To(Equal("in.yaml:3"))
		Expect(parts[1].PositionOf("absent")).To(Equal("in.yaml:4"))
	})

	DescribeTable("may come in a ConfigMap, whose lines count", func(text, want string) {
		d := parseOne(text)
		Expect(d.Kind).To(Equal("Inner"))
		Expect(d.PositionOf("kind")).To(Equal(want))
	},
		Entry("a block", "apiVersion: v1\ndata:\n  file.yaml: |\n    a: 1\n    kind: Inner\nkind: ConfigMap", "in.yaml:5"),
		Entry("a quoted string", "{\"kind\": \"ConfigMap\",\n\"data\": {\"file.yaml\": \"a: 1\\r\\nkind: Inner\"}}", "in.yaml:2"),
		Entry("no ConfigMap", "kind: Inner", "in.yaml:1"),
	)

	DescribeTable("are refused with the line, and without the value", func(text, want string) {
		_, err := parse(text)
		Expect(err).To(MatchError(HavePrefix(want)))
		Expect(fmt.Sprint(err)).NotTo(ContainSubstring("hunter2"))
	},
		Entry("a repeated key", "hunter2: 1\nb: 1\nhunter2: 2", "in.yaml:3: this key is already at in.yaml:1"),
		Entry("a repeated key in JSON", "{\"a\": 1,\n\"a\": \"hunter2\"}", "in.yaml:2: this key is already at in.yaml:1"),
		Entry("a tab", "a:\n\tb: hunter2", "in.yaml:2: neither YAML nor JSON"),
		Entry("an unquoted range", "a: 1\nb: >= hunter2", "in.yaml:2: neither YAML nor JSON"),
		Entry("a mistake inside a later item", "a:\n- b: 1\n  c: 2\n- b: 1\n  c: 2\n   d: hunter2", "in.yaml:6: neither YAML nor JSON"),
		Entry("cut JSON", "{\"a\": [\"hunter2\"", "in.yaml:1: neither YAML nor JSON"),
		Entry("a value like an alias", "a: 1\nb: *hunter2", "in.yaml: neither YAML nor JSON. Check"),
		Entry("a value like a tag", "a: 1\nb: !hunter2", "in.yaml:2: a value starts with !"),
		Entry("a template", "a: {{ hunter2 }}", "in.yaml:1: a key must be text"),
		Entry("an INI file", "[default]\npassword = hunter2", "in.yaml:1: "),
		Entry("plain text", "hunter2", "in.yaml:1: expected keys with values"),
		Entry("a merge of text", "<<: hunter2", "in.yaml:1: << takes keys with values"),
		Entry("a wrong tag", "a: 1\n---\nb: !!int hunter2", "in.yaml:3: a value does not fit its !!tag"),
		Entry("text after the indentation ends", "  a: 1\nb: hunter2", "in.yaml:1: neither YAML nor JSON"),
		Entry("UTF-16 without its mark", utf16("a: 1", unicode.LittleEndian, unicode.IgnoreBOM), "in.yaml: neither YAML nor JSON. Check that the file is whole and in UTF-8"),
		Entry("a ConfigMap with several keys", "kind: ConfigMap\ndata: {a: x, b: y}", "in.yaml:2: data: a ConfigMap must have exactly one key"),
	)
})
