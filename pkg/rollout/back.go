package rollout

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
)

// goBack returns the shoot from a watched image that it must not keep, and reports whether it has.
func (m *machine) goBack() bool {
	watch := m.status.Watch
	if watch == nil {
		return false
	}
	state := m.state(m.running())
	onTrial := watch.Place != "" && !state.Trusted()
	failed := watch.Health == shootv1alpha1.HealthFailing && (watch.Failed.Duration >= m.policy.Deadline || state == Halted)
	silent := m.seen != nil && withoutEvidence(watch.Health) && m.Now.Sub(watch.HealthSince.Time) >= m.policy.evidenceTimeout()
	if !failed && state != Halted && (!onTrial || (m.awake() && !silent)) {
		return false
	}

	target := m.wayBack(failed)
	switch {
	case target.Reference == "":
		// It keeps the image, but not a place that another shoot could use.
		if !failed {
			watch.Place = ""
		}
		return false
	case failed:
		m.rollBack(target)
	case state == Halted:
		m.alarm("ImageRolledBack", "The shoot returns from %s to %s, because %s", m.status.Image, target.Reference, m.haltReason(m.running()))
		m.returnTo(target, Observation{Unused: watch.Health == shootv1alpha1.HealthUnused})
	default:
		m.giveUp(target)
	}
	return true
}

// wayBack returns the last good image, or else what a new shoot would get. It is zero if that is the present image.
// Only a shoot that has failed returns to a denied image, and to a halted one if nothing else is left.
func (m *machine) wayBack(failed bool) Image {
	lastGood := m.lastGood()
	if state := m.state(lastGood); lastGood.Reference != "" && (!state.Stopped() || (failed && state == Denied)) {
		return lastGood
	}
	if image := m.first(m.candidates(), m.notStopped); image.Reference != "" && image.Reference != m.status.Image && !m.barred(image) {
		return image
	}
	if failed {
		return lastGood
	}
	return Image{}
}

// rollBack leaves an image that has failed in this shoot, and holds that against it.
func (m *machine) rollBack(target Image) {
	image, watch := m.status.Image, m.status.Watch
	rollback := &shootv1alpha1.Rollback{
		Image: image, Time: metav1.NewTime(m.Now), Reason: watch.Reason, Failures: m.failures(image) + 1,
		CountsTowardsHalt: watch.Moved && !watch.FailedBefore, KeepsPlace: watch.Place != "",
	}
	// If the image that the shoot has returned to fails as well, it must still remember to keep off the offered one.
	if earlier := m.status.Rollback; earlier == nil || earlier.Image == image || earlier.Image != m.Offered.Reference || !watch.FailedBefore {
		m.status.Rollback = rollback
	}
	m.alarm("ImageRolledBack", "The shoot returns from %s to %s: %s", image, target.Reference, watch.Reason)

	if rollback.KeepsPlace {
		m.verdicts = m.verdicts.withTrial(m.Slot, image, func(trial *Trial) { trial.Places[m.Namespace] = Place{Renewed: m.Now, RolledBack: true} })
	}
	if rollback.CountsTowardsHalt {
		before := m.state(m.running())
		m.verdicts = m.verdicts.withRecord(image, func(record *Record) {
			record.RolledBack[m.Namespace], record.Reason = m.Now, watch.Reason
			record.haltIfDue(m.policy, m.Now)
		})
		if before != Halted && m.state(m.running()) == Halted && !m.readOnly {
			m.alarm("ImageHalted", "%s is halted on this seed. Shoots that were rolled back from it: %d. The last one: %s",
				image, len(m.verdicts.Records[image].against()), watch.Reason)
		}
	}
	m.returnTo(target, Observation{Health: shootv1alpha1.HealthFailing, EgressFailing: watch.EgressFailedBefore || (m.seen != nil && m.seen.EgressFailing)})
}

// returnTo is a move, but the image that the shoot leaves does not become its last good one.
func (m *machine) returnTo(target Image, before Observation) {
	watch := m.watchAfterMove(target, before)
	setLastGood(watch, Image{})
	m.returnedFrom = m.status.Image
	m.run(target, watch)
}

// giveUp ends a canary's trial without a verdict, as if it had never begun.
func (m *machine) giveUp(target Image) {
	image, reason := m.status.Image, "the shoot hibernates, migrates or is being deleted"
	if m.awake() && withoutEvidence(m.status.Watch.Health) {
		reason = fmt.Sprintf("the shoot had no evidence for %s", m.policy.evidenceTimeout())
		if m.status.Watch.Reason != "" {
			reason += ": " + m.status.Watch.Reason
		}
		m.status.Rollback = &shootv1alpha1.Rollback{Image: image, Time: metav1.NewTime(m.Now), Reason: reason}
	}
	m.inform("ImageCleared", "The shoot returns from %s to %s and frees its place, with no verdict on the image, because %s", image, target.Reference, reason)
	m.run(target, nil)
}

// failures counts how often an image has failed in this shoot since its approval.
func (m *machine) failures(image string) int32 {
	if rollback := m.rollbackFrom(image); rollback != nil {
		return rollback.Failures
	}
	return 0
}

// rollbackFrom returns the shoot's rollback from an image, unless an approval has set it aside.
func (m *machine) rollbackFrom(image string) *shootv1alpha1.Rollback {
	rollback := m.status.Rollback
	if rollback == nil || rollback.Image != image || m.verdicts.Records[image].Approved.After(rollback.Time.Time) {
		return nil
	}
	return rollback
}

// barred reports whether the shoot's own rollback keeps it from an image.
func (m *machine) barred(image Image) bool {
	rollback := m.rollbackFrom(image.Reference)
	if rollback == nil {
		return false
	}
	trusted, waited := m.state(image).Trusted(), m.Now.Sub(rollback.Time.Time) >= day
	switch rollback.Failures {
	case 0:
		return !trusted && !waited
	case 1:
		return !trusted || !waited
	default:
		return true
	}
}

func (m *machine) haltReason(image Image) string {
	return "it is halted on this seed: " + m.verdicts.Records[image.Reference].Reason
}
