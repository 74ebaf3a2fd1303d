package rollout

import (
	"fmt"
	"slices"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
)

// candidates lists the images for a shoot that cannot wait, best first.
func (m *machine) candidates() []Image {
	var candidates []Image
	if m.state(m.Offered).Trusted() {
		candidates = append(candidates, m.Offered)
	}
	candidates = append(append(candidates, m.verdicts.trustedIn(m.Slot)...), m.Offered)
	fromOtherSlots := func(others ...Image) {
		for _, image := range others {
			if m.Slot.servedBy(image.Reference) {
				candidates = append(candidates, image)
			}
		}
	}
	if m.Arrival != Settled {
		fromOtherSlots(m.running(), m.lastGood())
	}
	// An operator with a mirror denies the mirror's copy, and the original has the same flaw.
	if !imageref.TagListed(m.policy.Denied, m.BuiltIn.Reference) {
		candidates = append(candidates, m.BuiltIn)
	}
	fromOtherSlots(m.verdicts.trustedIn(m.Slot.previous())...)
	return candidates
}

// first returns the first candidate that meets the condition and accepts the shoot's settings, or the zero Image.
func (m *machine) first(candidates []Image, condition func(Image) bool) Image {
	for _, image := range candidates {
		if image.Reference != "" && condition(image) && m.Accepts(image.Reference) {
			return image
		}
	}
	return Image{}
}

func (m *machine) notStopped(image Image) bool {
	return !m.state(image).Stopped()
}

// open reports whether an image is neither halted nor denied on the seed, nor barred by the shoot's own rollback.
func (m *machine) open(image Image) bool {
	return m.notStopped(image) && !m.barred(image)
}

// arrive chooses the image for a shoot that cannot wait, because it is new, is restored, or changes its Kubernetes minor.
func (m *machine) arrive() {
	m.noteOffer()
	candidates := m.candidates()
	target := m.first(candidates, m.open)
	if target.Reference == "" {
		target = m.first(candidates, m.notStopped)
	}
	if target.Reference == "" {
		target = m.first(candidates, func(image Image) bool { return m.state(image) != Denied })
	}

	switch state := m.state(target); {
	case target.Reference == "":
		m.run(Image{}, nil)
		return
	case state == Halted:
		m.warning = fmt.Sprintf("%s is halted on this seed. The shoot got it because no other image can serve Kubernetes %s.", target.Reference, m.Slot.Minor())
	case !state.Trusted() && target.Reference != m.Offered.Reference:
		m.warning = fmt.Sprintf("The shoot got %s, which is not proven for Kubernetes %s on this seed, because it must not get %s.",
			target.Reference, m.Slot.Minor(), m.Offered.Reference)
	}

	switch {
	case m.status.Image == "" && m.state(target).Trusted():
		m.run(target, nil)
	case m.status.Image == "":
		m.run(target, m.newWatch())
	case m.status.Image == target.Reference:
		m.run(target, m.status.Watch)
	default:
		m.move(target, "", m.observe())
	}
	if watch := m.status.Watch; watch != nil {
		if watch.Place = ""; !m.Slot.servedBy(watch.LastGood) {
			setLastGood(watch, Image{})
		}
	}

	// Let a new shoot become a canary at once, because a test shoot may be deleted before its second reconcile. The Windows image
	// is an exception, because a new shoot has no Windows Node to try it on.
	if m.Arrival == Created && m.Name != images.CloudNodeManagerWindows && m.state(target).Trusted() && m.state(m.Offered) == OnTrial &&
		m.policy.prefers(m.Purpose) && m.obstacleToTrial(m.Offered, Observation{}) == "" {
		m.move(m.Offered, shootv1alpha1.PlaceUntilProven, Observation{})
	}
}

// target returns the image that a settled shoot should move to. That is the offered one, unless the shoot runs a denied image and
// the offered one is halted or denied too.
func (m *machine) target() Image {
	if m.state(m.running()) != Denied || (m.Offered.Reference != "" && !m.state(m.Offered).Stopped()) {
		return m.Offered
	}
	others := slices.Concat([]Image{m.lastGood()}, m.candidates())
	if other := m.first(others, m.notStopped); other.Reference != "" {
		return other
	}
	return m.Offered
}

// moveOn moves the shoot to its target, unless there is an obstacle.
func (m *machine) moveOn() {
	m.noteOffer()
	switch target := m.target(); {
	case target.Reference == "":
	case target.Reference == m.status.Image:
		if m.Occasion != Look {
			m.status.Executable = target.Executable
		}
	case m.obstacle(target) != "":
	case !m.needsPlace(target):
		m.move(target, "", m.before())
	default:
		m.move(target, m.placeForMove(), m.before())
	}
}

