// Package check validates an operator's values before they are applied. It works offline, and covers every seed group.
package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/values"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// These are the values of Finding.Check, in addition to those of images.Finding.
const (
	checkChart          = "chart"
	checkInvalid        = "invalid"
	checkNoImage        = "no-image"
	checkDenied         = "denied"
	checkNoWindowsImage = "no-windows-image"
	checkUnusedApproval = "unused-approval"
	checkBehind         = "behind"
	checkWebhook        = "webhook"
)

// Report is the whole answer.
type Report struct {
	// Groups names all that was checked: the top level, each group, and the webhook.
	Groups []string `json:"groups"`
	// Errors must be corrected before the values are applied.
	Errors   []Finding `json:"errors"`
	Warnings []Finding `json:"warnings"`
}

// Finding is one thing that is wrong.
type Finding struct {
	Check   string `json:"check"`
	Message string `json:"message"`
	// Groups names the entries of Report.Groups that the finding concerns. It is empty if it concerns the whole file.
	Groups []string `json:"groups"`
}

// problem is a finding about one set of settings.
type problem struct {
	fatal          bool
	check, message string
}

func warning(check, format string, args ...any) problem {
	return problem{check: check, message: fmt.Sprintf(format, args...)}
}

// refusals returns one fatal problem for each line of an error.
func refusals(check string, err error) (problems []problem) {
	if err == nil {
		return nil
	}
	for message := range strings.SplitSeq(err.Error(), "\n") {
		problems = append(problems, problem{fatal: true, check: check, message: message})
	}
	return problems
}

// Run checks a file of values. It also checks that each of the given Kubernetes versions has its images.
func Run(path string, versions []release.Kubernetes) Report {
	c := collector{concerned: map[problem][]string{}}
	file, err := values.Read(path)
	if err != nil {
		c.add(refusals(checkInvalid, err))
		return c.report()
	}

	c.add(refusals(checkChart, file.RenderChart()))
	for _, settings := range slices.Concat([]values.Settings{file.Top}, file.Groups) {
		c.add(ofSeeds(settings, versions), settings.Name)
	}
	if file.Webhook != nil {
		c.add(ofWebhook(file), file.Webhook.Name)
	}
	return c.report()
}

// collector lists each problem once, with all the groups that have it. Every group that inherits a wrong value reports it again.
type collector struct {
	groups    []string
	problems  []problem
	concerned map[problem][]string
}

func (c *collector) add(problems []problem, groups ...string) {
	c.groups = append(c.groups, groups...)
	for _, p := range problems {
		if _, known := c.concerned[p]; !known {
			c.problems = append(c.problems, p)
		}
		c.concerned[p] = append(c.concerned[p], groups...)
	}
}

func (c *collector) report() Report {
	report := Report{Groups: append([]string{}, c.groups...), Errors: []Finding{}, Warnings: []Finding{}}
	for _, p := range c.problems {
		finding := Finding{Check: p.check, Message: p.message, Groups: append([]string{}, slices.Compact(c.concerned[p])...)}
		if p.fatal {
			report.Errors = append(report.Errors, finding)
		} else {
			report.Warnings = append(report.Warnings, finding)
		}
	}
	return report
}
