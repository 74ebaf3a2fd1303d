// Package rollout decides which image a shoot runs, so that no change of an image leaves it broken.
//
// Decide is a state machine for one image of one shoot. Its state is the shoot's status and the seed's Verdicts, and it
// returns the next ones. It has no client and no clock, and looks at no other shoot. docs/operations/rollouts.md draws the states.
package rollout

import (
	"fmt"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
)

// Occasion is the reason for a decision.
type Occasion int

const (
	// Look renders nothing. It can only replace an image in the stored objects, for a rollback or a denial.
	Look Occasion = iota
	// Retry renders the objects anew, but moves no shoot on that can wait.
	Retry
	// Request is a reconcile that gardenlet has asked for.
	Request
)

// Phase is where a shoot is in its life.
type Phase int

const (
	// Awake runs.
	Awake Phase = iota
	// WakingUp runs, but its nodes are still to come.
	WakingUp
	// Hibernating has stopped, or is about to.
	Hibernating
	// Leaving is being migrated or deleted, and still runs.
	Leaving
	// Removed has no objects left on this seed, or loses them in this decision.
	Removed
)

// Arrival says why a shoot cannot wait for an image's proof.
type Arrival int

const (
	// Settled has an image for its Slot, and can wait.
	Settled Arrival = iota
	// Created has never had this image.
	Created
	// Transferred comes from another Slot or another seed.
	Transferred
)

// Shoot is what a decision knows of the shoot as a whole.
type Shoot struct {
	Namespace string
	Purpose   gardencorev1beta1.ShootPurpose
	Phase     Phase
	Occasion  Occasion
	Now       time.Time
	Observe   Observe
}

// Subject is one of a shoot's images.
type Subject struct {
	// Name is the image's key in the status.
	Name    string
	Slot    Slot
	Arrival Arrival
	// Offered is the vector's image or the shoot's pin. It is zero in a Look while the shoot's input is refused.
	Offered Image
	Pinned  bool
	BuiltIn Image
	// Deployed is what the ManagedResources hold, and Recorded what the status says. They differ after a crash.
	Deployed Image
	Recorded shootv1alpha1.Image
	// Accepts reports whether an image can run with the shoot's settings.
	Accepts func(image string) bool
}

// Seed is what a decision knows of the seed.
type Seed struct {
	Verdicts *Verdicts
	// ReadOnly is set while no change of the Verdicts can be stored. They are then the last known ones.
	ReadOnly bool
}

// Decision is the next state. Store the Verdicts first, then the objects, and the status last: a place is then claimed
// before its image is deployed, and the status keeps the last good image until the new one has been written.
type Decision struct {
	// Status holds the image to deploy. Its Reason is left to the caller. Its Image is empty if every image is denied.
	Status shootv1alpha1.Image
	// Verdicts is the Seed's own unless it has changed.
	Verdicts *Verdicts
	Events   []Event
	// Warning is set for a shoot that cannot wait, and gets an image that is not proven.
	Warning string
	// NextLook is the longest time until the next decision, or zero if none is due.
	NextLook time.Duration
}

// Event is something to tell once.
type Event struct {
	Type, Reason, Note string
}

// Decide returns the next state of one image in one shoot.
func Decide(seed Seed, shoot Shoot, subject Subject) Decision {
	m := &machine{Shoot: shoot, Subject: subject, verdicts: seed.Verdicts, policy: seed.Verdicts.Policy, readOnly: seed.ReadOnly}
	m.resume()
	switch {
	case m.Phase == Removed:
	case m.Pinned && (m.Occasion != Look || m.status.Image == m.Offered.Reference):
		m.run(m.Offered, nil)
	case m.Arrival != Settled:
		m.arrive()
	default:
		m.look()
		if returned := m.goBack(); !returned {
			m.moveOn()
		}
	}
	m.settleWatch()
	m.settlePlaces()
	m.describe()

	decision := Decision{Status: m.status, Verdicts: m.verdicts, Events: m.events, Warning: m.warning, NextLook: m.nextLook()}
	if seed.ReadOnly {
		decision.Verdicts = seed.Verdicts
	}
	return decision
}

