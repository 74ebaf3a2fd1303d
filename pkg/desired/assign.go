package desired

import (
	"slices"
	"time"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

// assignment is a Selection with the images that the rollout gives the shoot in place of the vector's.
type assignment struct {
	*plan.Selection
	// notes holds, by name, what the status is to say about the rollout of each image.
	notes map[string]*shootv1alpha1.Rollout
	// result counts only if the images are deployed.
	result result
}

// status returns what the providerStatus says about the image of a name.
func (a assignment) status(name string) shootv1alpha1.Image {
	return shootv1alpha1.Image{Image: a.Images[name].Image, Reason: a.Images[name].Reason, Rollout: a.notes[name]}
}

// trials holds the rollout's part of one decision.
type trials struct {
	State
	out  Outcome
	told result

	// changed is the copy of the Ledger that this decision works on, once it has had to make one.
	changed *rollout.Ledger
	notes   map[string]*shootv1alpha1.Rollout
	// deployed holds what running has found.
	deployed map[string]deployedImage
}

func newTrials(state State) *trials {
	return &trials{State: state}
}

// assign decides which of the named images the shoot takes now.
func (d *trials) assign(selection *plan.Selection, names []string) (assignment, error) {
	d.changed, d.out, d.told, d.notes = nil, Outcome{}, result{}, map[string]*shootv1alpha1.Rollout{}
	assigned, refused := selection.Assign(d.stage(selection, names...))
	return assignment{Selection: assigned, notes: d.notes, result: d.told}, refused
}

// conclude ends a decision. What was assigned counts only if it is deployed.
func (d *trials) conclude(all result) Outcome {
	endTrial := d.out.EndTrial
	if all.controlPlane == nil && all.windows == nil {
		d.changed, endTrial = nil, false
	}
	d.out, d.told = all.outcome(d.State), result{}
	d.out.EndTrial = endTrial
	d.finishRollout()
	d.out.Events = append(d.out.Events, d.told.events...)
	return d.out
}

func (d *trials) event(eventType, reason, note string) {
	d.told.events = append(d.told.events, Event{Type: eventType, Reason: reason, Note: note})
}

func (d *trials) followUp(within time.Duration) {
	d.out.FollowUp = sooner(d.out.FollowUp, within)
}

// amend edits the objects that the decision writes to a ManagedResource, or else those that it holds.
func (d *trials) amend(name string, edit func([]component.Object)) {
	if i := slices.IndexFunc(d.out.Write, func(w Write) bool { return w.Name == name }); i >= 0 {
		edit(d.out.Write[i].Objects)
		d.out.Write[i] = d.out.Write[i].withChecksum()
		return
	}
	d.out.Write = append(d.out.Write, amend(d.Stored, name, edit)...)
}
