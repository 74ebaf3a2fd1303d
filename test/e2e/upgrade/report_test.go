//go:build linux

package upgrade_test

import (
	"encoding/json"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/azure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/upgrade"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = selfTestOf("The report", func() {
	stateWith := func(balancer string) azure.State {
		return azure.State{Resources: map[string]json.RawMessage{"loadBalancers/one": []byte(balancer)}}
	}
	before := stateWith(`{"name": "one", "etag": "1", "zones": ["1", "2"], "properties": {
		"pool": {"id": "/subscriptions/s/resourceGroups/g/providers/p/Pools/A"},
		"probes": [{"name": "a", "properties": {"port": 80}}, {"name": "b", "properties": {"port": 81}}]}}`)

	It("sees no change in the order of a list, the spelling of an ID or an etag", func() {
		Expect(upgrade.Compare(before, stateWith(`{"name": "one", "etag": "2", "zones": ["2", "1"], "tags": {}, "properties": {
			"pool": {"id": "/subscriptions/s/resourcegroups/G/providers/p/pools/a"},
			"probes": [{"name": "b", "properties": {"port": 81}}, {"name": "a", "properties": {"port": 80}}]}}`))).To(BeEmpty())
	})

	It("lists each changed field as text and as JUnit, and passes without a loss", func() {
		changes := Must(upgrade.Compare(before, stateWith(`{"name": "one", "zones": ["1"], "properties": {
			"pool": {"id": "/subscriptions/s/resourceGroups/g/providers/p/Pools/A"},
			"probes": [{"name": "a", "properties": {"port": 90, "reset": true}}, {"name": "b", "properties": {"port": 81}}]}}`)))
		changed := upgrade.Result{Outcomes: []upgrade.Outcome{{Shoot: "with zones", Changes: changes, Failing: []string{"default/web: refused"}}}}

		Expect(changed.Passed()).To(BeTrue())
		Expect(changed.String()).To(ContainSubstring(`
  changed loadBalancers/one:
    probes[a].port: 80 -> 90
    probes[a].reset: (none) -> true
    zones[2]: "2" -> (none)
  Services that begin to fail:
    default/web: refused
`))
		Expect(junitOf(changed)).To(And(
			ContainSubstring(`<testsuites name="qualify-upgrade" tests="4" failures="0">`),
			MatchRegexp(`<testcase name="changed loadBalancers/one"[^>]*>\s*<system-out>probes\[a\].port: 80 -&gt; 90`),
			ContainSubstring(`<testcase name="Service default/web begins to fail"`),
		))
	})

	It("counts a loss that is made good later, and no gain", func() {
		Expect(upgrade.Losses([]azure.State{
			{Vital: []string{"address", "route", "rule"}}, {Vital: []string{"address", "rule"}}, {Vital: []string{"address", "new", "route"}},
		})).To(Equal([]string{"route (came back later)", "rule"}))
	})

	DescribeTable("fails", func(failed upgrade.Result) {
		Expect(failed.Passed()).To(BeFalse())
		Expect(failed.String()).To(And(ContainSubstring("the cause"), ContainSubstring("\nFailed")))
		Expect(junitOf(failed)).To(And(ContainSubstring(`failures="1"`), ContainSubstring(`<failure message="the cause">`)))
	},
		Entry("on a loss in one of the shoots", upgrade.Result{Outcomes: []upgrade.Outcome{{}, {Losses: []string{"the cause"}}}}),
		Entry("on a fault", upgrade.Result{Outcomes: []upgrade.Outcome{{Faults: []string{"the cause"}}}}),
		Entry("if the run did not end", upgrade.Result{Aborted: "the cause"}),
	)
})

func junitOf(report upgrade.Result) string {
	GinkgoHelper()
	path := filepath.Join(GinkgoT().TempDir(), "junit.xml")
	Expect(report.WriteJUnit(path)).To(Succeed())
	return string(Must(os.ReadFile(path)))
}
