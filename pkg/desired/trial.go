package desired

import (
	"fmt"
	"maps"
	"slices"
	"time"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	corev1 "k8s.io/api/core/v1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/windows"
)

// The Ledger is stored before the ManagedResources are written. So a place is claimed before its image is deployed,
// and is given up only by a later decision that sees the image gone, or through EndTrial once the status is written.

// finishRollout ends every decision. It judges a canary, and takes it off the images that it must no longer try.
func (d *trials) finishRollout() {
	if d.isCanary() {
		if d.Lifecycle.Operation == lifecycle.FollowUp && d.Ledger != nil {
			d.judge()
		}
		d.revertEnded()
		d.out.EndTrial = d.out.EndTrial || d.leavesTrial()
	}
	if d.OperatorProblem != nil {
		return
	}
	if d.Operator.Config.Rollout != nil && d.Ledger == nil {
		d.followUp(time.Minute) // only the Ledger can tell whether the shoot holds a place
		return
	}

	d.settleNotes()
	if d.changed != nil && !d.changed.Equal(d.Ledger) {
		d.out.Ledger = d.changed
	}
	if d.changed != nil && d.changed.Trials[d.Namespace] != nil && !d.out.EndTrial {
		d.followUp(d.changed.Policy.Interval())
	}
}

// settleNotes clears the notes on images that the shoot runs without a trial. The Ledger learns of those images first,
// or the next leader would take them for proven.
func (d *trials) settleNotes() {
	on := d.Operator.Config.Rollout != nil
	for _, image := range d.Status.Images {
		if on && rollout.Unproven(image) {
			kubernetes, _ := release.ParseKubernetes(d.Status.Kubernetes) // it was written with the note
			d.ledger().Offer(image.Image, kubernetes, d.Now)
		}
	}
	for name, image := range d.out.Status.Images {
		if rollout.Unproven(image) && (!on || d.change(name) == nil) {
			image.Rollout = nil
			d.out.Status.Images[name] = image
		}
	}
}

func (d *trials) leavesTrial() bool {
	return v1beta1helper.HibernationIsEnabled(d.Input.Shoot) || d.Lifecycle.LeavesSeed() ||
		d.Lifecycle.Operation == lifecycle.Migrate || d.Lifecycle.Operation == lifecycle.Delete || d.Lifecycle.Operation == lifecycle.ForceDelete
}

// trialEnds reports whether the shoot must return from an image that it tries.
func (d *trials) trialEnds(change *rollout.Change) bool {
	ledger := d.ledger()
	return !ledger.Trusts(change.To) && (ledger.Trials[d.Namespace].RolledBack != "" || ledger.StateOf(change.To) == rollout.Halted || d.leavesTrial())
}

func (d *trials) revertEnded() {
	trial := d.ledger().Trials[d.Namespace]
	if trial == nil || d.out.Fails() {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(trial.Changes)) {
		change, recorded := trial.Changes[name], d.out.Status.Images[name]
		// A shoot that cannot be held has just got what it gets, and so has one with a pin.
		if !d.trialEnds(change) || (d.out.EndTrial && d.Lifecycle.Operation != lifecycle.FollowUp) || d.pinned(name) {
			continue
		}
		d.revert(name, change)
		if recorded.Image != change.To && (recorded.Rollout == nil || recorded.Rollout.Image != change.To) {
			continue
		}
		note := &shootv1alpha1.Rollout{State: shootv1alpha1.RolloutRolledBack, Image: change.To, Reason: trial.RolledBack}
		if verdict := d.ledger().Images[change.To]; verdict != nil && verdict.State == rollout.Halted {
			note.Reason = "it is halted, because " + verdict.Reason
		} else if trial.RolledBack == "" {
			note.State, note.Reason = shootv1alpha1.RolloutHeld, "a shoot that sleeps or leaves is no canary"
		}
		d.out.Status.Images[name] = shootv1alpha1.Image{Image: change.From, Reason: heldReason, Rollout: note}
	}
}

// pinned reports whether the shoot has pinned the very image that it was trying.
func (d *trials) pinned(name string) bool {
	selection, err := plan.Select(d.Operator, d.Input.Shoot)
	return err == nil && selection.Images[name].Pinned && selection.Images[name].Image == d.running(name).image
}

// judge looks at a canary's health, and draws the verdicts that follow.
func (d *trials) judge() {
	ledger := d.ledger()
	trial := ledger.Trials[d.Namespace]
	d.dropSettled(trial)

	// A long gap, such as a restart, says nothing about what happened in it.
	if elapsed := min(d.Now.Sub(trial.Seen), max(ledger.Policy.Deadline/4, 2*ledger.Policy.Interval())); elapsed >= ledger.Policy.Interval()/2 && !d.leavesTrial() {
		trial.Seen = d.Now
		sightings := map[string]rollout.Sighting{}
		for name, change := range trial.Changes {
			if reverting := d.trialEnds(change) && d.running(name).image == change.To; !reverting {
				sightings[name] = rollout.Look(name, d.Namespace, d.Resources)
				change.Clock.Advance(sightings[name], elapsed, ledger.Policy)
			}
		}
		if trial.RolledBack == "" {
			d.judgeTrial(trial, sightings)
		} else {
			d.judgeCure(trial)
		}
		d.dropSettled(trial)
	}
	if len(trial.Changes) == 0 {
		delete(ledger.Trials, d.Namespace)
	}
}

