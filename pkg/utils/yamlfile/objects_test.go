package yamlfile_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing/iotest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"
	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
)

const (
	first      = "kind: Secret\nstringData:\n  key: |\n    ä/😀\n"
	second     = "kind: Secret\nstringData: {key: b}\n"
	both       = first + "---\n" + second
	firstJSON  = "{\n\t\"kind\": \"Secret\",\n\t\"stringData\": {\"key\": \"\\u00e4\\/\\ud83d\\ude00\\n\"}\n}"
	secondJSON = `{"kind": "Secret", "type": null, "immutable": false, "stringData": {"key": "b"}}`

	// These are as kubectl prints them.
	yamlItems = "apiVersion: v1\nitems:\n- apiVersion: v1\n  kind: Secret\n  stringData:\n    key: |\n      ä/😀\n- apiVersion: v1\n  kind: Secret\n  stringData:\n    key: b\n"
	yamlList  = yamlItems + "kind: List\nmetadata:\n  resourceVersion: \"\"\n"
	jsonItems = "{\n    \"apiVersion\": \"v1\",\n    \"items\": [\n        " + firstJSON + ",\n        " + secondJSON
	jsonList  = jsonItems + "\n    ],\n    \"kind\": \"List\"\n}\n"
)

func read(text string) (documents []yamlfile.Document, err error) {
	err = yamlfile.Read("in.yaml", strings.NewReader(text), func(d yamlfile.Document) error {
		documents = append(documents, d)
		return nil
	})
	return documents, err
}

func readOne(text string) yamlfile.Document {
	GinkgoHelper()
	return only(read(text))
}

func only(documents []yamlfile.Document, err error) yamlfile.Document {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	Expect(documents).To(HaveLen(1))
	return documents[0]
}

func expectBoth(documents []yamlfile.Document, err error) {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	var values []string
	for _, d := range documents {
		var secret corev1.Secret
		Expect(d.DecodeStrict(&secret)).To(Succeed())
		values = append(values, d.Kind+" "+secret.StringData["key"])
	}
	Expect(values).To(Equal([]string{"Secret ä/😀\n", "Secret b"}))
}

func utf16(text string, order unicode.Endianness, bom unicode.BOMPolicy) string {
	encoded, err := unicode.UTF16(order, bom).NewEncoder().String(text)
	if err != nil {
		panic(err)
	}
	return encoded
}

func crlf(text string) string {
	return strings.ReplaceAll(text, "\n", "\r\n")
}

var _ = DescribeTable("Objects and settings are the same, however they were saved", func(text string) {
	expectBoth(read(text))
	expectBoth(parse(text))
},
	Entry("clean", both),
	Entry("BOM", "\uFEFF"+both),
	Entry("CRLF", crlf(both)),
	Entry("UTF-16 from PowerShell", utf16(crlf(both), unicode.LittleEndian, unicode.UseBOM)),
	Entry("UTF-16, big-endian", utf16(both, unicode.BigEndian, unicode.UseBOM)),
	Entry("an end marker", first+"...\n---\n"+second+"...\n"),
	Entry("a comment in Latin-1", "# \xe4\n"+both),
	Entry("comments and empty documents", "# one\n---\n---\n{}\n---\n"+both+"---\n# end\n"),
	Entry("YAML and JSON", first+"---\n"+secondJSON),
	Entry("YAML that begins with a brace", "{kind: Secret, stringData: {key: \"ä/😀\\n\"}}\n---\n"+second),
	Entry("JSON with a comma too many", `{"kind": "Secret", "stringData": {"key": "ä/😀\n"},}`+"\n---\n"+second),
	Entry("a List", yamlList),
	Entry("a List with CRLF", crlf(yamlList)),
	Entry("a List that yq indented", strings.NewReplacer("\n-", "\n  -", "\n  ", "\n    ").Replace(yamlItems)+"kind: List\n"),
	Entry("a typed list", "kind: SecretList\nitems:\n- stringData: {key: \"ä/😀\\n\"}\n- stringData: {key: b}"),
	Entry("a typed list in JSON", `{"kind": "SecretList", "items": [{"stringData": {"key": "ä\/😀\n"}}, {"stringData": {"key": "b"}}]}`),
	Entry("anchors and merges", "kind: List\nitems:\n- &a {kind: Secret, stringData: {key: \"ä/😀\\n\"}}\n- <<: *a\n  stringData: {key: b}"),
	Entry("a merge after the key, which wins as in kubectl", first+"---\nstringData: {key: a}\n<<: "+secondJSON),
)

