// Package qualify renders made-up shoots of every kind and checks the result, without any server. The checks read
// the objects, never the plan that they came from, so that a mistake in the plan cannot hide itself.
package qualify

import (
	"fmt"
	"slices"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// Output is what the extension writes for one shoot.
type Output struct {
	Resources []render.ManagedResource
	// Accounts names the shoot's ServiceAccounts for which Gardener keeps a token in the seed.
	Accounts []string
}

// Render plans and renders one shoot. Unlike in the controller, wrong Windows settings refuse the whole shoot.
func Render(operator plan.Operator, input plan.Input) (*Output, error) {
	outcome, err := desired.FromScratch(desired.State{Operator: operator, Input: input}, desired.ControlPlane)
	if err != nil {
		return nil, err
	}
	output := &Output{Resources: outcome.Resources()}
	for _, access := range outcome.Grant {
		if access.TargetSecret == "" {
			output.Accounts = append(output.Accounts, access.Account)
		}
	}
	return output, nil
}

const (
	checkRefusals    = "refusals"
	checkDeterminism = "determinism"
)

// outputChecks look at each case that was rendered.
var outputChecks = []struct {
	name string
	run  func(*subject)
}{
	{"images", checkImages},
	{"flags", checkFlags},
	{"config", checkCloudConfigs},
	{"references", checkReferences},
	{"completeness", checkCompleteness},
	{"checklist", checkChecklist},
	{"credentials", checkCredentials},
}

// Run checks every case with the operator's images and configuration.
func Run(operator plan.Operator) *Report {
	return run(operator, Cases(operator), func(c Case) (*Output, error) { return Render(operator, c.Input()) })
}

func run(operator plan.Operator, cases []Case, renderCase func(Case) (*Output, error)) *Report {
	report := &Report{Exceptions: []Exception{}, Warnings: []string{}}
	for _, c := range cases {
		version := report.version(c.Kubernetes.String())
		version.Cases++
		s := &subject{Case: c, operator: operator, report: report}
		check := func(name string, run func(*subject)) {
			s.problems = nil
			run(s)
			version.check(name).record(c, s.problems)
		}

		output, err := renderCase(c)
		check(checkRefusals, func(s *subject) { judgeRefusal(s, err) })
		if err != nil {
			version.Refused++
			continue
		}
		s.read(output)
		s.recordImages(version)
		for _, outputCheck := range outputChecks {
			check(outputCheck.name, outputCheck.run)
		}
		again, err := renderCase(c)
		check(checkDeterminism, func(s *subject) { compareRuns(s, again, err) })
	}
	return report
}

// subject is one case under examination.
type subject struct {
	Case
	rendered
	operator plan.Operator
	report   *Report
	// problems are those of the running check.
	problems []string
}

func (s *subject) failf(format string, args ...any) {
	s.problems = appendNew(s.problems, fmt.Sprintf(format, args...))
}

func (s *subject) warnf(format string, args ...any) {
	s.report.Warnings = appendNew(s.report.Warnings, fmt.Sprintf(format, args...))
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