// machine is one run of Decide.
type machine struct {
	Shoot
	Subject
	policy   Policy
	readOnly bool

	// status and verdicts are the state, which each transition advances.
	status   shootv1alpha1.Image
	verdicts *Verdicts

	// seen is the observation of the deployed image, once there is one.
	seen    *Observation
	events  []Event
	warning string
	// returnedFrom is the image that this decision goes back from, and placeToFree is set if the next one frees a place.
	returnedFrom string
	placeToFree  bool
}

func (m *machine) running() Image {
	return Image{m.status.Image, m.status.Executable}
}

func (m *machine) state(image Image) State {
	return m.verdicts.StateOf(m.Slot, image.Reference)
}

func (m *machine) awake() bool {
	return m.Phase == Awake || m.Phase == WakingUp
}

// run gives the shoot an image, with the watch that goes with it.
func (m *machine) run(image Image, watch *shootv1alpha1.Watch) {
	if image.Reference != m.status.Image || watch == nil {
		m.status.StillRunning = nil
	}
	m.status.Image, m.status.Executable, m.status.Watch = image.Reference, image.Executable, watch
}

func (m *machine) inform(reason, format string, args ...any) {
	m.events = append(m.events, Event{corev1.EventTypeNormal, reason, fmt.Sprintf(format, args...)})
}

func (m *machine) alarm(reason, format string, args ...any) {
	m.events = append(m.events, Event{corev1.EventTypeWarning, reason, fmt.Sprintf(format, args...)})
}

// resume starts from the status, and catches up with objects that were written by a process that ended before the status was.
func (m *machine) resume() {
	m.status = *m.Recorded.DeepCopy()
	m.inherit()

	watch := m.status.Watch
	place, claimed := m.verdicts.Trials[m.Slot][m.Deployed.Reference].Places[m.Namespace]
	claimed = claimed && !place.RolledBack
	switch {
	case m.Deployed.Reference == "":
		m.run(Image{}, nil)
	case m.status.Image == m.Deployed.Reference:
		m.run(m.Deployed, watch)
	case m.status.Image == "" && !claimed:
		m.run(m.Deployed, nil)
	case watch != nil && watch.Health == shootv1alpha1.HealthFailing && (m.Deployed.Reference != m.Offered.Reference || m.Deployed.Reference == watch.LastGood):
		m.rollBack(m.Deployed)
	case watch != nil && watch.Place != "" && m.Deployed.Reference == watch.LastGood:
		m.giveUp(m.Deployed)
	default:
		watch = m.watchAfterMove(m.Deployed, Observation{Health: m.recordedHealth()})
		if claimed {
			watch.Place = m.placeForMove()
		}
		m.run(m.Deployed, watch)
	}
}

func (m *machine) recordedHealth() shootv1alpha1.Health {
	if m.status.Watch == nil {
		return ""
	}
	return m.status.Watch.Health
}

// nextLook is soon while an image starts or fails, and after half a deadline while nothing is expected to change.
func (m *machine) nextLook() time.Duration {
	watch := m.status.Watch
	switch {
	case m.Phase == Removed:
		return 0
	case m.placeToFree:
		return m.policy.Interval()
	case m.Phase == Hibernating:
		return 0
	case watch != nil && m.unsettled(watch):
		return m.policy.Interval()
	case watch != nil || m.state(m.running()) == Denied:
		return max(m.policy.Steady(), m.policy.Interval())
	default:
		return 0
	}
}

func (m *machine) unsettled(watch *shootv1alpha1.Watch) bool {
	switch watch.Health {
	case shootv1alpha1.HealthFailing:
		return watch.Failed.Duration < m.policy.Deadline
	case shootv1alpha1.HealthUnknown:
		return m.Now.Sub(watch.HealthSince.Time) < m.policy.Deadline
	default:
		// All shoots of a seed may begin a watch without a move at once, and none of them has a last good image to hurry to.
		return watch.Health == shootv1alpha1.HealthWorking && watch.Moved
	}
}
