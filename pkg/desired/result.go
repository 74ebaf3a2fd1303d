package desired

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// patience is the longest pause between two attempts of an operation that waits. The controller starts with shorter ones.
const patience = 30 * time.Second

// result is what one step contributes to an Outcome. A field that it leaves empty changes nothing.
type result struct {
	Writes
	statusChange
	events []Event

	refusal, windowsRefusal refusal.Problems
	guarded                 *Guarded
	wait                    string
	followUp, nextLook      time.Duration
	// verdicts is set once a step has changed them. Later steps must start from these.
	verdicts *rollout.Verdicts

	// These replace the Persisted fields of the same names.
	leftBehind    *[]managedresource.ID
	withoutRoutes *bool
}

// combine merges the results of several steps, in the order given.
func combine(results ...result) (all result) {
	for _, next := range results {
		all = result{
			Writes:         all.Writes.and(next.Writes),
			statusChange:   all.statusChange.and(next.statusChange),
			events:         slices.Concat(all.events, next.events),
			refusal:        slices.Concat(all.refusal, next.refusal),
			windowsRefusal: slices.Concat(all.windowsRefusal, next.windowsRefusal),
			guarded:        cmp.Or(all.guarded, next.guarded),
			wait:           cmp.Or(all.wait, next.wait),
			followUp:       sooner(all.followUp, next.followUp),
			nextLook:       sooner(all.nextLook, next.nextLook),
			verdicts:       cmp.Or(next.verdicts, all.verdicts),
			leftBehind:     cmp.Or(next.leftBehind, all.leftBehind),
			withoutRoutes:  cmp.Or(next.withoutRoutes, all.withoutRoutes),
		}
	}
	return all
}

// sooner returns the shorter of two durations, where zero means never.
func sooner(a, b time.Duration) time.Duration {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}

// outcome applies the result to the resource's previous status and state.
func (r result) outcome(state State) Outcome {
	status := r.statusChange.appliedTo(state)
	return Outcome{
		Verdicts: r.verdicts,
		Writes:   r.Writes,
		Status:   status,
		Persisted: Persisted{
			LeftBehind:    ptr.Deref(r.leftBehind, state.Persisted.LeftBehind),
			WithoutRoutes: ptr.Deref(r.withoutRoutes, state.Input.RanWithoutRoutes),
			LastGood:      lastGoodOf(state, status),
		},
		Events:         slices.Concat(r.statusChange.newWarnings(state), r.events),
		Refusal:        r.refusal,
		Proceeds:       r.refusal != nil && state.Lifecycle.MustProceed(),
		WindowsRefusal: r.windowsRefusal,
		Wait:           r.wait,
		FollowUp:       r.followUp,
		NextLook:       r.nextLook,
		Guarded:        r.guarded,
	}
}

// waitFor keeps the operation in Processing, and names what it waits for.
func waitFor(what string) result {
	return result{wait: what, followUp: patience}
}

// followUpIf schedules a follow-up if one is needed. Unlike waitFor, it lets the operation succeed.
func followUpIf(needed bool) result {
	if !needed {
		return result{}
	}
	return result{followUp: patience}
}

// followUpIfAwake schedules a follow-up unless the shoot is hibernated. gardenlet reconciles such a shoot when it wakes up.
func followUpIfAwake(state State) result {
	return followUpIf(state.Lifecycle.Hibernation != lifecycle.Hibernated)
}

// refuse fails the operation, or only warns if the operation must proceed.
func refuse(state State, problems refusal.Problems) result {
	refused := result{refusal: problems, statusChange: statusChange{refusalReason: problems[0].Reason}}
	if state.Lifecycle.MustProceed() {
		return combine(refused, warn(WarningRefused, "keeping the last good objects: "+problems.Error()))
	}
	refused.events = []Event{{Type: corev1.EventTypeWarning, Reason: WarningRefused, Note: problems.Error()}}
	return refused
}
