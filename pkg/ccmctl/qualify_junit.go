package ccmctl

import (
	"encoding/xml"
	"os"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/qualify"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitFailure `xml:"failure"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

// writeJUnit writes a suite for each Kubernetes version, with a test for each check.
func writeJUnit(path string, report *qualify.Report) error {
	all := junitReport{junitCounts: junitCounts{Name: "ccmctl qualify"}}
	for _, version := range report.Versions {
		suite := junitSuite{junitCounts: junitCounts{Name: "Kubernetes " + version.Kubernetes, Tests: len(version.Checks)}}
		for _, check := range version.Checks {
			test := junitCase{Name: check.Name, Class: suite.Name}
			if len(check.Findings) > 0 {
				suite.Failures++
				test.Failure = &junitFailure{Message: check.Findings[0].Message}
			}
			for _, finding := range check.Findings {
				test.Failure.Details += describeFinding(finding) + "\n"
			}
			suite.Cases = append(suite.Cases, test)
		}
		all.Tests, all.Failures = all.Tests+suite.Tests, all.Failures+suite.Failures
		all.Suites = append(all.Suites, suite)
	}

	data, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(xml.Header+string(data)+"\n"), 0o644)
}
