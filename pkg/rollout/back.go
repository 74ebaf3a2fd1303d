package rollout

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
)

// goBack moves the shoot back from a watched image that has failed or is halted, or whose trial it cannot continue. It reports
// whether it has moved the shoot.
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
		// There is no image to return to, so the shoot keeps this one. It frees its place for another shoot, unless the image has
		// failed.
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

// wayBack returns the image to go back to: the last good one, or else the one that a new shoot would get. It returns the zero
// Image if there is no other than the running one.
//
// Only a shoot whose image has failed returns to a denied last good image, or, as the last resort, to a halted one.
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

// rollBack moves the shoot back from an image that has failed in it, and records the failure in the status and the Verdicts.
func (m *machine) rollBack(target Image) {
	image, watch := m.status.Image, m.status.Watch
	rollback := &shootv1alpha1.Rollback{
		Image: image, Time: metav1.NewTime(m.Now), Reason: watch.Reason, Failures: m.failures(image) + 1,
		CountsTowardsHalt: watch.Moved && !watch.FailedBefore, KeepsPlace: watch.Place != "",
	}
	// The status holds only one rollback. If the image that the shoot returned to fails as well, keep the earlier rollback, or
	// the shoot would take the offered image again.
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

// returnTo moves the shoot to target and watches it. Unlike in a move, the image that it leaves does not become the last good
// one.
func (m *machine) returnTo(target Image, before Observation) {
	watch := m.watchAfterMove(target, before)
	setLastGood(watch, Image{})
	m.returnedFrom = m.status.Image
	m.run(target, watch)
}

// giveUp ends a canary's trial and moves it back. That counts neither for nor against the image.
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

// failures counts how often an image has failed in this shoot. An approval resets the count.
func (m *machine) failures(image string) int32 {
	if rollback := m.rollbackFrom(image); rollback != nil {
		return rollback.Failures
	}
	return 0
}

// rollbackFrom returns the shoot's rollback from an image. It returns nil if there was none, or if the image was approved
// afterwards.
func (m *machine) rollbackFrom(image string) *shootv1alpha1.Rollback {
	rollback := m.status.Rollback
	if rollback == nil || rollback.Image != image || m.verdicts.Records[image].Approved.After(rollback.Time.Time) {
		return nil
	}
	return rollback
}

// barred reports whether the shoot must not take an image now, because it has gone back from it before.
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
