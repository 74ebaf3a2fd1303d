package yamlfile_test

import (
	"fmt"
	"math/rand/v2"
	"strings"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// writer spells Shoots in the many ways that YAML allows.
type writer struct{ *rand.Rand }

func (w writer) pick(options ...string) string { return options[w.IntN(len(options))] }

// block writes keys with values in any order, in flow style or in block style at an indentation.
func (w writer) block(indentation int, pairs ...string) string {
	w.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	if w.IntN(2) == 0 && !strings.Contains(strings.Join(pairs, ""), "\n") {
		return "{" + strings.Join(pairs, ", ") + "}"
	}
	margin := w.pick("\n", " # note\n", "\n\n") + strings.Repeat(" ", indentation)
	return margin + strings.Join(pairs, margin)
}

// shoot marks with « and » the text that kubectl needs in quotes.
func (w writer) shoot() string {
	boolean := func() string { return w.pick("true", "False", "y", "N", "yes", "NO", "on", "Off") }
	number := func() string { return w.pick("3", "010", "0x1F", "1_000", "+2", "1e2", "4.0", "0o17") }
	text := func() string {
		return w.pick("plain", "'it''s'", `"\u00e4\t"`, "2024-01-01", "12:30", "'null'", "!!str 1", "«1.30»", "«007»", "«no»", "«1e3»")
	}
	pool := "&pool " + w.block(6, "name: "+text(), "minimum: "+number(), "maxSurge: "+w.pick("1", "25%"), "labels: {a: "+text()+", on: b}")
	windows := w.block(10, "mode: Service", w.pick("<<: {mode: HostProcess}", "<<: [{mode: A}, {mode: B}]", "nodes: [a, b]", "nodes: ~"))
	manager := w.block(8, "betaTopologyLabels: "+boolean(), "verbosity: "+number(), "windows: "+windows)
	return "apiVersion: core.gardener.cloud/v1beta1\nkind: Shoot\n" +
		"metadata: " + w.block(2, "name: "+text(), "annotations: "+w.block(4, "a: "+w.pick(text(), "|\n      x\n      --- y", ">-\n      x\n      y"))) +
		"\nspec:\n  kubernetes: " + w.block(4, "version: "+w.pick("1.34.3", "«1.30»"), w.pick("<<: {version: «1.40»}", "Version: other")) +
		"\n  hibernation: " + w.block(4, "enabled: "+boolean()) +
		"\n  provider:\n    workers:\n    - " + pool + "\n    - " + w.block(6, "<<: *pool", "name: "+text(), "minimum: "+number()) +
		"\n  extensions:\n  - type: azure-cloud-provider\n    providerConfig:\n      cloudNodeManager: " + manager + "\n"
}

func (w writer) save(text string) string {
	text = w.pick("", "---\n", "# title\n---\n---\n") + text + w.pick("", "---\n", "# end\n")
	text = strings.ReplaceAll(text, "\n", w.pick("\n", "\r\n"))
	return w.pick(text, "\uFEFF"+text, utf16(text, unicode.LittleEndian, unicode.UseBOM))
}

// The seed is Ginkgo's, so a failure repeats with -ginkgo.seed.
var _ = It("reads generated Shoots as kubectl's library and the API server's do", func() {
	w := writer{rand.New(rand.NewPCG(uint64(GinkgoRandomSeed()), 0))} // #nosec G115 G404 -- only a seed for tests.
	for range 300 {
		marked := w.shoot()
		quoted, bare := strings.NewReplacer("«", "'", "»", "'").Replace(marked), strings.NewReplacer("«", "", "»", "").Replace(marked)

		var sent runtime.RawExtension
		var theirs gardencorev1beta1.Shoot
		Expect(yaml.NewYAMLOrJSONDecoder(strings.NewReader(quoted), 4096).Decode(&sent)).To(Succeed(), quoted)
		Expect(json.Unmarshal(sent.Raw, &theirs)).To(Succeed(), quoted)

		inList := "kind: List\nitems:\n- " + strings.ReplaceAll(bare, "\n", "\n  ") + "\n"
		for _, text := range []string{quoted, bare, inList, fmt.Sprintf("%s\n", sent.Raw)} {
			var ours gardencorev1beta1.Shoot
			Expect(readOne(w.save(text)).Decode(&ours)).To(Succeed(), text)
			Expect(ours).To(Equal(theirs), text)
		}
	}
})
