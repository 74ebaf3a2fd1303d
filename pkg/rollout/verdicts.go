package rollout

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// State is the seed's verdict on an image in a Slot.
type State string

// An image has the first of these states that applies to it.
const (
	// Denied is an image that is listed under deniedImages.
	Denied State = "Denied"
	// Halted is an image that has failed in too many shoots of the seed.
	Halted State = "Halted"
	// Approved is an image that is listed under rollout.approved, which counts as proof.
	Approved State = "Approved"
	// Proven is an image that has been steady for the soak in this Slot.
	Proven State = "Proven"
	// OnTrial is any other image.
	OnTrial State = "OnTrial"
)

// Trusted reports whether a shoot may take the image without a place.
func (s State) Trusted() bool { return s == Approved || s == Proven }

// Stopped reports whether no shoot should move to the image.
func (s State) Stopped() bool { return s == Denied || s == Halted }

// Verdicts is what a seed knows about its images. It names only the canaries and the shoots that were rolled back; each shoot's
// last good image is in its own status. A Verdicts value is never changed, so goroutines may share it. Every change returns a
// copy.
type Verdicts struct {
	FormatVersion int `json:"formatVersion"`
	// Policy is the leader's Policy. It is stored here so that ccmctl needs no configuration to read the verdicts.
	Policy Policy `json:"policy"`
	// Trials holds what is known in each Slot, by the image's reference.
	Trials map[Slot]map[string]Trial `json:"trials,omitempty"`
	// Records holds what is known across the seed, by the image's reference.
	Records map[string]Record `json:"records,omitempty"`
	// Inherited holds the canaries of format 1, by namespace and image name, until their status has their last good image.
	Inherited map[string]map[string]InheritedCanary `json:"inherited,omitempty"`

	// fromFormat1 is set until a leader has adopted verdicts of that format.
	fromFormat1 bool
}

// Trial is an image's progress towards being proven in one Slot.
type Trial struct {
	// Executable is the path that the operator had configured when the vector last offered this Windows image.
	Executable string `json:"executable,omitempty"`
	// Offered is set while the vector offers the image. LastOffered tells which of the earlier images is the most recent.
	Offered     bool      `json:"offered,omitempty"`
	LastOffered time.Time `json:"lastOffered,omitzero"`
	// Soaked is how long the image has been steady in the Slot. Progress is when Soaked last grew, or when the vector began to
	// offer the image.
	Soaked   time.Duration `json:"soaked,omitempty"`
	Progress time.Time     `json:"progress,omitzero"`
	Proven   bool          `json:"proven,omitempty"`
	// Places holds the canaries by their control plane namespace.
	Places map[string]Place `json:"places,omitempty"`
}

// Place is a canary's claim on an unproven image.
type Place struct {
	Renewed time.Time `json:"renewed"`
	// Steady is set while the image is steady in the shoot.
	Steady bool `json:"steady,omitempty"`
	// RolledBack is set once the image has failed in the shoot. The place then never lapses.
	RolledBack bool `json:"rolledBack,omitempty"`
}

// Record holds an image's moves, rollbacks, halt and approval, which count for the whole seed.
type Record struct {
	// Moves counts the shoots that have moved to the image.
	Moves int `json:"moves,omitempty"`
	// RolledBack holds, by namespace, the latest rollbacks that count towards a halt.
	RolledBack map[string]time.Time `json:"rolledBack,omitempty"`
	Halted     time.Time            `json:"halted,omitzero"`
	// Reason is the reason of the latest of those rollbacks.
	Reason string `json:"reason,omitempty"`
	// Approved is when a leader first found the present approval.
	Approved time.Time `json:"approved,omitzero"`
	// ProvenEverywhere is when the image was proven in format 1. That format had no Slots, so the proof counts in all of them.
	ProvenEverywhere time.Time `json:"provenEverywhere,omitzero"`
}

