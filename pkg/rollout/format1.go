package rollout

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// format1 holds the fields of the first stored format that parseFormat1 converts. That format had no Slots, and kept each
// canary's last good image in the verdicts.
type format1 struct {
	Policy Policy `json:"policy"`
	Images map[string]struct {
		State   State                    `json:"state"`
		Updated time.Time                `json:"updated"`
		Reason  string                   `json:"reason"`
		Soaked  map[string]time.Duration `json:"soaked"`
	} `json:"images"`
	Fallbacks   map[Slot]string `json:"fallbacks"`
	Executables map[Slot]string `json:"executables"`
	Trials      map[string]struct {
		Seen       time.Time `json:"seen"`
		RolledBack string    `json:"rolledBack"`
		Changes    map[string]struct {
			From           string `json:"from"`
			FromExecutable string `json:"fromExecutable"`
			To             string `json:"to"`
			Replaces       string `json:"replaces"`
			Suspect        bool   `json:"suspect"`
			Clock          struct {
				Trouble time.Duration `json:"trouble"`
			} `json:"clock"`
		} `json:"changes"`
	} `json:"trials"`
}

// InheritedCanary is one image that a shoot was trying when the verdicts were last stored in format 1.
type InheritedCanary struct {
	Image string `json:"image"`
	// Replaces is the image that the shoot was trying when it claimed a place for Image. The shoot may still run it.
	Replaces string        `json:"replaces,omitempty"`
	LastGood Image         `json:"lastGood"`
	Failed   time.Duration `json:"failed,omitempty"`
	// Soaked is the longest time for which any canary had run the image.
	Soaked time.Duration `json:"soaked,omitempty"`
	// RolledBack says why the shoot has returned from the image, if it has.
	RolledBack string    `json:"rolledBack,omitempty"`
	Seen       time.Time `json:"seen"`
}

// applyTo adds the canary's watch or rollback to an image's status. running is the image that the shoot runs now.
func (c InheritedCanary) applyTo(status shootv1alpha1.Image, running string) shootv1alpha1.Image {
	switch {
	case running == c.Image || running == c.Replaces:
		status.Image = running
		status.Watch = &shootv1alpha1.Watch{
			Since: metav1.NewTime(c.Seen), Place: shootv1alpha1.PlaceUntilProven, Moved: true,
			LastGood: c.LastGood.Reference, LastGoodExecutable: c.LastGood.Executable,
			Health: shootv1alpha1.HealthUnknown, HealthSince: metav1.NewMicroTime(c.Seen), Failed: metav1.Duration{Duration: c.Failed},
		}
	case c.RolledBack != "":
		status.Image = running
		status.Rollback = &shootv1alpha1.Rollback{
			Image: c.Image, Time: metav1.NewTime(c.Seen), Reason: c.RolledBack, Failures: 1, CountsTowardsHalt: true, KeepsPlace: true,
		}
	}
	return status
}

// Show adds the canary's progress to a status that has none of its own, for a reader. Format 1 kept that progress in the verdicts,
// and a seed that still runs that release never writes it to the status.
func (c InheritedCanary) Show(status shootv1alpha1.Image) shootv1alpha1.Image {
	if status.Watch != nil || status.Rollback != nil {
		return status
	}
	status = c.applyTo(status, status.Image)
	switch {
	case status.Watch == nil:
	case c.Failed > 0:
		status.Watch.Health = shootv1alpha1.HealthFailing
	case c.Soaked > 0:
		status.Watch.Health = shootv1alpha1.HealthSteady
	}
	return status
}

func parseFormat1(data []byte) (*Verdicts, error) {
	var old format1
	if err := json.Unmarshal(data, &old); err != nil {
		return nil, err
	}
	v := New(old.Policy)
	for image, verdict := range old.Images {
		// A zero time would mean that there is no verdict.
		updated := cmp.Or(verdict.Updated, time.Unix(0, 0).UTC())
		switch verdict.State {
		case Proven:
			v = v.withRecord(image, func(record *Record) { record.ProvenEverywhere = updated })
		case Halted:
			v = v.withRecord(image, func(record *Record) { record.Halted, record.Reason = updated, verdict.Reason })
		}
	}
	for slot, image := range old.Fallbacks {
		v = v.withTrial(slot, image, func(trial *Trial) {
			trial.Executable, trial.LastOffered = old.Executables[slot], old.Images[image].Updated
		})
	}

	v.Inherited, v.fromFormat1 = map[string]map[string]InheritedCanary{}, true
	for namespace, trial := range old.Trials {
		v.Inherited[namespace] = map[string]InheritedCanary{}
		for name, change := range trial.Changes {
			canary := InheritedCanary{
				Image: change.To, Replaces: change.Replaces, LastGood: Image{change.From, change.FromExecutable},
				Failed: change.Clock.Trouble, Seen: trial.Seen,
			}
			for _, soaked := range old.Images[change.To].Soaked {
				canary.Soaked = max(canary.Soaked, soaked)
			}
			if change.Suspect {
				canary.RolledBack, canary.Failed = trial.RolledBack, old.Policy.Deadline
			}
			v.Inherited[namespace][name] = canary
		}
	}
	return v, nil
}

// AsAdopted converts verdicts of format 1 for a reader that has no image vector. That format says neither which images are
// offered nor which Slot a canary is in, so both are taken from the shoots' statuses, which are keyed by namespace. Verdicts of
// any other format are returned unchanged.
func (v *Verdicts) AsAdopted(statuses map[string]shootv1alpha1.Status, now time.Time) *Verdicts {
	if !v.fromFormat1 {
		return v
	}
	wanted := map[Slot]Image{}
	for _, namespace := range slices.Sorted(maps.Keys(statuses)) {
		for name, image := range statuses[namespace].Images {
			if image.Rollout != nil {
				wanted[SlotIn(statuses[namespace], name)] = Image{Reference: image.Rollout.Image}
			}
		}
	}
	offers := func(name string, kubernetes release.Kubernetes) Image {
		return wanted[SlotOf(name, kubernetes.Minor, false)]
	}
	return v.Adopt(v.Policy, offers, statuses, now)
}

// inherit copies the last good image of a canary of format 1 into its status. The entry stays in the Verdicts until a later
// decision finds that the status was stored.
func (m *machine) inherit() {
	canary, ok := m.verdicts.Inherited[m.Namespace][m.Name]
	if !ok {
		return
	}
	if m.status.Watch == nil && m.status.Rollback == nil && m.Deployed.Reference != "" {
		if m.status = canary.applyTo(m.status, m.Deployed.Reference); m.status.Watch != nil || m.status.Rollback != nil {
			return
		}
	}

	changed := *m.verdicts
	changed.Inherited = copyOf(changed.Inherited)
	changed.Inherited[m.Namespace] = copyOf(changed.Inherited[m.Namespace])
	delete(changed.Inherited[m.Namespace], m.Name)
	m.verdicts = &changed
}
