package diff

import (
	"cmp"
	"slices"
	"strings"
)

// Summary is what the next reconciles would do to a whole seed.
type Summary struct {
	// These count shoots.
	Shoots    int `json:"shoots"`
	Refused   int `json:"refused"`
	Takeovers int `json:"takeovers"`
	Changed   int `json:"changed"`
	Restarted int `json:"restarted"`

	Findings []Finding `json:"findings"`
}

// Finding is something that happens to one shoot or more.
type Finding struct {
	// Kind is one of findingKinds.
	Kind string `json:"kind"`
	// Text has NAMESPACE in place of each shoot's own.
	Text       string   `json:"text"`
	Namespaces []string `json:"namespaces"`
}

// findingKinds is in the order of urgency.
var findingKinds = []string{"refused", "warning", "pending", "held", "canary", "routes", "downgraded", "image"}

// Summarize groups the shoots by what happens to them.
func Summarize(shoots []Shoot) Summary {
	summary := Summary{Shoots: len(shoots), Findings: []Finding{}}
	namespaces := map[[2]string][]string{}
	for _, shoot := range shoots {
		count := func(counter *int, applies bool) {
			if applies {
				*counter++
			}
		}
		count(&summary.Refused, len(shoot.Refusals) > 0)
		count(&summary.Takeovers, shoot.Takeover)
		count(&summary.Changed, len(shoot.Changes) > 0)
		count(&summary.Restarted, slices.ContainsFunc(shoot.Changes, func(change Change) bool { return change.Restarted }))

		for kind, texts := range shoot.findings() {
			for _, text := range slices.Compact(slices.Sorted(slices.Values(texts))) {
				key := [2]string{kind, strings.ReplaceAll(text, shoot.Namespace, "NAMESPACE")}
				namespaces[key] = append(namespaces[key], shoot.Namespace)
			}
		}
	}

	for key, affected := range namespaces {
		summary.Findings = append(summary.Findings, Finding{Kind: key[0], Text: key[1], Namespaces: affected})
	}
	slices.SortFunc(summary.Findings, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(slices.Index(findingKinds, a.Kind), slices.Index(findingKinds, b.Kind)),
			cmp.Compare(len(b.Namespaces), len(a.Namespaces)),
			cmp.Compare(a.Text, b.Text),
		)
	})
	return summary
}

func (s Shoot) findings() map[string][]string {
	found := map[string][]string{"refused": s.Refusals, "warning": s.Warnings, "pending": s.Pending, "held": s.Held, "canary": s.Tries}
	for _, change := range s.Changes {
		if change.Routes != "" {
			found["routes"] = append(found["routes"], "turned "+change.Routes)
		}
		for _, move := range change.Images {
			kind := change.KindOf(move)
			found[kind] = append(found[kind], move.String())
		}
	}
	return found
}
