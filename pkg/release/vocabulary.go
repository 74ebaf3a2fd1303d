package release

import (
	"embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Term is a kind of name that a release's programs read.
type Term string

const (
	// ControllerManagerFlag is a flag of the cloud-controller-manager, without its dashes.
	ControllerManagerFlag Term = "controllerManagerFlag"
	// NodeManagerFlag is a flag of the cloud-node-manager on every operating system.
	NodeManagerFlag Term = "nodeManagerFlag"
	// WindowsFlag is a flag that the cloud-node-manager has on Windows alone.
	WindowsFlag Term = "windowsFlag"
	// Controller is a name in the flag --controllers.
	Controller Term = "controller"
	// ConfigKey is a top-level key of the cloud config.
	ConfigKey Term = "configKey"
	// Cloud is a value of the cloud config's key "cloud", in upper case.
	Cloud Term = "cloud"
	// FeatureGate is a name in the cloud-controller-manager's flag --feature-gates.
	FeatureGate Term = "featureGate"
)

// Knows reports whether the release understands a name. A release that is newer than all recorded lines is treated like the last
// recorded one.
func (r Release) Knows(term Term, name string) bool {
	if feature, ok := backportedKeys[name]; ok && term == ConfigKey && r.Minor <= lastLineByHand {
		return r.Has(feature)
	}
	all := vocabulary()
	line := min(r.Minor, all.last)
	return slices.ContainsFunc(all.words[term], func(w words) bool { return w.first <= line && line <= w.last && slices.Contains(w.names, name) })
}

// Vocabulary lists, sorted, every name of one kind that the release understands.
func (r Release) Vocabulary(term Term) []string {
	var names []string
	for _, w := range vocabulary().words[term] {
		names = append(names, w.names...)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !r.Knows(term, name) })
}

// words is a group of names that the lines from first to last understand.
type words struct {
	first, last Minor
	names       []string
}

func between(first, last Minor, names string) words {
	return words{first: first, last: last, names: strings.Fields(names)}
}

// lastLineByHand is the last line in earlierLines. The names of later lines are generated.
const lastLineByHand Minor = 36

// LineFile returns the path, below this package, of the generated file that maps each Term to the names of a line.
func LineFile(line Minor) string {
	return fmt.Sprintf("lines/v%s.json", line)
}

//go:embed lines/*.json
var lineFiles embed.FS

// recorded holds the names of all lines up to the last one.
type recorded struct {
	words map[Term][]words
	last  Minor
}

var vocabulary = sync.OnceValue(func() recorded {
	all := recorded{words: maps.Clone(earlierLines), last: lastLineByHand}
	for {
		line := all.last + 1
		text, err := lineFiles.ReadFile(LineFile(line))
		if err != nil {
			return all
		}
		var names map[Term][]string
		if err := json.Unmarshal(text, &names); err != nil {
			panic(err) // The file is compiled in, and no test passes while it is broken.
		}
		for term := range names {
			all.words[term] = append(slices.Clip(all.words[term]), words{first: line, last: line, names: names[term]})
		}
		all.last = line
	}
})
