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

// look updates the Health of a watched image. A Request leaves that to the next Look, so that it makes no extra write.
func (m *machine) look() {
	watch := m.status.Watch
	if watch == nil {
		return
	}
	if m.Occasion == Request && m.Phase != Hibernating {
		if m.Phase == WakingUp && withoutEvidence(watch.Health) {
			watch.HealthSince = metav1.NewMicroTime(m.Now) // The pods start only now, so the time without evidence starts again.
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
		// Add the time since the previous look to the time for which the image has failed. The first failing look adds one
		// interval, and a long gap at most half a deadline, because nobody saw what happened in between.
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

// soak adds the time for which the image was steady in this shoot to the Trial, and proves the image once that reaches the soak.
// Time that another shoot has already added is not added again.
func (m *machine) soak(steadySince time.Time) {
	image := m.status.Image
	if m.readOnly || image != m.Offered.Reference || m.Pinned || m.state(m.Offered).Stopped() || m.verdicts.proven(m.Slot, image) {
		return
	}
	m.noteOffer()
	trial := m.verdicts.Trials[m.Slot][image]
	elapsed := min(m.Now.Sub(steadySince), m.Now.Sub(trial.Progress), m.policy.Deadline)
	proven := trial.Soaked+elapsed >= m.policy.Soak
	// Skip small steps, so that the Verdicts are written only a few times per deadline however many shoots watch the image.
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

// noteOffer marks the offered image as offered in its Trial, if Adopt has not done so when the leader started.
func (m *machine) noteOffer() {
	if !m.Pinned && m.Offered.Reference != "" && !m.verdicts.Trials[m.Slot][m.Offered.Reference].Offered {
		m.verdicts = m.verdicts.withTrial(m.Slot, m.Offered.Reference, func(trial *Trial) { trial.offer(m.Offered, m.Now) })
	}
}

func (m *machine) newWatch() *shootv1alpha1.Watch {
	return &shootv1alpha1.Watch{Since: metav1.NewTime(m.Now), Health: shootv1alpha1.HealthUnknown, HealthSince: metav1.NewMicroTime(m.Now)}
}

// watchAfterMove returns the watch for the image that the shoot moves to. before is the observation of the image that it leaves.
func (m *machine) watchAfterMove(target Image, before Observation) *shootv1alpha1.Watch {
	watch := m.newWatch()
	watch.Moved, watch.FailedBefore, watch.EgressFailedBefore = true, before.Health == shootv1alpha1.HealthFailing, before.EgressFailing
	watch.Health = healthWithout(before)

	// A watched image is known to be good only if it is trusted and steady here. Otherwise keep the earlier last good image, if
	// that is still usable.
	lastGood := m.lastGood()
	usable := lastGood.Reference != "" && lastGood.Reference != target.Reference && (!m.state(lastGood).Stopped() || watch.FailedBefore)
	if !usable || (m.state(m.running()).Trusted() && m.status.Watch.Health == shootv1alpha1.HealthSteady && !watch.FailedBefore) {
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

// settleWatch starts a watch if the shoot runs an unproven image that it did not get by a move, and ends a watch that is over.
func (m *machine) settleWatch() {
	image, watch := m.status.Image, m.status.Watch
	if m.Phase == Removed || image == "" || (m.Pinned && image == m.Offered.Reference) {
		return
	}
	m.noteOffer()
	offered := image == m.Offered.Reference
	// An approved image stays watched while it is offered, so that it can be proven before the approval is withdrawn.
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
	// Forget a last good image that cannot run the newly rendered objects, for example because they use another kind of
	// credentials.
	if lastGood := m.lastGood().Reference; lastGood != "" && m.Occasion != Look && !m.Accepts(lastGood) {
		setLastGood(m.status.Watch, Image{})
	}

	// Forget a rollback once the shoot can no longer be offered that image, or runs it again without a watch.
	rollback := m.status.Rollback
	if rollback != nil && m.status.Watch == nil && m.Offered.Reference != "" && m.Now.Sub(rollback.Time.Time) > day &&
		(rollback.Image == image || rollback.Image != m.target().Reference) {
		m.status.Rollback = nil
	}
}

// failsOnHalted reports whether the shoot fails on a halted image. A shoot that got the image while it was proven may have no
// watch, and needs one to go back. The vector may still offer that image, so no move would replace it.
func (m *machine) failsOnHalted() bool {
	return m.Occasion == Request && m.status.Image == m.Deployed.Reference && m.state(m.running()) == Halted &&
		m.observe().Health == shootv1alpha1.HealthFailing
}

// dayIsOver reports whether the day after a move has passed. It is false while the image is failing, so that a failure in the
// last minute still ends in a rollback.
func (m *machine) dayIsOver(watch *shootv1alpha1.Watch) bool {
	return watch.Until != nil && !m.Now.Before(watch.Until.Time) && watch.Health != shootv1alpha1.HealthFailing
}
