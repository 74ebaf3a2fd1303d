package rollout_test

import (
	"fmt"
	"slices"
	"time"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

// slack covers the time from one look to the next, and a pod's start.
const slack = 8 * time.Minute

// referee checks the six promises. It keeps its own books from what really runs and fails, and reads no shoot's status.
type referee struct {
	world  *world
	policy rollout.Policy
	// sweep is the time between two checks of all shoots. Moves and decisions are checked as they happen.
	sweep time.Duration
	// broken holds the first violation of each promise, by its number.
	broken map[int]string

	stays  map[*shoot]map[string]*stay
	images map[string]*history
	trials map[slotImage]*trial
	// calmSince is when the verdicts last became usable or the operator's lists changed.
	calmSince time.Time
}

type slotImage struct {
	slot  rollout.Slot
	image string
}

// stay is one shoot's time on one image.
type stay struct {
	since time.Time
	// moved is false for a new shoot's image. back lists the images that a rollback may bring back.
	moved, failedBefore bool
	back                []string
	// placed is set while the shoot needs a place, and urgent if it took that to leave a denied image.
	placed, urgent bool
	// failingSince, workingSince and blindSince are zero unless that has held without a break.
	failingSince, workingSince, blindSince time.Time
	// left holds the images that the shoot has gone back from.
	left map[string]time.Time
}

// history is what has happened to one image on the seed.
type history struct {
	moves int
	// blamed holds the rollbacks that must count towards a halt. everFailed holds every shoot that went back while failing.
	blamed, everFailed map[*shoot]bool
	approved, halted   time.Time
	hurt               map[*shoot]bool
	// longestHurt is for the shoots that had a way back, and longestStranded for those that had none.
	longestHurt, longestStranded time.Duration
}

// trial is what has happened to one image in one slot.
type trial struct {
	proven     time.Time
	untilProof time.Duration
	// atMost and atLeast bound the clock.
	atMost, atLeast         time.Duration
	lastAtMost, lastAtLeast time.Time
	rolledBack              map[*shoot]bool
}

func (w *world) addReferee() *referee {
	w.referee = &referee{
		world: w, sweep: tick, broken: map[int]string{},
		stays: map[*shoot]map[string]*stay{}, images: map[string]*history{}, trials: map[slotImage]*trial{},
	}
	w.referee.restarted()
	return w.referee
}

func (r *referee) require(promise int, kept bool, s *shoot, image, otherwise string) {
	if !kept && r.broken[promise] == "" {
		r.broken[promise] = fmt.Sprintf("%s, %s, %s: %s", r.world.now.Format(time.DateTime), s.name, image, otherwise)
	}
}

func (r *referee) history(image string) *history {
	if r.images[image] == nil {
		r.images[image] = &history{blamed: map[*shoot]bool{}, everFailed: map[*shoot]bool{}, hurt: map[*shoot]bool{}}
	}
	return r.images[image]
}

func (r *referee) trial(slot rollout.Slot, image string) *trial {
	key := slotImage{slot, image}
	if r.trials[key] == nil {
		r.trials[key] = &trial{rolledBack: map[*shoot]bool{}}
	}
	return r.trials[key]
}

func (r *referee) denied(image string) bool { return slices.Contains(r.policy.Denied, image) }

func (r *referee) approved(image string) bool { return slices.Contains(r.policy.Approved, image) }

func (r *referee) restarted() {
	if r == nil {
		return
	}
	policy := rollout.PolicyOf(r.world.config)
	for _, image := range policy.Approved {
		if !r.approved(image) {
			r.history(image).approved = r.world.now
			clear(r.history(image).blamed)
		}
	}
	if r.world.unusable || !slices.Equal(policy.Approved, r.policy.Approved) || !slices.Equal(policy.Denied, r.policy.Denied) {
		r.calmSince = r.world.now
	}
	r.policy = policy
}

// verdictsLost gives up what only the verdicts could know: the clocks, and the rollbacks of shoots that have moved on.
func (r *referee) verdictsLost() {
	if r == nil {
		return
	}
	for _, trial := range r.trials {
		trial.atLeast = 0
		clear(trial.rolledBack)
	}
	for _, history := range r.images {
		clear(history.blamed)
	}
	r.calmSince = r.world.now
}

func (r *referee) stay(s *shoot, name string) *stay {
	if r.stays[s] == nil {
		r.stays[s] = map[string]*stay{}
	}
	if r.stays[s][name] == nil {
		r.stays[s][name] = &stay{left: map[string]time.Time{}}
	}
	return r.stays[s][name]
}

func (s *shoot) failing(name string) bool {
	return s.observe(rollout.Question{Name: name}).Health == shootv1alpha1.HealthFailing
}

// moves is told of each change of an image, with the verdicts that the decision began with.
func (r *referee) moves(s *shoot, subject rollout.Subject, to string, verdicts *rollout.Verdicts) {
	if r == nil {
		return
	}
	now, name, from, old := r.world.now, subject.Name, subject.Deployed.Reference, r.stay(s, subject.Name)
	state, failing := verdicts.StateOf(subject.Slot, to), s.failing(name)
	settled := subject.Arrival == rollout.Settled && !subject.Pinned
	forward := to == subject.Offered.Reference && (s.requested || r.denied(from))
	returns := settled && (!forward || slices.Contains(old.back, to))
	next := &stay{since: now, moved: from != "" && !subject.Pinned, failedBefore: failing, left: old.left}
	if s.hurt(name) {
		r.noteHurt(s, name)
	}
	r.stays[s][name] = next
	r.history(to).moves++

	r.require(3, subject.Pinned || state != rollout.Halted || (returns && failing), s, to, "it moved to a halted image")
	r.require(4, !r.denied(to) || (returns && failing), s, to, "it moved to a denied image")
	if builtFor, ok := imageref.Release(to); ok && boundBySkew(name) {
		r.require(1, builtFor.Serves(s.minor), s, to, "it got an image that cannot serve its minor")
	}

	if returns {
		old.left[from] = now
		if failing {
			r.history(from).everFailed[s] = true
		}
		if s.hurt(name) && !old.failingSince.IsZero() && now.Sub(old.failingSince) >= r.policy.Deadline-2*tick && !forward && !r.denied(from) {
			r.history(from).blamed[s] = r.history(from).blamed[s] || (old.moved && !old.failedBefore && !r.world.unusable)
			if old.placed && !old.urgent && !r.world.unusable {
				r.trial(subject.Slot, from).rolledBack[s] = true
			}
		}
	}
	if returns && (!forward || !r.denied(from)) {
		return
	}
	if from != "" && !subject.Pinned {
		next.back = append(slices.Clip(old.back), from)
		if subject.Arrival == rollout.Transferred && boundBySkew(name) && slices.ContainsFunc(next.back, func(image string) bool {
			builtFor, _ := imageref.Release(image)
			return !builtFor.Serves(s.minor)
		}) {
			next.back = nil
		}
	}
	if subject.Arrival == rollout.Created && forward && !subject.Pinned && r.hasProven(subject.Slot, verdicts) {
		next.moved, settled = !state.Trusted(), true
	}
	if settled && !returns && !state.Trusted() && !failing {
		next.placed, next.urgent = true, r.denied(from)
		r.checkPlaces(s, subject, to)
	}
}

func (r *referee) hasProven(slot rollout.Slot, verdicts *rollout.Verdicts) bool {
	for image := range verdicts.Trials[slot] {
		if verdicts.StateOf(slot, image).Trusted() {
			return true
		}
	}
	return false
}

func (r *referee) checkPlaces(s *shoot, subject rollout.Subject, image string) {
	now, name := r.world.now, subject.Name
	urgent, trial := r.stay(s, name).urgent, r.trial(subject.Slot, image)
	taken := 1 + len(trial.rolledBack)
	for _, other := range r.world.shoots {
		if other == s || other.minor != s.minor || other.deployed[name] != image {
			continue
		}
		stay := r.stay(other, name)
		if starting := now.Sub(stay.since) < r.policy.Steady(); stay.placed && (starting || (!urgent && !stay.urgent)) {
			taken++
		}
	}
	r.require(2, taken <= r.policy.Canaries, s, image, "too many shoots are at risk")
	r.require(2, s.awake() && !slices.Contains(s.unused, name), s, image, "a shoot that runs nothing took a place")

	stoodStill := now.Sub(r.world.entry(name, s.minor).since) >= r.policy.Soak && now.Sub(trial.lastAtLeast) >= r.policy.Soak-slack
	r.require(5, urgent || slices.Contains(r.policy.Purposes, s.purpose) || stoodStill || now.Sub(r.calmSince) < r.policy.Soak,
		s, image, "a shoot of another purpose tried it while the clock ran")
}

// decided is told of each decision that was written whole.
func (r *referee) decided(s *shoot, subjects []rollout.Subject, verdicts *rollout.Verdicts) {
	if r == nil || !s.requested || s.phase == rollout.Leaving {
		return
	}
	for _, subject := range subjects {
		name, offered := subject.Name, subject.Offered.Reference
		stay, state := r.stay(s, name), verdicts.StateOf(subject.Slot, offered)
		if subject.Arrival == rollout.Transferred {
			stay.placed = false
		}
		if subject.Pinned {
			stay.back, stay.placed, stay.moved = nil, false, false
		}
		if s.deployed[name] == offered || s.deployed[name] != subject.Deployed.Reference || subject.Arrival != rollout.Settled || stay.since.Equal(r.world.now) {
			continue
		}

		left, hasLeft := stay.left[offered]
		open := !state.Stopped() && !r.denied(offered)
		r.require(4, !open || hasLeft || !s.hasEvidence(name) || !s.hurt(name), s, offered, "a failing shoot was held")
		r.require(5, !open || hasLeft || r.world.unusable || state != rollout.Proven, s, offered, "a shoot was held from a proven image")
		if history := r.history(offered); r.approved(offered) && !r.denied(offered) && !r.world.unusable && left.Before(history.approved) {
			r.require(6, state == rollout.Halted && r.failuresSince(offered, history.approved) >= r.policy.Canaries, s, offered, "a shoot was held from an approved image")
		}
	}
}

func (r *referee) failuresSince(image string, since time.Time) (count int) {
	for s := range r.history(image).everFailed {
		for _, stay := range r.stays[s] {
			if stay.left[image].After(since) {
				count++
			}
		}
	}
	return count
}

// stepped checks what must not last.
func (r *referee) stepped() {
	if r == nil || r.world.now.Unix()%int64(r.sweep.Seconds()) != 0 {
		return
	}
	for _, s := range r.world.shoots {
		for _, name := range s.names {
			stay := r.stay(s, name)
			r.keepBooks(s, name, stay)
			r.checkStay(s, name, stay)
		}
	}
	for _, entry := range r.world.vector {
		r.checkHalt(entry.slot, entry.offered)
	}
}

// noteHurt looks back for how long the image has been failing in the shoot, up to a day.
func (r *referee) noteHurt(s *shoot, name string) {
	image, age, lasted := s.deployed[name], r.world.now.Sub(s.started[name]), time.Duration(0)
	history, flaw := r.history(image), r.world.flaws[image]
	for lasted < min(age, day) && flaw(s, age-lasted-tick) {
		lasted += tick
	}
	history.hurt[s] = true
	if r.stay(s, name).back != nil {
		history.longestHurt = max(history.longestHurt, lasted)
	} else {
		history.longestStranded = max(history.longestStranded, lasted)
	}
}

func (r *referee) keepBooks(s *shoot, name string, stay *stay) {
	now, image := r.world.now, s.deployed[name]
	track := func(since *time.Time, holds bool) {
		if !holds {
			*since = time.Time{}
		} else if since.IsZero() {
			*since = now
		}
	}
	evidence, hurt := s.hasEvidence(name), s.hurt(name)
	track(&stay.failingSince, evidence && hurt)
	track(&stay.workingSince, evidence && !hurt && !s.failing(name))
	track(&stay.blindSince, !evidence)
	if hurt {
		r.noteHurt(s, name)
	}

	if image != r.world.offered(name, s.minor) || (name == manager && s.pin != "" && !r.denied(s.pin)) {
		return
	}
	trial := r.trial(s.slot(name), image)
	// A look cannot see that evidence was missing for a moment since the last one.
	if s.awake() && !hurt && !trial.lastAtMost.Equal(now) {
		trial.atMost, trial.lastAtMost = trial.atMost+r.sweep, now
	}
	if !stay.workingSince.IsZero() && now.Sub(stay.workingSince) > 3*slack && !r.world.unusable && !trial.lastAtLeast.Equal(now) &&
		!r.world.verdicts.StateOf(s.slot(name), image).Stopped() {
		trial.atLeast, trial.lastAtLeast = trial.atLeast+r.sweep, now
	}
}

func (r *referee) checkStay(s *shoot, name string, stay *stay) {
	now, image, slot := r.world.now, s.deployed[name], s.slot(name)
	state, history, trial := r.world.verdicts.StateOf(slot, image), r.history(image), r.trial(slot, image)
	lasted := func(since time.Time, limit time.Duration) bool {
		return !since.IsZero() && now.Sub(since) > limit+slack
	}
	calm := now.Sub(r.calmSince) > slack
	watched := stay.back != nil && now.Sub(stay.since) < day

	r.require(1, !watched || !lasted(stay.failingSince, r.policy.Deadline), s, image, "it fails, and the shoot has not returned")

	if state.Trusted() || (stay.urgent && lasted(stay.workingSince, r.policy.Steady())) {
		stay.placed = false
	}
	if stay.placed && (!s.awake() || lasted(stay.blindSince, 6*r.policy.Deadline+r.policy.Steady())) {
		// It may stay where nothing else is left to return to.
		r.require(2, stay.back == nil || slices.ContainsFunc(stay.back, func(back string) bool { return r.world.verdicts.StateOf(slot, back).Stopped() }),
			s, image, "a canary without evidence has not returned")
		stay.placed = false
	}

	if state != rollout.Halted {
		history.halted = time.Time{}
	} else if history.halted.IsZero() {
		history.halted = now
		r.require(3, len(history.everFailed) >= r.policy.Canaries, s, image, "it was halted with too few rollbacks")
	}
	r.require(3, !watched || !s.awake() || !lasted(history.halted, 0) || !lasted(s.started[name], 0), s, image, "it is halted, and the shoot has not returned")

	if offered := r.world.offered(name, s.minor); r.denied(image) && s.awake() && calm && lasted(s.started[name], 0) {
		_, hasLeft := stay.left[offered]
		proven := r.trial(slot, offered).proven
		r.require(4, hasLeft || !r.world.verdicts.StateOf(slot, offered).Trusted() || r.denied(offered) || !lasted(proven, 0), s, image, "it is denied, and the shoot is kept on it")
	}

	if state == rollout.Proven && trial.proven.IsZero() {
		trial.proven, trial.untilProof = now, now.Sub(r.world.entry(name, s.minor).since)
		promise := 5
		if !history.approved.IsZero() {
			promise = 6
		}
		r.require(promise, trial.atMost >= r.policy.Soak-slack, s, image, "it is proven without its soak")
	}
	r.require(5, state != rollout.OnTrial || trial.atLeast < r.policy.Soak*5/4+slack, s, image, "it has soaked, and is not proven")
	r.require(6, state != rollout.Approved || r.approved(image), s, image, "its approval outlasts the list")

}

func (r *referee) checkHalt(slot rollout.Slot, image string) {
	history, blamed := r.history(image), 0
	for _, counts := range history.blamed {
		if counts {
			blamed++
		}
	}
	if blamed >= r.policy.Canaries && blamed*10 > history.moves*5/4 {
		r.require(3, r.world.verdicts.StateOf(slot, image).Stopped(), &shoot{name: "the seed"}, image, "it has failed in enough shoots, and is not halted")
	}
}
