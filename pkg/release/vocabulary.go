package release

import (
	"slices"
	"strings"
)

// Term is a kind of name that a release's programs read.
type Term int

const (
	// ControllerManagerFlag is a flag of the cloud-controller-manager, without its dashes.
	ControllerManagerFlag Term = iota
	// NodeManagerFlag is a flag of the cloud-node-manager on every operating system.
	NodeManagerFlag
	// WindowsFlag is a flag that the cloud-node-manager has on Windows alone.
	WindowsFlag
	// Controller is a name in the flag --controllers.
	Controller
	// ConfigKey is a top-level key of the cloud config.
	ConfigKey
	// Cloud is a value of the cloud config's key "cloud", in upper case.
	Cloud
	// FeatureGate is a name in the cloud-controller-manager's flag --feature-gates.
	FeatureGate
)

// Knows reports whether the release understands a name. A release after Newest counts as Newest.
func (r Release) Knows(term Term, name string) bool {
	if feature, ok := backportedKeys[name]; ok && term == ConfigKey {
		return r.Has(feature)
	}
	return slices.ContainsFunc(vocabulary[term], func(w words) bool { return w.in(r) && slices.Contains(w.names, name) })
}

// Vocabulary lists, sorted, every name of one kind that the release understands.
func (r Release) Vocabulary(term Term) []string {
	var names []string
	for _, w := range vocabulary[term] {
		names = append(names, w.names...)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !r.Knows(term, name) })
}

// words are names that came and went with the same release lines.
type words struct {
	first, last Minor
	names       []string
}

func (w words) in(r Release) bool {
	return w.first <= r.Minor && min(r.Minor, Newest) <= w.last
}

func between(first, last Minor, names string) words {
	return words{first: first, last: last, names: strings.Fields(names)}
}

func since(first Minor, names string) words {
	return between(first, Newest, names)
}
