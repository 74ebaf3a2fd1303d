package upgrade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/junit"
)

// Result is what a run has found.
type Result struct {
	From, To Candidate
	Outcomes []Outcome
	// Aborted says why the run has not come to its end, if so.
	Aborted string
}

// Outcome is what the second program has done to one shoot.
type Outcome struct {
	Shoot string
	// Resources, Services and Writes count what the first program has left, and the second one's writes to Azure.
	Resources, Services, Writes int
	Changes                     []ResourceChange
	// Losses are the addresses, rules, routes and members of pools that were deleted or changed.
	Losses []string
	// Failing are the Services that begin to fail, with their messages. Security fixes do that on purpose, so they
	// fail no run. FailedBefore are those that the first program could not serve either.
	Failing, FailedBefore []string
	// Faults say that a program does not work here, so that an empty list of changes would prove nothing.
	Faults []string
}

// Passed is false after a loss or a fault.
func (o Outcome) Passed() bool { return len(o.Losses) == 0 && len(o.Faults) == 0 }

// Passed is true if the run has come to its end, and every shoot has passed.
func (r Result) Passed() bool {
	return r.Aborted == "" && len(r.Outcomes) > 0 && !slices.ContainsFunc(r.Outcomes, func(o Outcome) bool { return !o.Passed() })
}

func (c Candidate) String() string {
	return fmt.Sprintf("%s (%s), rendered for Kubernetes %s", c.Reference, c.Digest, c.Release.Minor)
}

func (c ResourceChange) lines() []string {
	var lines []string
	for _, field := range c.Fields {
		lines = append(lines, fmt.Sprintf("%s: %s -> %s", field.Field, cmp.Or(field.Before, "(none)"), cmp.Or(field.After, "(none)")))
	}
	return lines
}

func (r Result) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "From %s\nTo   %s\n", r.From, r.To)
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(&text, "  %s:\n    %s\n", title, strings.Join(lines, "\n    "))
		}
	}
	for _, o := range r.Outcomes {
		fmt.Fprintf(&text, "\nShoot %s (%d Services, %d resources). Writes: %d. Resources that differ: %d.\n", o.Shoot, o.Services, o.Resources, o.Writes, len(o.Changes))
		for _, change := range o.Changes {
			section(change.Kind+" "+change.Resource, change.lines())
		}
		section("Services that begin to fail", o.Failing)
		section("Services that failed before", o.FailedBefore)
		section("FAIL: deleted or changed", o.Losses)
		section("FAIL: the run proves nothing", o.Faults)
	}

	switch {
	case r.Aborted != "":
		fmt.Fprintf(&text, "\nFailed: the run did not come to its end. %s\n", r.Aborted)
	case r.Passed():
		text.WriteString("\nPassed: no address, rule or route was deleted, and no address has changed.\n")
	default:
		text.WriteString("\nFailed.\n")
	}
	return text.String()
}

// WriteJUnit writes a suite for each shoot. Each changed resource and each failing Service is a test that passes, so
// that it is listed, with the details as its output.
func (r Result) WriteJUnit(path string) error {
	properties := []junit.Property{{Name: "from", Value: r.From.String()}, {Name: "to", Value: r.To.String()}}
	check := func(name string, problems ...string) junit.Test {
		if len(problems) == 0 {
			return junit.Test{Name: name}
		}
		return junit.Test{Name: name, Failure: &junit.Failure{Message: problems[0], Details: strings.Join(problems, "\n")}}
	}

	var suites []junit.Suite
	if r.Aborted != "" {
		suites = append(suites, junit.Suite{Name: "The run", Properties: properties, Tests: []junit.Test{check("comes to its end", r.Aborted)}})
	}
	for _, o := range r.Outcomes {
		tests := []junit.Test{check("both programs work", o.Faults...), check("keeps addresses, rules and routes", o.Losses...)}
		for _, change := range o.Changes {
			tests = append(tests, junit.Test{Name: change.Kind + " " + change.Resource, Output: strings.Join(change.lines(), "\n")})
		}
		for _, failing := range o.Failing {
			service, message, _ := strings.Cut(failing, ": ")
			tests = append(tests, junit.Test{Name: "Service " + service + " begins to fail", Output: message})
		}
		suites = append(suites, junit.Suite{Name: "Shoot " + o.Shoot, Properties: properties, Tests: tests})
	}
	return junit.Write(path, "qualify-upgrade", suites)
}
