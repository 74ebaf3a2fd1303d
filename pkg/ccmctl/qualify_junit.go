package ccmctl

import (
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/qualify"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/junit"
)

// writeJUnit writes a suite for each Kubernetes version, with a property for each image and a test for each check.
func writeJUnit(path string, report *qualify.Report) error {
	var suites []junit.Suite
	for _, version := range report.Versions {
		suite := junit.Suite{Name: "Kubernetes " + version.Kubernetes}
		for _, image := range version.Images {
			suite.Properties = append(suite.Properties, junit.Property{Name: image.Name, Value: image.Image})
		}
		for _, check := range version.Checks {
			test := junit.Test{Name: check.Name}
			if len(check.Findings) > 0 {
				test.Failure = &junit.Failure{Message: check.Findings[0].Message}
			}
			for _, finding := range check.Findings {
				test.Failure.Details += describeFinding(finding) + "\n"
			}
			suite.Tests = append(suite.Tests, test)
		}
		suites = append(suites, suite)
	}
	return junit.Write(path, "ccmctl qualify", suites)
}
