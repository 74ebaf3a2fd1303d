package rollout

import (
	"maps"
	"slices"
	"time"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// forgetAfter keeps the Verdicts small. An image that was neither offered nor run for this long is dropped, and loses its proof.
const forgetAfter = 180 * day

// Adopt returns the Verdicts for a new leader, whose Policy and image vector may differ from the previous leader's. It also
// restores the places, moves, rollbacks and halts that the Verdicts have missed or lost. It takes those from the shoots'
// statuses, which are keyed by namespace. Because it reads every shoot, no decision calls it.
func (v *Verdicts) Adopt(policy Policy, offers Offers, statuses map[string]shootv1alpha1.Status, now time.Time) *Verdicts {
	a := adoption{Verdicts: New(policy), now: now, running: map[string]int{}, inUse: map[slotImage]bool{}}
	a.Trials, a.Records = map[Slot]map[string]Trial{}, copyOf(v.Records)
	for slot, trials := range v.Trials {
		a.Trials[slot] = copyOf(trials)
	}

	offered := map[slotImage]Image{}
	for _, namespace := range slices.Sorted(maps.Keys(statuses)) {
		status := statuses[namespace]
		kubernetes, _ := release.ParseKubernetes(status.Kubernetes) // A status with images always has a valid version.
		for name, image := range status.Images {
			slot := SlotIn(status, name)
			if offer := offers(slot.Name(), kubernetes); offer.Reference != "" {
				offered[slotImage{slot, offer.Reference}] = offer
			}
			if canary, ok := v.Inherited[namespace][name]; ok && image.Watch == nil && image.Rollback == nil {
				image = a.inherit(namespace, name, slot, image, canary)
			}
			a.learnFrom(namespace, slot, image)
		}
	}
	for key, offer := range offered {
		a.editTrial(key, func(trial *Trial) { trial.offer(offer, now) })
	}
	a.tidyTrials(offered)
	a.tidyRecords()
	return a.Verdicts
}

type slotImage struct {
	slot  Slot
	image string
}

// adoption builds new Verdicts, which it may change in place. The maps inside a Trial or a Record are still shared with the old
// Verdicts, and must be copied before a change.
type adoption struct {
	*Verdicts
	now time.Time
	// running counts the shoots that run each image. inUse holds the images that a shoot runs or was rolled back from.
	running map[string]int
	inUse   map[slotImage]bool
}

func (a adoption) editTrial(key slotImage, edit func(*Trial)) {
	if a.Trials[key.slot] == nil {
		a.Trials[key.slot] = map[string]Trial{}
	}
	trial := a.Trials[key.slot][key.image]
	trial.Places = copyOf(trial.Places)
	edit(&trial)
	a.Trials[key.slot][key.image] = trial
}

// inherit copies a canary of format 1 into the new Verdicts, and returns the status that the shoot's next decision will write.
func (a adoption) inherit(namespace, name string, slot Slot, image shootv1alpha1.Image, canary InheritedCanary) shootv1alpha1.Image {
	if a.Inherited == nil {
		a.Inherited = map[string]map[string]InheritedCanary{}
	}
	a.Inherited[namespace] = copyOf(a.Inherited[namespace])
	a.Inherited[namespace][name] = canary
	a.editTrial(slotImage{slot, canary.Image}, func(trial *Trial) { trial.Soaked = max(trial.Soaked, canary.Soaked) })
	return canary.applyTo(image, image.Image)
}

func (a adoption) learnFrom(namespace string, slot Slot, image shootv1alpha1.Image) {
	a.running[image.Image]++
	a.inUse[slotImage{slot, image.Image}] = true
	if image.Watch != nil && image.Watch.Place != "" {
		a.editTrial(slotImage{slot, image.Image}, func(trial *Trial) {
			trial.Places[namespace] = Place{Renewed: a.now, Steady: image.Watch.Health == shootv1alpha1.HealthSteady}
		})
	}

	rollback := image.Rollback
	if rollback == nil {
		return
	}
	a.inUse[slotImage{slot, rollback.Image}] = true
	if rollback.KeepsPlace {
		a.editTrial(slotImage{slot, rollback.Image}, func(trial *Trial) { trial.Places[namespace] = Place{Renewed: a.now, RolledBack: true} })
	}
	if record := a.Records[rollback.Image]; rollback.CountsTowardsHalt && record.RolledBack[namespace].Before(rollback.Time.Time) {
		record.RolledBack = copyOf(record.RolledBack)
		record.RolledBack[namespace], record.Reason = rollback.Time.Time, rollback.Reason
		a.Records[rollback.Image] = record
	}
}

func (a adoption) tidyTrials(offered map[slotImage]Image) {
	for slot, trials := range a.Trials {
		trusted := a.trustedIn(slot)
		for image, trial := range trials {
			key := slotImage{slot, image}
			_, trial.Offered = offered[key]
			if trial.Proven {
				trial.Places = nil
			}
			trials[image] = trial
			// Keep the most recently offered trusted image however old it is, because new shoots get it.
			needed := a.inUse[key] || (len(trusted) > 0 && trusted[0].Reference == image)
			if !needed && a.now.Sub(trial.LastOffered) > forgetAfter {
				delete(trials, image)
			}
		}
	}
}

func (a adoption) tidyRecords() {
	known := map[string]bool{}
	for key := range a.inUse {
		known[key.image] = true
	}
	for _, trials := range a.Trials {
		for image := range trials {
			known[image] = true
		}
	}

	for image, record := range a.Records {
		if known[image] || a.now.Sub(record.Halted) <= forgetAfter || a.now.Sub(record.ProvenEverywhere) <= forgetAfter {
			known[image] = true
		} else {
			delete(a.Records, image)
		}
	}
	for image := range known {
		record := a.Records[image]
		record.Moves = max(record.Moves, a.running[image])
		if !a.Policy.approves(image) {
			record.Approved = time.Time{}
		} else if record.Approved.IsZero() {
			record.Approved = a.now
		}
		record.haltIfDue(a.Policy, a.now)
		a.Records[image] = record
	}
}
