package qualify_test

import (
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/qualify"
)

var _ = Describe("The built-in images", func() {
	It("qualify, and need every exception to the checklist", func() {
		report := qualify.Run(builtIn)
		Expect(findings(report)).To(BeEmpty())
		Expect(report.Warnings).To(BeEmpty())
		Expect(report.Exceptions).To(ConsistOf(qualify.Exceptions))
	})

	DescribeTable("render or refuse", func(name string, rendered bool) {
		_, err := qualify.Render(builtIn, caseNamed(name).Input())
		Expect(err == nil).To(Equal(rendered), "%v", err)
	},
		Entry(nil, "1.20.0, zones with routes", false),
		Entry(nil, "1.21.0, zones with routes", true),
		Entry(nil, "1.21.0, zones with routes, Windows HostProcess, WindowsHostProcessContainers=true", false),
		Entry(nil, "1.22.0, zones with routes, Windows HostProcess", false),
		Entry(nil, "1.22.0, scale set with overlay, Windows HostProcess, hibernated, WindowsHostProcessContainers=true", true),
		Entry(nil, "1.22.0, zones with routes, Windows Service", false),
		Entry(nil, "1.23.0, NAT gateway with routes, Windows Service", true),
		Entry(nil, "1.25.0, zones with routes, Windows HostProcess, WindowsHostProcessContainers=false", false),
		Entry(nil, "1.25.0, zones with routes, betaTopologyLabels", false),
		Entry(nil, "1.27.0, zones with routes, workload identity", false),
		Entry(nil, "1.28.0, foreign VNet with overlay, workload identity", true),
		Entry(nil, "1.32.0, zones with routes, nodeNotFoundGracePeriod", false),
		Entry(nil, "1.33.0, zones with routes, nodeNotFoundGracePeriod", true),
	)
})

var _ = Describe("The check of refusals", func() {
	It("finds a case that is rendered although it cannot work", func() {
		report := qualify.RunWith(builtIn, []qualify.Case{caseNamed("1.22.0, zones with routes, Windows Service")}, func(c qualify.Case) (*qualify.Output, error) {
			c.Windows = ""
			return qualify.Render(builtIn, c.Input())
		})
		Expect(findings(report)).To(ContainElement("refusals: is rendered although the cloud-node-manager cannot run as a Windows service"))
	})

	DescribeTable("finds a wrong refusal", func(name, finding string) {
		report := qualify.RunWith(builtIn, []qualify.Case{caseNamed(name)}, func(qualify.Case) (*qualify.Output, error) { return nil, errors.New("no") })
		Expect(findings(report)).To(ConsistOf(finding))
	},
		Entry("of a case that can work", "1.34.0, zones with routes", "refusals: should work, but is refused: no"),
		Entry("that names no field", "1.20.0, zones with routes", "refusals: fails with an error that names no field: no"),
	)
})
