package qualify

import (
	"slices"
)

// Report is the outcome of Run.
type Report struct {
	Versions []*Version `json:"versions"`
	// Exceptions lists where the objects depart from Gardener's component checklist on purpose.
	Exceptions []Exception `json:"exceptions"`
	// Warnings say what could not be judged exactly, and what an overwrite takes away.
	Warnings []string `json:"warnings"`
}

// Version holds the results for one Kubernetes version.
type Version struct {
	Kubernetes string `json:"kubernetes"`
	Cases      int    `json:"cases"`
	// Refused counts those of the cases that were refused, rightly or not.
	Refused int `json:"refused"`
	// Images lists the images that the rendered cases use. Only their references were checked, and not their content.
	Images []Image `json:"images"`
	// Checks leaves out the checks that had no case to run on.
	Checks []*Check `json:"checks"`
}

// Image is a reference, with its name in the vector.
type Image struct {
	Name  string `json:"name"`
	Image string `json:"image"`
}

// Check is the result of one check on one Kubernetes version. It has passed if there are no findings.
type Check struct {
	Name     string     `json:"name"`
	Cases    int        `json:"cases"`
	Findings []*Finding `json:"findings"`
}

// Finding is one fault, however many cases show it.
type Finding struct {
	Message string `json:"message"`
	Cases   int    `json:"cases"`
	// Example describes the first of the cases.
	Example string `json:"example"`
}

// Exception is a rule of Gardener's component checklist that some workloads break, and why.
type Exception struct {
	Rule string `json:"rule"`
	// Applies is a pattern of a workload's name or, after a slash, of its containers' names.
	Applies string `json:"applies"`
	Reason  string `json:"reason"`
}

func (r *Report) version(kubernetes string) *Version {
	return findOrAdd(&r.Versions, func(v *Version) bool { return v.Kubernetes == kubernetes }, Version{Kubernetes: kubernetes, Images: []Image{}})
}

func (v *Version) check(name string) *Check {
	return findOrAdd(&v.Checks, func(c *Check) bool { return c.Name == name }, Check{Name: name, Findings: []*Finding{}})
}

func (c *Check) record(example Case, problems []string) {
	c.Cases++
	for _, message := range problems {
		findOrAdd(&c.Findings, func(f *Finding) bool { return f.Message == message }, Finding{Message: message, Example: example.String()}).Cases++
	}
}

func findOrAdd[T any](list *[]*T, matches func(*T) bool, fresh T) *T {
	if i := slices.IndexFunc(*list, matches); i >= 0 {
		return (*list)[i]
	}
	*list = append(*list, &fresh)
	return &fresh
}
