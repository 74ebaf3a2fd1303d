package yamlfile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
)

func read(text string) ([]yamlfile.Document, error) {
	return yamlfile.Read("in.yaml", strings.NewReader(text))
}

func readOne(text string) yamlfile.Document {
	GinkgoHelper()
	documents, err := read(text)
	Expect(err).NotTo(HaveOccurred())
	Expect(documents).To(HaveLen(1))
	return documents[0]
}

func utf16(text string, order unicode.Endianness, bom unicode.BOMPolicy) string {
	encoded, err := unicode.UTF16(order, bom).NewEncoder().String(text)
	Expect(err).NotTo(HaveOccurred())
	return encoded
}

func save(text string) string {
	path := filepath.Join(GinkgoT().TempDir(), "in.yaml")
	Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	return path
}

var _ = Describe("Read", func() {
	const (
		first      = "kind: Secret\nstringData:\n  key: |\n    ä/😀\n"
		second     = "kind: Secret\nstringData: {key: b}\n"
		both       = first + "---\n" + second
		firstJSON  = "{\n\t\"kind\": \"Secret\",\n\t\"stringData\": {\"key\": \"\\u00e4\\/\\ud83d\\ude00\\n\"}\n}"
		secondJSON = `{"kind": "Secret", "type": null, "immutable": false, "stringData": {"key": "b"}}`
	)
	crlf := strings.ReplaceAll(both, "\n", "\r\n")

	expectBoth := func(text string) {
		GinkgoHelper()
		documents, err := read(text)
		Expect(err).NotTo(HaveOccurred(), "of %d bytes", len(text))

		var values []string
		for _, d := range documents {
			var secret corev1.Secret
			Expect(d.DecodeStrict(&secret)).To(Succeed())
			values = append(values, d.Kind+" "+secret.StringData["key"])
		}
		Expect(values).To(Equal([]string{"Secret ä/😀\n", "Secret b"}))
	}
	// padding makes an export of any file.
	padding := "\n" + strings.Repeat(" ", 4<<20)

	DescribeTable("reads UTF-16 at any size", func(text string, order unicode.Endianness) {
		expectBoth(utf16(text, order, unicode.UseBOM))
		expectBoth(utf16(text+padding, order, unicode.UseBOM))
	},
		Entry("from PowerShell", crlf, unicode.LittleEndian),
		Entry("big-endian", both, unicode.BigEndian),
		Entry("JSON", firstJSON+"\r\n"+secondJSON, unicode.LittleEndian),
	)

	DescribeTable("gives the same objects at any size, however they were saved", func(text string) {
		expectBoth(text)
		expectBoth(text + padding)
	},
		Entry("clean", both),
		Entry("BOM", "\uFEFF"+both),
		Entry("two files with a BOM, joined", "\uFEFF---\n"+first+"\uFEFF---\n"+second),
		Entry("two JSON files with a BOM, joined", "\uFEFF"+firstJSON+"\r\n\uFEFF"+secondJSON),
		Entry("CRLF", crlf),
		Entry("CR", strings.ReplaceAll(both, "\n", "\r")),
		Entry("a directive, an end marker, and a document beside its ---", "%YAML 1.1\n---\n"+first+"...\n--- "+secondJSON),
		Entry("JSON with an end marker and a comment", firstJSON+"\n... # end\n---\n"+second),
		Entry("a directive for tags", "%TAG !e! tag:example.com,2000:\n---\n"+both),
		Entry("a comment in Latin-1", "# \xe4\n"+both),
		Entry("comments and empty documents", "# one\n---\n---\n{}\n---\n"+both+"---\n# end\n"),
		Entry("concatenated JSON", firstJSON+secondJSON),
		Entry("JSON with a tab at its end", firstJSON+secondJSON+"\n\t"),
		Entry("a JSON array", "["+firstJSON+","+secondJSON+"]"),
		Entry("JSON arrays, joined", "[]\n["+firstJSON+"]\n["+secondJSON+"]"),
		Entry("YAML and JSON", first+"---\n"+secondJSON),
		Entry("JSON, and then YAML", firstJSON+"\n"+second),
		Entry("JSON with a comma too many", firstJSON+"\n"+strings.Replace(secondJSON, "}}", "},}", 1)),
		Entry("a List", `{"kind": "List", "metadata": {}, "items": [`+firstJSON+","+secondJSON+"]}"),
		Entry("a typed list", "kind: SecretList\nitems:\n- stringData: {key: \"ä/😀\\n\"}\n- stringData: {key: b}"),
		Entry("anchors and merges", "- &a {kind: Secret, stringData: {key: \"ä/😀\\n\"}}\n- <<: *a\n  stringData: {key: b}"),
		Entry("a merge after the key, which wins as in kubectl", first+"---\nstringData: {key: a}\n<<: "+secondJSON),
	)

	DescribeTable("knows where each object starts", func(text string, want ...string) {
		documents, err := read(text)
		Expect(err).NotTo(HaveOccurred())
		Expect(documents).To(HaveExactElements(HaveField("Position()", want[0]), HaveField("Position()", want[1])))
	},
		Entry("YAML", "# comment\n"+crlf, "in.yaml:2", "in.yaml:7"),
		Entry("empty documents between", "---\n---\n"+first+"---\n# none\n---\n{}\n---\n"+second, "in.yaml:3", "in.yaml:12"),
		Entry("JSON", "["+firstJSON+",\n\n"+secondJSON+"]", "in.yaml:1", "in.yaml:6"),
		Entry("concatenated JSON", firstJSON+"\n\n"+secondJSON, "in.yaml:1", "in.yaml, object 2"),
	)

	laughs := "a0: &a0 [x]\n"
	for i := 1; i < 30; i++ {
		laughs += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}

	DescribeTable("refuses with the line, and without the value", func(text, want string) {
		_, err := read(text)
		Expect(err).To(MatchError(HavePrefix(want)))
		Expect(err.Error()).NotTo(ContainSubstring("hunter2"))
	},
		Entry("a repeated key", "hunter2: 1\nb: 1\nhunter2: 2", "in.yaml:3: this key is already at in.yaml:1"),
		Entry("a repeated key in JSON", "{\"a\": 1,\n\"a\": \"hunter2\"}", "in.yaml:2: this key is already at in.yaml:1"),
		Entry("a tab", "a:\n\tb: hunter2", "in.yaml:2: neither YAML nor JSON"),
		Entry("an unquoted range", "a: 1\nb: >= hunter2", "in.yaml:2: neither YAML nor JSON"),
		Entry("a mistake inside a later item", "a:\n- b: 1\n  c: 2\n- b: 1\n  c: 2\n   d: hunter2", "in.yaml:6: neither YAML nor JSON"),
		Entry("cut JSON", "{\"a\": [\"hunter2\"", "in.yaml:1: neither YAML nor JSON"),
		Entry("a value like an alias", "a: 1\nb: *hunter2", "in.yaml: neither YAML nor JSON: an alias has no anchor"),
		Entry("a value like a tag", "a: 1\nb: !hunter2", "in.yaml:2: a value starts with !"),
		Entry("a template", "a: {{ hunter2 }}", "in.yaml:1: a key must be text"),
		Entry("an INI file", "[default]\npassword = hunter2", "in.yaml:1: neither YAML nor JSON"),
		Entry("plain text", "hunter2", "in.yaml:1: expected keys with values"),
		Entry("an alias cycle", "a: &a\n  b: *a", "in.yaml:2: nested deeper"),
		Entry("a merge of text", "<<: hunter2", "in.yaml:1: kubectl cannot read it"),
		Entry("a wrong tag", "a: 1\n---\nb: !!int hunter2", "in.yaml:3: kubectl cannot read it"),
		Entry("a value without a key", "~: hunter2", "in.yaml:1: kubectl cannot read it"),
		Entry("text that kubectl would drop", "  a: 1\nb: hunter2", "in.yaml:"),
		Entry("exploding aliases", laughs, "in.yaml:3: aliases expand to more than the limit of 16 MiB"),
		Entry("deep nesting", strings.Repeat("[", 300)+strings.Repeat("]", 300), "in.yaml:1: nested deeper than the limit of 200"),
	)

	DescribeTable("refuses at any size what kubectl would read only in part", func(text string) {
		Expect(read(text)).Error().To(MatchError(HavePrefix("in.yaml")))

		_, err := read(text + "\n#" + strings.Repeat("x", 4<<20))
		Expect(err).To(MatchError(ContainSubstring("put a line with --- between them")))
	},
		Entry("JSON objects after a comment", "# one\n"+secondJSON+secondJSON),
		Entry("JSON objects after ---", "---\n"+secondJSON+"\n"+secondJSON),
		Entry("JSON objects before and after ---", secondJSON+"\n---\n"+secondJSON+"\n"+secondJSON),
		Entry("JSON objects with comments between", secondJSON+"\n# two\n"+secondJSON+"\n# three\n"+secondJSON),
		Entry("JSON, and then YAML twice", secondJSON+"\n"+first+second),
		Entry("two files with a BOM, joined without ---", "\uFEFF"+first+"\uFEFF"+second),
		Entry("two files with CR, joined without ---", strings.ReplaceAll(first+second, "\n", "\r")),
		Entry("YAML after an array", "[{kind: Secret}]\n"+second),
		Entry("YAML whose indentation ends", "  kind: Secret\n"+second),
	)

	DescribeTable("names the slip behind a syntax error", func(text, remedy string) {
		Expect(read(text)).Error().To(MatchError(ContainSubstring(remedy)))
	},
		Entry("UTF-16", utf16("a: 1", unicode.LittleEndian, unicode.IgnoreBOM), "UTF-16 without a byte order mark"),
		Entry("JSON in UTF-16", utf16(secondJSON, unicode.BigEndian, unicode.IgnoreBOM), "UTF-16 without a byte order mark"),
		Entry(nil, "```yaml\na: 1\n```", "Markdown fences"),
		Entry(nil, "a:\u00a01\nb: 2", "no-break spaces"),
		Entry(nil, "a:\n- b: 1\n\tc: 2", "not with tabs"),
		Entry(nil, "{\n// note\n\"a\": 1}", "not with //"),
		Entry(nil, "a: 1\ntargetVersion: >= 1.34", "in quotes"),
		Entry(nil, "a: [1", "brackets"),
	)

	DescribeTable("refuses a file past the size limit", func(readFile func(string) ([]yamlfile.Document, error), mebibytes int) {
		path := save("")
		Expect(os.Truncate(path, int64(mebibytes)<<20+1)).To(Succeed())
		Expect(readFile(path)).Error().To(MatchError(ContainSubstring("larger than the limit of %d MiB", mebibytes)))
	}, Entry("objects", yamlfile.ReadFile, 256), Entry("settings", yamlfile.ReadSettings, 4))

	Describe("of a large export", func() {
		const (
			count     = 50
			smallList = "apiVersion: v1\nitems:\n- apiVersion: v1\n  kind: Secret\nkind: List\n"
		)
		var list corev1.List

		BeforeEach(func() {
			list = corev1.List{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "List"}}
			for i := range count {
				list.Items = append(list.Items, runtime.RawExtension{Object: &corev1.Secret{
					TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
					StringData: map[string]string{"key": fmt.Sprintf("- %d\nkind: List\n\n---\n%s", i, strings.Repeat("x", 100_000))},
				}})
			}
		})
		printed := func(asJSON bool) string {
			text, err := yaml.Marshal(list)
			if asJSON {
				text, err = yaml.YAMLToJSON(text) // with sorted keys, as from kubectl
			}
			Expect(err).NotTo(HaveOccurred())
			return string(text)
		}

		DescribeTable("gives every item, and what follows", func(asJSON bool, change func(string) string) {
			documents, err := read(change(printed(asJSON)))
			Expect(err).NotTo(HaveOccurred())
			read := len(documents) // a failure should not print megabytes
			Expect(read).To(Equal(count + 1))
			for i, item := range list.Items {
				var secret corev1.Secret
				Expect(documents[i].DecodeStrict(&secret)).To(Succeed())
				Expect(reflect.DeepEqual(&secret, item.Object)).To(BeTrue(), "item %d", i)
			}
		},
			Entry("YAML", false, func(text string) string { return text + "---\n" + second }),
			Entry("YAML with CRLF", false, func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") + "---\n" + second }),
			Entry("YAML with anchors", false, func(text string) string {
				return strings.Replace(strings.ReplaceAll(text, "kind: Secret", "kind: *k"), "*k", "&k Secret", 1) + "---\n" + second
			}),
			Entry("YAML, and a file with a BOM", false, func(text string) string { return text + "\uFEFF---\n" + second }),
			Entry("JSON", true, func(text string) string { return text + secondJSON }),
			Entry("JSON, and a file with a BOM", true, func(text string) string { return text + "\n\uFEFF" + secondJSON }),
		)

		DescribeTable("refuses YAML that is joined without ---, where kubectl would drop objects", func(before, after string) {
			_, err := read(before + printed(false) + after)
			Expect(err).To(MatchError(ContainSubstring("put a line with --- between them")))
		},
			Entry("a List after it", "", smallList),
			Entry("a List before it", smallList, ""),
			Entry("an object after it", "", second),
			Entry("an object before it", first, ""),
			Entry("in a later document", "", "---\n"+both+second),
		)

		It("notices JSON that is cut off", func() {
			text := printed(true)
			lastComma := strings.LastIndex(text, ",{")
			for _, end := range []int{lastComma, lastComma + 1, lastComma + 2, len(text) - 100, strings.LastIndex(text, "]"), len(text) - 1} {
				_, err := read(text[:end])
				Expect(err).To(MatchError(ContainSubstring("Check that it is whole")), "after %q", text[end-10:end])
			}
		})
	})

	It("refuses an endless file", func() {
		Expect(yamlfile.ReadSettings("/dev/zero")).Error().To(MatchError(ContainSubstring("larger than the limit")))
	})
})

var _ = Describe("ReadSettings", func() {
	DescribeTable("unwraps a ConfigMap, and counts lines in the outer file", func(text, want string) {
		documents, err := yamlfile.ReadSettings(save(text))
		Expect(err).NotTo(HaveOccurred())
		Expect(documents).To(HaveExactElements(HaveField("Kind", "Inner")))
		Expect(documents[0].PositionOf("kind")).To(HaveSuffix(want))
	},
		Entry("a block", "apiVersion: v1\ndata:\n  file.yaml: |\n    a: 1\n    kind: Inner\nkind: ConfigMap", "in.yaml:5"),
		Entry("a quoted string", "{\"kind\": \"ConfigMap\",\n\"data\": {\"file.yaml\": \"a: 1\\r\\nkind: Inner\"}}", "in.yaml:2"),
		Entry("no ConfigMap", "kind: Inner", "in.yaml:1"),
	)

	It("does not guess among several keys", func() {
		Expect(yamlfile.ReadSettings(save("kind: ConfigMap\ndata: {a: x, b: y}"))).Error().
			To(MatchError(ContainSubstring("in.yaml:2: data: a ConfigMap must have exactly one key")))
	})
})