func (m *machine) placeForMove() shootv1alpha1.Place {
	if m.state(m.running()) == Denied {
		return shootv1alpha1.PlaceUntilSteady
	}
	return shootv1alpha1.PlaceUntilProven
}

// before returns the observation of the shoot's present image. Observing is costly, so it is done only if the shoot could move in
// this decision.
func (m *machine) before() Observation {
	if m.seen == nil && m.Occasion != Request && m.state(m.running()) != Denied {
		return Observation{Unused: m.Recorded.Rollout != nil && m.Recorded.Rollout.Cause == shootv1alpha1.HoldUnused}
	}
	if m.status.Image != m.Deployed.Reference {
		return Observation{}
	}
	seen := m.observe()
	seen.Unused = seen.Unused && (m.Phase != WakingUp || m.Name == images.CloudNodeManagerWindows)
	return seen
}

// needsPlace reports whether the move to target is a trial. It is none if the target is trusted, if the present image is failing,
// or if the vector offers a canary's last good image again.
func (m *machine) needsPlace(target Image) bool {
	state, denied := m.state(target), m.state(m.running()) == Denied
	if state == Approved || (state == Proven && (m.policy.Canaries > 0 || denied)) {
		return false
	}
	if watch := m.status.Watch; watch != nil && watch.Place == shootv1alpha1.PlaceUntilProven && watch.LastGood == target.Reference {
		return false
	}
	return m.before().Health != shootv1alpha1.HealthFailing
}

// obstacle says what keeps a settled shoot from moving to an image now, or returns "".
func (m *machine) obstacle(target Image) shootv1alpha1.HoldCause {
	switch state := m.state(target); {
	case state == Denied:
		return shootv1alpha1.HoldDenied
	case state == Halted:
		return shootv1alpha1.HoldHalted
	case m.barred(target) && m.failures(target.Reference) == 0:
		return shootv1alpha1.HoldNoEvidence
	case m.barred(target):
		return shootv1alpha1.HoldFailedHere
	}

	denied := m.state(m.running()) == Denied
	if m.needsPlace(target) {
		if cause := m.obstacleToTrial(target, m.before()); cause != "" {
			return cause
		}
	} else if !denied && m.before().Health != shootv1alpha1.HealthFailing {
		if m.Phase == Leaving {
			return shootv1alpha1.HoldNotAwake
		}
		// A halt could not be stored now, so a proven image that turns out to be bad would reach every shoot.
		if m.readOnly {
			return shootv1alpha1.HoldNoVerdicts
		}
	}
	if m.Occasion != Request && (!denied || !m.Accepts(target.Reference)) {
		return shootv1alpha1.HoldNotRequested
	}
	return ""
}

// obstacleToTrial says why the shoot cannot become a canary for an image, or returns "".
func (m *machine) obstacleToTrial(target Image, before Observation) shootv1alpha1.HoldCause {
	denied := m.state(m.running()) == Denied
	trial := m.verdicts.Trials[m.Slot][target.Reference]
	stalled := trial.Offered && m.Now.Sub(trial.Progress) >= m.policy.Soak
	// Count the places of the other shoots. A shoot on a denied image does not count canaries that are steady, because they keep
	// their places for the whole soak, and it must not wait that long.
	others := slices.DeleteFunc(m.verdicts.canaries(m.Slot, target.Reference, m.Now), func(namespace string) bool {
		return namespace == m.Namespace || (denied && trial.Places[namespace].Steady)
	})

	switch {
	case before.Unused:
		return shootv1alpha1.HoldUnused
	case m.policy.Canaries == 0 && !denied:
		return shootv1alpha1.HoldNeedsApproval
	case !m.awake():
		return shootv1alpha1.HoldNotAwake
	case m.readOnly:
		return shootv1alpha1.HoldNoVerdicts
	case len(others) >= m.policy.places() || (!denied && !stalled && !m.policy.prefers(m.Purpose)):
		return shootv1alpha1.HoldUnproven
	default:
		return ""
	}
}

// move gives the shoot another image. settlePlaces then claims the place, if there is one.
func (m *machine) move(target Image, place shootv1alpha1.Place, before Observation) {
	watch := m.watchAfterMove(target, before)
	watch.Place = place
	if _, claimed := m.verdicts.Trials[m.Slot][target.Reference].Places[m.Namespace]; !claimed {
		m.verdicts = m.verdicts.withRecord(target.Reference, func(record *Record) { record.Moves++ })
	}
	if place != "" {
		m.inform("ImageOnTrial", "The shoot is a canary for %s, in place of %s", target.Reference, m.status.Image)
	}
	m.run(target, watch)
}
