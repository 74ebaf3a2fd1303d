// Package images says which image a Kubernetes version gets: that of the built-in vector, as changed by the
// operator's overwrite and within the skew policy.
package images

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/imagevector"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
)

// OverwriteEnv is the environment variable that names the overwrite file.
const OverwriteEnv = "IMAGEVECTOR_OVERWRITE"

// MaxEntries is how many entries for this extension's images an overwrite may have. Checking them takes a time that
// grows with the square of their number.
const MaxEntries = 1000

// Vector is the built-in image vector with an overwrite on top. It never changes, so goroutines may share it.
type Vector struct {
	// builtIn holds the entries of images.yaml by name, in the order of the file.
	builtIn map[string][]*entry
	// overwrite holds the operator's entries by name, in the order of precedence.
	overwrite map[string][]*entry
	// warnings are the findings from reading the files.
	warnings []Finding
	// usage and versions examine every range, so each is worked out once, when it is first needed.
	usage    func() usage
	versions func() []release.Kubernetes
}

func newVector(builtIn, overwrite map[string][]*entry, warnings []Finding) *Vector {
	v := &Vector{builtIn: builtIn, overwrite: overwrite, warnings: warnings}
	v.usage, v.versions = sync.OnceValue(v.findUsage), sync.OnceValue(v.findVersions)
	return v
}

// entry is an item of an images list.
type entry struct {
	name string
	location
	// version and sourceRepository are the keys of those names, as written.
	version, sourceRepository string
	// release is nil if the entry does not tell it, or if the skew policy does not bind the image.
	release *release.Release
	span    span
	// minors are those of the span that remain after clipping.
	minors []release.Minor

	// number counts the entries of the file from 1. Unlike a line, it stays when the file is reformatted.
	number int
	source yamlfile.Document
}

func (e *entry) matches(kubernetes release.Kubernetes) bool {
	return e.span.allows(kubernetes) && slices.Contains(e.minors, kubernetes.Minor)
}

// byPrecedence puts the narrower range first, then the newer minor of a release, then the later entry.
func byPrecedence(a, b *entry) int {
	return cmp.Or(cmp.Compare(a.span.size, b.span.size), cmp.Compare(b.line(), a.line()), cmp.Compare(b.number, a.number))
}

// line is the minor that the entry's release was built for. Without a release an entry fits any, so it ranks first.
func (e *entry) line() release.Minor {
	if e.release == nil {
		return horizon
	}
	return e.release.Minor
}

var builtIn = sync.OnceValue(func() *Vector {
	vector, err := parseBuiltIn(imagevector.YAML())
	if err != nil {
		panic(err) // The file is compiled in, and no test passes while it is broken.
	}
	return vector
})

func parseBuiltIn(text string) (*Vector, error) {
	documents, err := yamlfile.ParseSettings("imagevector/images.yaml", []byte(text))
	if err != nil {
		return nil, err
	}
	var r reader
	if err := r.read(documents); err != nil {
		return nil, err
	}
	return newVector(r.entries, nil, r.warnings), nil
}

// BuiltIn returns the vector without an overwrite.
func BuiltIn() *Vector {
	return builtIn()
}

// Load returns the vector with the overwrite in a file, or the built-in one for "".
// Its error lists every wrong entry, each with file, line and remedy.
func Load(overwritePath string) (*Vector, error) {
	if overwritePath == "" {
		return BuiltIn(), nil
	}
	documents, err := yamlfile.ReadSettings(overwritePath)
	if err != nil {
		return nil, err
	}
	return Read(overwritePath, documents)
}

// Read is Load for the documents of an overwrite, which a warning calls by the name.
func Read(name string, documents []yamlfile.Document) (*Vector, error) {
	r := reader{builtIn: BuiltIn().builtIn}
	if err := r.read(documents); err != nil {
		return nil, err
	}
	if entries := inFileOrder(r.entries); len(entries) > MaxEntries {
		return nil, entries[MaxEntries].source.Errorf("", "an overwrite may have %d entries for this extension's images, and this one has %d. Join ranges, or remove entries",
			MaxEntries, len(entries))
	}
	if r.count == 0 {
		r.warnings = append(r.warnings, Finding{Check: checkEmpty, Message: name + ": lists no images, so the built-in ones are used"})
	}
	for _, entries := range r.entries {
		slices.SortFunc(entries, byPrecedence)
	}
	return newVector(r.builtIn, r.entries, r.warnings), nil
}

// Applied describes each entry of the overwrite that decides something, in the order of the file.
func (v *Vector) Applied() []string {
	decided := v.usage().decided
	var lines []string
	for _, e := range inFileOrder(v.overwrite) {
		if len(decided[e]) == 0 {
			continue
		}
		var parts []string
		for _, part := range [][2]string{{"repository", e.repository}, {"tag", e.tag}, {"digest", e.digest}} {
			if part[1] != "" {
				parts = append(parts, part[0]+" "+part[1])
			}
		}
		lines = append(lines, fmt.Sprintf("%s: entry %d gives %s the %s on Kubernetes %s",
			e.source.Position(), e.number, e.name, strings.Join(parts, " and the "), describeMinors(decided[e])))
	}
	return lines
}

// Warnings lists what the overwrite may not do as its author meant, each with file and line.
func (v *Vector) Warnings() []string {
	var lines []string
	for _, finding := range slices.Concat(v.warnings, v.neverWinning(), v.unfitSidecars()) {
		lines = append(lines, finding.Message)
	}
	return lines
}

// allEntries lists the built-in entries and then those of the overwrite.
func (v *Vector) allEntries() []*entry {
	return slices.Concat(inFileOrder(v.builtIn), inFileOrder(v.overwrite))
}

func inFileOrder(byName map[string][]*entry) []*entry {
	var all []*entry
	for _, entries := range byName {
		all = append(all, entries...)
	}
	slices.SortFunc(all, func(a, b *entry) int { return cmp.Compare(a.number, b.number) })
	return all
}
