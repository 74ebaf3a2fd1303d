package rollout

import (
	"cmp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
)

// observe asks how the deployed image is doing, at most once in a decision.
func (m *machine) observe() Observation {
	if m.seen != nil {
		return *m.seen
	}
	m.seen = &Observation{Reason: "the shoot hibernates"}
	if m.Phase != Hibernating {
		question := Question{Name: m.Name, Image: m.status.Image, Grace: m.policy.Steady(), Now: m.Now}
		if watch := m.status.Watch; watch != nil {
			question.Moved, question.Since, question.EgressFailedBefore = watch.Since.Time, watch.HealthSince.Time, watch.EgressFailedBefore
		}
		*m.seen = m.Observe(question)
	}
	return *m.seen
}

// look advances the Health of a watched image. A request leaves that to the next Look, so that it writes nothing extra.
func (m *machine) look() {
	watch := m.status.Watch
	if watch == nil {
		return
	}
	if m.Occasion == Request && m.Phase != Hibernating {
		if m.Phase == WakingUp && withoutEvidence(watch.Health) {
			watch.HealthSince = metav1.NewMicroTime(m.Now) // the pods start now
		}
		return
	}
	seen, before := m.observe(), watch.Health
	elapsed := m.Now.Sub(watch.HealthSince.Time)
	become := func(health shootv1alpha1.Health) {
		watch.Health, watch.HealthSince = health, metav1.NewMicroTime(m.Now)
	}

	switch {
	case seen.Health == shootv1alpha1.HealthFailing:
		// Nothing is known of the time before the first failing look, nor of a long gap between two.
		if before != shootv1alpha1.HealthFailing {
			elapsed = m.policy.Interval()
		}
		watch.Failed.Duration = min(watch.Failed.Duration+min(max(elapsed, 0), m.policy.Steady()), m.policy.Deadline)
		become(shootv1alpha1.HealthFailing)
	case seen.Health == shootv1alpha1.HealthWorking && (before == shootv1alpha1.HealthWorking || before == shootv1alpha1.HealthSteady):
		if elapsed >= m.policy.Steady() {
			watch.Health = shootv1alpha1.HealthSteady
		}
	case seen.Health == shootv1alpha1.HealthWorking:
		become(shootv1alpha1.HealthWorking)
	case withoutEvidence(before):
		watch.Health = healthWithout(seen)
	default:
		become(healthWithout(seen))
	}

	watch.Reason, watch.Notice, m.status.StillRunning = seen.Reason, seen.Notice, seen.Others
	if watch.Moved && watch.Until == nil && seen.Health != "" {
		watch.Until = &metav1.Time{Time: m.Now.Add(day)}
	}
	if watch.Health == shootv1alpha1.HealthSteady {
		m.soak(watch.HealthSince.Add(m.policy.Steady()))
	}
}

func withoutEvidence(health shootv1alpha1.Health) bool {
	return health == shootv1alpha1.HealthUnknown || health == shootv1alpha1.HealthUnused
}

func healthWithout(evidence Observation) shootv1alpha1.Health {
	if evidence.Unused {
		return shootv1alpha1.HealthUnused
	}
	return shootv1alpha1.HealthUnknown
}

// soak advances the Slot's clock by the time for which the image was steady here, and that no other shoot has added.
func (m *machine) soak(steadySince time.Time) {
	image := m.status.Image
	if m.readOnly || image != m.Offered.Reference || m.Pinned || m.state(m.Offered).Stopped() || m.verdicts.proven(m.Slot, image) {
		return
	}
	m.noteOffer()
	trial := m.verdicts.Trials[m.Slot][image]
	elapsed := min(m.Now.Sub(steadySince), m.Now.Sub(trial.Progress), m.policy.Deadline)
	proven := trial.Soaked+elapsed >= m.policy.Soak
	// However many shoots watch the image, the clock is written only a few times in a deadline.
	if !proven && elapsed < m.policy.Steady()/2 {
		return
	}
	m.verdicts = m.verdicts.withTrial(m.Slot, image, func(trial *Trial) {
		trial.Soaked += elapsed
		trial.Progress, trial.Proven = m.Now, proven
		if proven {
			trial.Places = nil
		}
	})
	if proven {
		m.inform("ImageProven", "%s is proven for Kubernetes %s: it has been steady for %s", image, m.Slot.Minor(), m.policy.Soak)
	}
}

