package qualify_test

import (
	"slices"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/qualify"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
)

func TestQualify(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Qualify")
}

var builtIn = plan.Operator{Images: images.BuiltIn()}

// caseNamed returns the case with this description.
func caseNamed(name string) qualify.Case {
	GinkgoHelper()
	cases := qualify.Cases(builtIn)
	i := slices.IndexFunc(cases, func(c qualify.Case) bool { return c.String() == name })
	Expect(i).To(BeNumerically(">=", 0), "there is no case %q", name)
	return cases[i]
}

// findings lists a report's findings as "check: message".
func findings(report *qualify.Report) []string {
	var lines []string
	for _, version := range report.Versions {
		for _, check := range version.Checks {
			for _, finding := range check.Findings {
				lines = append(lines, check.Name+": "+finding.Message)
			}
		}
	}
	return lines
}
