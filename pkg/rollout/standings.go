package rollout

import (
	"cmp"
	"maps"
	"slices"
	"time"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
)

// Standing is the progress of one image's rollout in one Slot.
type Standing struct {
	Slot  Slot
	Image string
	State State
	// Offered is set while the vector offers the image.
	Offered bool
	// Running counts the shoots that run the image, and Held those whose status says that they wait for it. Waiting counts the
	// shoots of the Slot that run another image while this one is offered, even if they have not been reconciled since. A shoot
	// in which nothing would run the image is neither held nor waiting.
	Running, Held, Waiting int
	// Canaries lists the namespaces that hold a place, and RolledBack those whose rollbacks count towards a halt.
	Canaries, RolledBack []string
	// Soaked is how long the image has been steady in the Slot.
	Soaked time.Duration
	// Progress is when the image was first offered, when Soaked last grew, or when the image was halted.
	Progress time.Time
	// Reason says why the image is halted.
	Reason string
}

// Standings returns the images that are offered, run or waited for, ordered by image and Slot.
func (v *Verdicts) Standings(statuses []shootv1alpha1.Status, now time.Time) []Standing {
	found := map[slotImage]*Standing{}
	standingOf := func(slot Slot, image string) *Standing {
		key := slotImage{slot, image}
		if found[key] == nil {
			found[key] = v.standing(slot, image, now)
		}
		return found[key]
	}

	for slot, trials := range v.Trials {
		for image, trial := range trials {
			if trial.Offered {
				standingOf(slot, image)
			}
		}
	}
	for _, status := range statuses {
		for name, image := range status.Images {
			slot := SlotIn(status, name)
			standingOf(slot, image.Image).Running++
			note := cmp.Or(image.Rollout, &shootv1alpha1.Rollout{})
			if note.Cause == shootv1alpha1.HoldUnused {
				continue
			}
			if note.Image != "" && note.Image != image.Image {
				standingOf(slot, note.Image).Held++
			}
			// The vector can offer several images in a Slot, for different patch versions. A shoot that runs one of them does not
			// wait for the others, unless its status says so.
			for offered, trial := range v.Trials[slot] {
				if trial.Offered && (offered == note.Image || !v.Trials[slot][image.Image].Offered) && offered != image.Image {
					standingOf(slot, offered).Waiting++
				}
			}
		}
	}

	var standings []Standing
	for standing := range maps.Values(found) {
		standings = append(standings, *standing)
	}
	slices.SortFunc(standings, func(a, b Standing) int { return cmp.Or(cmp.Compare(a.Image, b.Image), cmp.Compare(a.Slot, b.Slot)) })
	return standings
}

func (v *Verdicts) standing(slot Slot, image string, now time.Time) *Standing {
	trial, record := v.Trials[slot][image], v.Records[image]
	standing := &Standing{
		Slot: slot, Image: image, State: v.StateOf(slot, image), Offered: trial.Offered,
		Canaries: v.canaries(slot, image, now), RolledBack: record.against(), Soaked: trial.Soaked, Progress: trial.Progress,
	}
	if standing.State == Halted {
		standing.Progress, standing.Reason = record.Halted, record.Reason
	}
	return standing
}