// noteOffer opens the Trial of an image that the leader did not find on offer at its start.
func (m *machine) noteOffer() {
	if !m.Pinned && m.Offered.Reference != "" && !m.verdicts.Trials[m.Slot][m.Offered.Reference].Offered {
		m.verdicts = m.verdicts.withTrial(m.Slot, m.Offered.Reference, func(trial *Trial) { trial.offer(m.Offered, m.Now) })
	}
}

func (m *machine) newWatch() *shootv1alpha1.Watch {
	return &shootv1alpha1.Watch{Since: metav1.NewTime(m.Now), Health: shootv1alpha1.HealthUnknown, HealthSince: metav1.NewMicroTime(m.Now)}
}

// watchAfterMove returns the watch for the image that the shoot moves to, given what it saw before the move.
func (m *machine) watchAfterMove(target Image, before Observation) *shootv1alpha1.Watch {
	watch := m.newWatch()
	watch.Moved, watch.FailedBefore, watch.EgressFailedBefore = true, before.Health == shootv1alpha1.HealthFailing, before.EgressFailing
	watch.Health = healthWithout(before)

	// An image that is still being watched has not become the last good one.
	lastGood := m.lastGood()
	if lastGood.Reference == "" || lastGood.Reference == target.Reference || (m.state(lastGood).Stopped() && !watch.FailedBefore) {
		lastGood = m.running()
	}
	setLastGood(watch, lastGood)
	return watch
}

func (m *machine) lastGood() Image {
	watch := cmp.Or(m.status.Watch, &shootv1alpha1.Watch{})
	return Image{watch.LastGood, watch.LastGoodExecutable}
}

func setLastGood(watch *shootv1alpha1.Watch, image Image) {
	watch.LastGood, watch.LastGoodExecutable = image.Reference, image.Executable
}

// settleWatch begins the watch of an unproven image that the shoot has without a move, and ends one that is over.
func (m *machine) settleWatch() {
	image, watch := m.status.Image, m.status.Watch
	if m.Phase == Removed || image == "" || (m.Pinned && image == m.Offered.Reference) {
		return
	}
	m.noteOffer()
	offered := image == m.Offered.Reference
	// The watch of an approved image goes on, so that it has earned its proof by the time the approval is withdrawn.
	proven := m.verdicts.proven(m.Slot, image) || (!offered && m.state(m.running()) == Approved)

	switch {
	case watch == nil && ((offered && !proven) || m.failsOnHalted()):
		m.status.Watch = m.newWatch()
	case watch == nil:
	case proven && (!watch.Moved || m.dayIsOver(watch)):
		m.run(m.running(), nil)
	case proven || (watch.Place == shootv1alpha1.PlaceUntilSteady && watch.Health == shootv1alpha1.HealthSteady):
		watch.Place = ""
	}
	// Objects that are rendered anew may need what the last good image cannot do, such as another kind of credentials.
	if lastGood := m.lastGood().Reference; lastGood != "" && m.Occasion != Look && !m.Accepts(lastGood) {
		setLastGood(m.status.Watch, Image{})
	}

	// A rollback matters while the shoot may come back to that image.
	rollback := m.status.Rollback
	if rollback != nil && m.status.Watch == nil && m.Offered.Reference != "" && m.Now.Sub(rollback.Time.Time) > day &&
		(rollback.Image == image || rollback.Image != m.target().Reference) {
		m.status.Rollback = nil
	}
}

// failsOnHalted finds a shoot that got an image while it was proven, and has no watch that would take it back.
// The vector may go on offering that image, so the shoot would have no other to move on to.
func (m *machine) failsOnHalted() bool {
	return m.Occasion == Request && m.status.Image == m.Deployed.Reference && m.state(m.running()) == Halted &&
		m.observe().Health == shootv1alpha1.HealthFailing
}

// dayIsOver is false while the image is failing, so that a failure on the last minute still ends in a rollback.
func (m *machine) dayIsOver(watch *shootv1alpha1.Watch) bool {
	return watch.Until != nil && !m.Now.Before(watch.Until.Time) && watch.Health != shootv1alpha1.HealthFailing
}
