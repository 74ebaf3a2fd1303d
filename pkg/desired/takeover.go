package desired

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/takeover"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// CannotTakeOver stands in the place of a field in the guard's refusals.
const CannotTakeOver = "cannot take over"

// guard refuses a plan that would lose or break what another controller deployed.
func (d *decision) guard(p *plan.Plan) error {
	if d.out.Takeover = slices.ContainsFunc(render.SharedNames(), d.foreign); !d.out.Takeover {
		return nil
	}
	d.warnOfSecondWriter()
	wanted := render.ControlPlane(p, d.runtime())
	findings, problems := d.findings(wanted)
	for _, finding := range findings {
		if finding.Reason == takeover.DroppedMonitoring {
			d.warn("MonitoringDropped", finding.String())
		} else {
			problems.Add(refusal.Takeover, CannotTakeOver, "%s", finding)
		}
	}
	for _, name := range render.SharedNames() {
		if len(problems) > 0 {
			d.out.Withheld = append(d.out.Withheld, render.ManagedResource{Name: name, Objects: objectsIn(wanted, name)})
		}
	}
	return problems.Err()
}

func (d *decision) warnOfSecondWriter() {
	displaced := slices.DeleteFunc(render.SharedNames(), func(name string) bool {
		return d.Resources[name] == nil || !managedresource.Displaced(d.Resources[name])
	})
	if d.out.SecondWriter = len(displaced) > 0; d.out.SecondWriter {
		d.warn("SecondWriter", fmt.Sprintf("another controller has written ManagedResource %s since this extension did. "+
			"Unless the shoot was just taken over again, add controlplane to the disableControllers of gardener-extension-provider-azure.",
			strings.Join(displaced, ", ")))
	}
}

// findings checks the other controller's ManagedResources, and notes in the state what a migration would leave behind.
func (d *decision) findings(wanted []render.ManagedResource) (findings []takeover.Finding, unreadable refusal.Problems) {
	var foreign []takeover.Resource
	for _, name := range render.SharedNames() {
		if !d.foreign(name) {
			continue
		}
		held, err := managedresource.Held(d.Resources[name], d.SecretsOf(d.Resources[name])...)
		if err != nil {
			unreadable.Add(refusal.Takeover, "ManagedResource "+name, "%v, so what would be lost is unknown. Have its controller write it again.", err)
		}
		foreign = append(foreign, takeover.Resource{Name: name, Held: held, Wanted: objectsIn(wanted, name)})
	}
	findings = slices.DeleteFunc(takeover.Check(foreign), func(finding takeover.Finding) bool {
		return finding.Reason == takeover.RemedyControllerEnabled && d.Operator.Config.RetireRemedyController
	})

	var lost []managedresource.ID
	for _, finding := range findings {
		if finding.Reason != takeover.ImmutableField && finding.Reason != takeover.DroppedMonitoring {
			lost = append(lost, finding.ID)
		}
	}
	// A migration removes the ManagedResources one by one, and must not forget those that are gone.
	if d.Operation == Migrate {
		lost = append(lost, d.leftBehind()...)
	}
	d.carry(lost)
	return findings, unreadable
}

// recordFindings runs the guard outside a reconcile, because gardenlet migrates a shoot without one.
func (d *decision) recordFindings() {
	if !slices.ContainsFunc(render.SharedNames(), d.foreign) {
		return
	}
	if p, err := d.plan(d.withoutSettings()); err == nil {
		_, _ = d.findings(render.ControlPlane(p, d.runtime())) // only a reconcile can refuse
	}
}

func objectsIn(resources []render.ManagedResource, name string) []component.Object {
	if i := slices.IndexFunc(resources, func(r render.ManagedResource) bool { return r.Name == name }); i >= 0 {
		return resources[i].Objects
	}
	return nil
}

// carried is the ControlPlane's status.state, which gardenlet takes along to another seed.
type carried struct {
	metav1.TypeMeta `json:",inline"`
	// LeftBehind lists another controller's objects that this extension does not deploy.
	LeftBehind []managedresource.ID `json:"leftBehind"`
}

func (d *decision) leftBehind() []managedresource.ID {
	var state carried
	if d.Carried == nil || json.Unmarshal(d.Carried.Raw, &state) != nil || state.APIVersion != shootv1alpha1.APIVersion {
		return nil
	}
	return state.LeftBehind
}

func (d *decision) carry(lost []managedresource.ID) {
	lost = slices.Compact(slices.SortedFunc(slices.Values(lost), managedresource.ID.Compare))
	if slices.Equal(lost, d.leftBehind()) {
		return
	}
	if d.out.Carried = nil; len(lost) > 0 {
		raw, err := json.Marshal(carried{metav1.TypeMeta{APIVersion: shootv1alpha1.APIVersion, Kind: "State"}, lost})
		utilruntime.Must(err) // a struct of strings always marshals
		d.out.Carried = &runtime.RawExtension{Raw: raw}
	}
}

// reportLeftBehind tells a shoot that was moved here what it had on its last seed, for as long as it lacks that.
func (d *decision) reportLeftBehind(deployed []render.ManagedResource) {
	lost := d.leftBehind()
	if d.out.Takeover || len(lost) == 0 {
		return
	}
	for _, resource := range deployed {
		index := managedresource.NewIndex(resource.Objects)
		lost = slices.DeleteFunc(lost, func(id managedresource.ID) bool {
			_, found := index.Find(id)
			return found
		})
	}
	if d.carry(lost); len(lost) == 0 {
		return
	}

	// Workloads say best what is missing.
	named := slices.DeleteFunc(slices.Clone(lost), func(id managedresource.ID) bool { return id.Group != "apps" })
	if len(named) == 0 {
		named = lost
	}
	d.out.Status.Refusal = string(refusal.Takeover)
	d.warn("LeftBehind", fmt.Sprintf("the shoot was moved here although it could not be taken over. This extension does not deploy %d objects that it had, such as %v. "+
		"Those in the seed are gone, and nothing maintains those in the shoot. Hand the seed back to gardener-extension-provider-azure, "+
		"or upgrade the shoot to a version for which this extension deploys them. If they are not needed, remove the ControlPlane's status.state, which lists them all.",
		len(lost), named[:min(len(named), 10)]))
}
