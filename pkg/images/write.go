package images

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// Entry is an entry of an overwrite, as it is written to a file.
type Entry struct {
	Name             string `json:"name"`
	SourceRepository string `json:"sourceRepository,omitempty"`
	Repository       string `json:"repository,omitempty"`
	Tag              string `json:"tag,omitempty"`
	Version          string `json:"version,omitempty"`
	TargetVersion    string `json:"targetVersion,omitempty"`
}

// Step is a run of Kubernetes versions that all get the same images. It ends before Until.
type Step struct {
	From, Until release.Kubernetes
}

// Steps returns the Step that begins at each of Versions.
func (v *Vector) Steps() []Step {
	versions := v.Versions()
	versions = append(versions, release.Kubernetes{Minor: v.lastMinor() + 1})
	steps := make([]Step, len(versions)-1)
	for i := range steps {
		steps[i] = Step{From: versions[i], Until: versions[i+1]}
	}
	return steps
}

// Contains reports whether a version lies in the step.
func (s Step) Contains(kubernetes release.Kubernetes) bool {
	return pointOf(s.From) <= pointOf(kubernetes) && pointOf(kubernetes) < pointOf(s.Until)
}

func (s Step) String() string {
	switch {
	case s.From.Patch != 0 || s.Until.Patch != 0:
		return fmt.Sprintf(">= %s, < %s", s.From, s.Until)
	case s.Until.Minor == s.From.Minor+1:
		return s.From.Minor.String() + ".x"
	default:
		return fmt.Sprintf(">= %s, < %s", s.From.Minor, s.Until.Minor)
	}
}

// EntryList collects entries step by step, and gives equal ones a single targetVersion.
type EntryList struct {
	entries []Entry
	steps   map[Entry][]Step
}

// Add makes an entry hold for a step, which must lie after those that it has.
func (l *EntryList) Add(entry Entry, step Step) {
	if l.steps == nil {
		l.steps = map[Entry][]Step{}
	}
	steps := l.steps[entry]
	if len(steps) == 0 {
		l.entries = append(l.entries, entry)
	}
	if last := len(steps) - 1; last >= 0 && steps[last].Until == step.From {
		steps[last].Until = step.Until
	} else {
		l.steps[entry] = append(steps, step)
	}
}

// Entries returns the entries with their ranges.
func (l *EntryList) Entries() []Entry {
	entries := slices.Clone(l.entries)
	for i, entry := range entries {
		var ranges []string
		for _, step := range l.steps[entry] {
			ranges = append(ranges, step.String())
		}
		entries[i].TargetVersion = strings.Join(ranges, " || ")
	}
	return entries
}

// WithTags returns the overwrite's entries, changed so that images get new tags and keep their repositories.
// newTag returns "" for an image that stays as it is.
func (v *Vector) WithTags(newTag func(name string, step Step) string) []Entry {
	// An entry that would be left with nothing to decide takes the new tag itself.
	tagsOf := map[*entry][]string{}
	v.eachContent(func(e *entry, step Step) {
		tagsOf[e] = slices.Compact(append(tagsOf[e], newTag(e.name, step)))
	})
	entries, changed := []Entry{}, map[*entry]bool{}
	for _, e := range inFileOrder(v.overwrite) {
		written := e.written()
		if tags := tagsOf[e]; len(tags) == 1 && tags[0] != "" {
			written.Tag, written.Version, changed[e] = tags[0], "", true
		}
		entries = append(entries, written)
	}

	// Any other is overruled by a narrower entry.
	var added EntryList
	v.eachContent(func(e *entry, step Step) {
		if tag := newTag(e.name, step); tag != "" && !changed[e] {
			added.Add(Entry{Name: e.name, Tag: tag}, step)
		}
	})
	return append(entries, added.Entries()...)
}

// eachContent visits, for each image and step, the entry that gives the tag or digest.
func (v *Vector) eachContent(visit func(*entry, Step)) {
	steps := v.Steps()
	for _, name := range Names() {
		for _, step := range steps {
			if d, ok := v.decide(name, step.From); ok {
				visit(d.content, step)
			}
		}
	}
}

func (e *entry) written() Entry {
	return Entry{
		Name: e.name, SourceRepository: e.sourceRepository, Repository: e.repository,
		Tag: strings.Trim(e.tag+"@"+e.digest, "@"), Version: e.version, TargetVersion: e.span.text,
	}
}