// New returns the Verdicts of a seed that knows nothing yet.
func New(policy Policy) *Verdicts {
	return &Verdicts{FormatVersion: formatVersion, Policy: policy}
}

// StateOf returns the verdict on an image. One that is not known yet is on trial.
func (v *Verdicts) StateOf(slot Slot, image string) State {
	record := v.Records[image]
	switch {
	case v.Policy.denies(image):
		return Denied
	case record.Halted.After(record.Approved):
		return Halted
	case v.Policy.approves(image):
		return Approved
	case v.proven(slot, image):
		return Proven
	default:
		return OnTrial
	}
}

// proven reports whether an image has passed its soak. An approval does not count, because it may be withdrawn.
func (v *Verdicts) proven(slot Slot, image string) bool {
	return v.Trials[slot][image].Proven || !v.Records[image].ProvenEverywhere.IsZero()
}

// trustedIn returns the trusted images of a Slot. The one that the vector offered last comes first.
func (v *Verdicts) trustedIn(slot Slot) (trusted []Image) {
	trials := v.Trials[slot]
	for image, trial := range trials {
		if v.StateOf(slot, image).Trusted() {
			trusted = append(trusted, Image{image, trial.Executable})
		}
	}
	slices.SortFunc(trusted, func(a, b Image) int {
		return cmp.Or(trials[b.Reference].LastOffered.Compare(trials[a.Reference].LastOffered), cmp.Compare(b.Reference, a.Reference))
	})
	return trusted
}

// canaries returns, in order, the namespaces whose places have not lapsed.
func (v *Verdicts) canaries(slot Slot, image string, now time.Time) (namespaces []string) {
	for namespace, place := range v.Trials[slot][image].Places {
		if !place.lapsed(v.Policy, now) {
			namespaces = append(namespaces, namespace)
		}
	}
	slices.Sort(namespaces)
	return namespaces
}

func (p Place) lapsed(policy Policy, now time.Time) bool {
	return !p.RolledBack && now.Sub(p.Renewed) > policy.placeLifetime()
}

// against returns, sorted, the namespaces of the shoots that were rolled back from the image since its approval, if it has one.
func (r Record) against() (namespaces []string) {
	for namespace, at := range r.RolledBack {
		if at.After(r.Approved) {
			namespaces = append(namespaces, namespace)
		}
	}
	slices.Sort(namespaces)
	return namespaces
}

// haltIfDue halts an image that has failed in enough shoots. Later moves do not lift the halt.
func (r *Record) haltIfDue(policy Policy, now time.Time) {
	failed := len(r.against())
	if !r.Halted.After(r.Approved) && failed >= policy.places() && failed*10 > r.Moves {
		r.Halted = now
	}
}

// withTrial returns a copy in which edit has changed one Trial.
func (v *Verdicts) withTrial(slot Slot, image string, edit func(*Trial)) *Verdicts {
	trial := v.Trials[slot][image]
	trial.Places = copyOf(trial.Places)
	edit(&trial)

	changed := *v
	changed.Trials = copyOf(v.Trials)
	changed.Trials[slot] = copyOf(v.Trials[slot])
	changed.Trials[slot][image] = trial
	return &changed
}

// withRecord returns a copy in which edit has changed one Record.
func (v *Verdicts) withRecord(image string, edit func(*Record)) *Verdicts {
	record := v.Records[image]
	record.RolledBack = copyOf(record.RolledBack)
	edit(&record)

	changed := *v
	changed.Records = copyOf(v.Records)
	changed.Records[image] = record
	return &changed
}

// offer notes that the vector offers the image.
func (t *Trial) offer(image Image, now time.Time) {
	if !t.Offered {
		t.Progress = now
	}
	t.Offered, t.LastOffered, t.Executable = true, now, image.Executable
}

// copyOf clones a map. Unlike maps.Clone it never returns nil, so the copy can be written to.
func copyOf[K comparable, V any](original map[K]V) map[K]V {
	copied := make(map[K]V, len(original)+1)
	maps.Copy(copied, original)
	return copied
}
