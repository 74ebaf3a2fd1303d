package rollout

import (
	"cmp"
	"fmt"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
)

// describe sets status.Rollout to the state that the shoot has reached, with its current reason.
func (m *machine) describe() {
	if m.Phase == Removed || m.status.Image == "" {
		return
	}
	wanted := m.target()
	if wanted.Reference == "" && m.status.Rollout != nil {
		// The offered image is unknown while the shoot's input is refused, so assume that it is still the one in the status.
		wanted.Reference = m.status.Rollout.Image
	}
	wanted.Reference = cmp.Or(wanted.Reference, m.returnedFrom, m.status.Image)

	watch := cmp.Or(m.status.Watch, &shootv1alpha1.Watch{})
	switch {
	case wanted.Reference != m.status.Image:
		m.status.Rollout = m.held(wanted)
	case watch.Place != "" && !m.state(wanted).Trusted():
		m.status.Rollout = &shootv1alpha1.Rollout{
			State: shootv1alpha1.RolloutCanary, Image: wanted.Reference,
			Reason: "the shoot tries it, and returns to " + cmp.Or(watch.LastGood, "what a new shoot would get") + " if it fails",
		}
	case m.state(wanted) == Denied:
		m.status.Rollout = &shootv1alpha1.Rollout{State: shootv1alpha1.RolloutUnproven, Image: wanted.Reference, Reason: "it is denied, but no other image can serve the shoot"}
	case m.status.Watch != nil && !m.state(wanted).Trusted():
		m.status.Rollout = &shootv1alpha1.Rollout{State: shootv1alpha1.RolloutUnproven, Image: wanted.Reference, Reason: "the shoot runs it without a place, and watches it until it is proven"}
	default:
		m.status.Rollout = nil
	}
}

func (m *machine) held(wanted Image) *shootv1alpha1.Rollout {
	note := &shootv1alpha1.Rollout{State: shootv1alpha1.RolloutHeld, Image: wanted.Reference}
	note.Cause = cmp.Or(m.obstacle(wanted), shootv1alpha1.HoldNotRequested)
	note.Reason = m.explain(note.Cause, wanted)

	earlier := cmp.Or(m.Recorded.Rollout, &shootv1alpha1.Rollout{})
	returned := m.returnedFrom == wanted.Reference || (earlier.State == shootv1alpha1.RolloutRolledBack && earlier.Image == wanted.Reference)
	if m.failures(wanted.Reference) > 0 || (returned && note.Cause == shootv1alpha1.HoldHalted) {
		note.State = shootv1alpha1.RolloutRolledBack
	}
	return note
}

func (m *machine) explain(cause shootv1alpha1.HoldCause, wanted Image) string {
	switch cause {
	case shootv1alpha1.HoldDenied:
		return "the operator has listed it under deniedImages"
	case shootv1alpha1.HoldHalted:
		return m.haltReason(wanted)
	case shootv1alpha1.HoldFailedHere:
		next := "It tries once more after a day, if the image is proven by then"
		if m.failures(wanted.Reference) > 1 {
			next = "It waits for another image or a new approval"
		}
		return fmt.Sprintf("it failed in this shoot: %s. %s", m.status.Rollback.Reason, next)
	case shootv1alpha1.HoldNoEvidence:
		return m.status.Rollback.Reason + ". It waits for the proof, or for a day"
	case shootv1alpha1.HoldNeedsApproval:
		return "this seed has no canaries, so it waits until the operator adds it to rollout.approved"
	case shootv1alpha1.HoldNotAwake:
		return "a shoot that hibernates, migrates or is being deleted tries no image"
	case shootv1alpha1.HoldUnused:
		return "it is not proven, and nothing in this shoot would run it"
	case shootv1alpha1.HoldNoVerdicts:
		return "the seed's verdicts cannot be read or written at present"
	case shootv1alpha1.HoldUnproven:
		if !m.policy.prefers(m.Purpose) && m.state(m.running()) != Denied {
			return "it is on trial, and the shoots of a canary purpose go first"
		}
		return "it is on trial with other shoots"
	default:
		return "it waits for the shoot's next reconcile"
	}
}