// dropSettled frees the places for images that are trusted now, or that the shoot no longer runs.
func (d *trials) dropSettled(trial *rollout.Trial) {
	ledger := d.ledger()
	maps.DeleteFunc(trial.Changes, func(name string, change *rollout.Change) bool {
		running := d.running(name).image
		if name == images.CloudNodeManagerWindows && windows.DeployedMode(d.Stored) != shootv1alpha1.WindowsModeHostProcess {
			running = ""
		}
		if !ledger.Trusts(change.To) {
			// The status goes first, so that the reason for a rollback is not lost with the record of it.
			untold := d.Status.Images[name].Image == change.To && d.trialEnds(change)
			open := running == change.To || (running == change.From && (change.Suspect || untold))
			return !open || d.pinned(name)
		}
		if kubernetes, err := release.ParseKubernetes(d.Status.Kubernetes); err == nil && running == change.To {
			_, hasNodeManager := d.Status.Images[images.CloudNodeManager]
			ledger.SetFallback(&plan.Selection{Kubernetes: kubernetes, InTree: !hasNodeManager}, name, change.To, d.running(name).executable)
		}
		return true
	})
}

func (d *trials) judgeTrial(trial *rollout.Trial, sightings map[string]rollout.Sighting) {
	ledger := d.ledger()
	names := slices.Sorted(maps.Keys(sightings))
	for _, name := range names {
		if trial.Changes[name].Clock.Trouble >= ledger.Policy.Deadline && sightings[name].Troubled != nil {
			d.rollBack(trial, sightings, name)
			return
		}
	}

	// The Linux and the Windows image may be one, and then both must have soaked.
	soaked := map[string]time.Duration{}
	for _, name := range names {
		change := trial.Changes[name]
		if least, ok := soaked[change.To]; !ok || change.Clock.Soaked < least {
			soaked[change.To] = change.Clock.Soaked
		}
	}
	for _, image := range slices.Sorted(maps.Keys(soaked)) {
		verdict := ledger.Images[image]
		if verdict.Soaked == nil {
			verdict.Soaked = map[string]time.Duration{}
		}
		if before := verdict.Soaked[d.Namespace]; soaked[image] > before && before < ledger.Policy.Soak {
			verdict.Updated = d.Now
		}
		verdict.Soaked[d.Namespace] = soaked[image]
		d.prove(image)
	}
}

// prove trusts an image once enough shoots have soaked it, or all that could.
func (d *trials) prove(image string) {
	ledger := d.ledger()
	verdict := ledger.Images[image]
	soaking := func(namespace string) bool { return verdict.Soaked[namespace] < ledger.Policy.Soak }
	soaked := len(slices.DeleteFunc(slices.Collect(maps.Keys(verdict.Soaked)), soaking))
	if soaked == 0 || verdict.State != rollout.OnTrial || ledger.Suspects(image) || ledger.Policy.Canaries == 0 {
		return
	}
	if soaked < ledger.Policy.Canaries {
		if slices.ContainsFunc(ledger.Canaries(image), soaking) {
			return
		}
		if candidates, _ := ledger.Candidates(image, d.Operator, d.Peers()); slices.ContainsFunc(candidates, soaking) {
			return
		}
	}
	ledger.Images[image] = &rollout.Image{State: rollout.Proven, Updated: d.Now}
	d.event(corev1.EventTypeNormal, "ImageProven", fmt.Sprintf("%s is proven: %d canaries have run it healthy for %s", image, soaked, ledger.Policy.Soak))
}

// rollBack ends the whole trial. It suspects the images in the workload that has missed its deadline, and those that were about to.
func (d *trials) rollBack(trial *rollout.Trial, sightings map[string]rollout.Sighting, failed string) {
	ledger, culprit := d.ledger(), sightings[failed].Troubled[0]
	trial.RolledBack = fmt.Sprintf("%s was in trouble for %s: %s", culprit.Name, ledger.Policy.Deadline, sightings[failed].Complaint)
	for name, change := range trial.Changes {
		troubled := sightings[name].Troubled
		change.Suspect = slices.Contains(troubled, culprit) || (troubled != nil && change.Clock.Trouble >= ledger.Policy.Deadline*3/4)
		if change.Clock = (rollout.Clock{}); change.Suspect {
			delete(ledger.Images[change.To].Soaked, d.Namespace)
		}
	}
	d.event(corev1.EventTypeWarning, "ImageRolledBack", fmt.Sprintf("The shoot returns from %s to its previous images, because %s", trial.Changes[failed].To, trial.RolledBack))
}

// judgeCure halts a suspect if the shoot is well again without it, and clears it if the trouble goes on.
func (d *trials) judgeCure(trial *rollout.Trial) {
	ledger := d.ledger()
	for _, name := range slices.Sorted(maps.Keys(trial.Changes)) {
		switch change := trial.Changes[name]; {
		case !change.Suspect:
		case change.Clock.Streak >= ledger.Policy.Steady():
			delete(trial.Changes, name)
			verdict := ledger.Images[change.To]
			if verdict.State == rollout.Halted {
				continue
			}
			// The complaint would name this shoot to the owners of others.
			*verdict = rollout.Image{State: rollout.Halted, Updated: d.Now, Patch: verdict.Patch, Reason: "a canary failed with it, and a rollback cured that"}
			d.event(corev1.EventTypeWarning, "ImageHalted", fmt.Sprintf("%s is halted on this seed, because the rollback cured the shoot. %s", change.To, trial.RolledBack))
			if ledger.Obsolete(change.To, d.Operator, d.Peers()) {
				delete(ledger.Images, change.To)
			}
		case change.Clock.Trouble >= ledger.Policy.Deadline:
			delete(trial.Changes, name)
			d.event(corev1.EventTypeNormal, "ImageCleared", change.To+" stays on trial, because the rollback did not cure the shoot")
		}
	}
}
