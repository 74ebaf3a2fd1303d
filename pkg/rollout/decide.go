// Package rollout decides which image a shoot runs, so that no change of an image leaves a shoot broken.
//
// Decide is a state machine for one image of one shoot. It takes the shoot's status and the seed's Verdicts, and returns their
// next values. It has no client and no clock, and reads no other shoot. docs/operations/rollouts.md has the state diagram.
//
// The package uses these words:
//   - A move gives one of a shoot's images another reference.
//   - The vector offers the image that it lists for the shoot's Kubernetes version.
//   - A place is the right to try an unproven image. A shoot that has one is a canary.
//   - A watch is the part of the status that tracks an image's health and the last good image.
//   - A look is one check of an image's health.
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
	// Look checks the images and renders nothing. It can only replace an image in the stored objects, for a rollback or a denial.
	Look Occasion = iota
	// Retry renders the objects anew. A shoot that can wait for a new image keeps its present one.
	Retry
	// Request is a reconcile that gardenlet has asked for.
	Request
)

// Phase is where a shoot is in its life.
type Phase int

const (
	// Awake is a running shoot.
	Awake Phase = iota
	// WakingUp is a shoot that is waking up, and has no Nodes yet.
	WakingUp
	// Hibernating is a shoot that is hibernated, or is about to be.
	Hibernating
	// Leaving is a shoot that is being migrated or deleted, and still runs.
	Leaving
	// Removed is a shoot whose objects are deleted from this seed, in this decision or an earlier one.
	Removed
)

// Arrival says whether a shoot can wait for an image to be proven, and if not, why.
type Arrival int

const (
	// Settled is a shoot that already runs an image in the Slot, and so can wait.
	Settled Arrival = iota
	// Created is a new shoot, which has no image yet.
	Created
	// Transferred is a shoot that comes from another Slot or another seed, or whose present image cannot serve its settings.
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

// Subject is the image that a decision is about.
type Subject struct {
	// Name is the image's key in the status.
	Name    string
	Slot    Slot
	Arrival Arrival
	// Offered is the vector's image or the shoot's pin. It may be zero in a Look while the shoot's input is refused.
	Offered Image
	Pinned  bool
	BuiltIn Image
	// Deployed is the image in the ManagedResources, and Recorded the one in the status. They differ if the process ended between
	// the two writes.
	Deployed Image
	Recorded shootv1alpha1.Image
	// Accepts reports whether an image can run with the shoot's settings.
	Accepts func(image string) bool
}

// Seed is what a decision knows of the seed.
type Seed struct {
	Verdicts *Verdicts
	// ReadOnly is set while changes to the Verdicts cannot be stored. Verdicts then holds the last known ones.
	ReadOnly bool
}

// Decision is the next state. Store the Verdicts first, then the objects, and the status last. That order claims a place before
// its image is deployed, and keeps the last good image in the status until the new image is written.
type Decision struct {
	// Status holds the image to deploy, and the caller fills in its Reason. Its Image is empty if every image is denied.
	Status shootv1alpha1.Image
	// Verdicts is the same pointer as the Seed's if nothing has changed.
	Verdicts *Verdicts
	Events   []Event
	// Warning is set for a shoot that cannot wait, and gets an image that is not proven.
	Warning string
	// NextLook is the longest time until the next decision, or zero if none is due.
	NextLook time.Duration
}

// Event is a Kubernetes event to record.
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

	// seen caches the observation of the deployed image. It is nil until observe is called.
	seen    *Observation
	events  []Event
	warning string
	// returnedFrom is the image that this decision goes back from. placeToFree is set if the next decision must free a place.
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

// run sets the shoot's image and its watch, which is nil for an image that is not watched.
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

// resume loads the state from the status. If the objects hold another image, an earlier process ended before it wrote the status,
// and resume repeats the transition that this process made.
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

// nextLook returns the time until the next look. It is short while an image starts or fails, and half a deadline while no change
// is expected.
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
		// A watch without a move gets no frequent looks. All shoots of a seed may begin one at the same time, and none of them
		// has a last good image to return to quickly.
		return watch.Health == shootv1alpha1.HealthWorking && watch.Moved
	}
}