var _ = Describe("Read", func() {
	DescribeTable("takes what kubectl takes", func(text string) {
		documents, err := read(text)
		expectBoth(documents, err)
		Expect(documents).To(HaveExactElements(HaveField("Position()", "in.yaml, object 1"), HaveField("Position()", "in.yaml, object 2")))
	},
		Entry("one JSON object after another", firstJSON+secondJSON+"\n\t"),
		Entry("those in UTF-16", utf16(firstJSON+"\r\n"+secondJSON, unicode.LittleEndian, unicode.UseBOM)),
		Entry("JSON, and then YAML", firstJSON+"\n"+second),
		Entry("JSON, --- and JSON", firstJSON+"\n---\n"+secondJSON),
		Entry("a List in JSON", jsonList),
		Entry("a List in YAML", yamlList),
		Entry("a repeated key, of which the last wins", first+"---\nstringData: {key: a}\n"+second),
	)

	It("leaves alone a List within a value", func() {
		var secret corev1.Secret
		text := "apiVersion: v1\nitems:\n- apiVersion: v1\n  kind: Secret\n  stringData:\n    key: |\n      " + strings.ReplaceAll(yamlList, "\n", "\n      ") + "\nkind: List\n"
		Expect(readOne(text).Decode(&secret)).To(Succeed())
		Expect(secret.StringData).To(HaveKeyWithValue("key", yamlList))
	})

	DescribeTable("passes on an item before it has read the List", func(start, item string) {
		visited := errors.New("visited")
		text := io.MultiReader(strings.NewReader(start+strings.Repeat(item, 5000)), iotest.ErrReader(errors.New("read to the end")))
		Expect(yamlfile.Read("in.yaml", text, func(yamlfile.Document) error { return visited })).To(MatchError(visited))
	},
		Entry("YAML", yamlItems, "- apiVersion: v1\n  kind: Secret\n"),
		Entry("YAML with CRLF", crlf(yamlItems), "- apiVersion: v1\r\n  kind: Secret\r\n"),
		Entry("YAML from yq", "apiVersion: v1\nitems:\n", "  - apiVersion: v1\n    kind: Secret\n"),
		Entry("JSON", jsonItems, ","+secondJSON),
	)

	DescribeTable("refuses what kubectl would read only in part", func(text string) {
		_, err := read(text)
		Expect(err).To(MatchError(ContainSubstring("put a line with only --- between them")))
	},
		Entry("two objects", first+second),
		Entry("two objects in a later document", both+second),
		Entry("two objects with only an end marker between", first+"...\n"+second),
		Entry("two Lists", yamlList+yamlList),
		Entry("a List that was cut off, and another", yamlItems+yamlList),
		Entry("an object after a List", yamlList+second),
		Entry("an object before a List", first+yamlList),
		Entry("JSON objects after a comment", "# one\n"+secondJSON+"\n"+secondJSON),
		Entry("JSON objects after ---", "---\n"+secondJSON+"\n"+secondJSON),
		Entry("JSON objects with a BOM each", strings.Repeat("\uFEFF"+secondJSON+"\n", 3)),
		Entry("JSON, and then YAML twice", secondJSON+"\n"+first+second),
		Entry("two files with a BOM", "\uFEFF"+first+"\uFEFF"+second),
		Entry("two documents with CR alone", strings.ReplaceAll(both, "\n", "\r")),
	)

	It("notices JSON wherever it is cut off", func() {
		for end := 1; end < len(jsonList)-1; end++ {
			_, err := read(jsonList[:end])
			Expect(err).To(MatchError(ContainSubstring("Check that the file is whole")), jsonList[:end])
		}
	})

	DescribeTable("refuses with the object, and without the value", func(text, want string) {
		_, err := read(first + "---\n" + text)
		Expect(err).To(MatchError(HavePrefix("in.yaml, object 2: " + want)))
		Expect(fmt.Sprint(err)).NotTo(ContainSubstring("hunter2"))
	},
		Entry("a tab", "a:\n\tb: hunter2", "kubectl cannot read it: found character that cannot start any token, near its line 2. Check"),
		Entry("an unquoted range", "a: 1\nb: >= hunter2", "kubectl cannot read it: did not find expected comment"),
		Entry("a value like an alias", "a: 1\nb: *hunter2", "kubectl cannot read it. Check"),
		Entry("a template", "a: {{ hunter2 }}", "kubectl cannot read it. Check"),
		Entry("a wrong tag", "b: !!int hunter2", "kubectl cannot read it. Check"),
		Entry("a value without a key", "~: hunter2", "kubectl cannot read it. Check"),
		Entry("plain text", "hunter2", "expected keys with values"),
	)

	It("reports a failed read", func() {
		Expect(yamlfile.ReadFile(GinkgoT().TempDir(), nil)).To(MatchError(ContainSubstring("is a directory")))
	})
})
