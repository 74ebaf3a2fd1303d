package status

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

// Rollout is an image that is on offer and not trusted, or that shoots have yet to take or to leave.
// An image has one Rollout for each of its states, which may differ by Kubernetes minor.
type Rollout struct {
	Image string        `json:"image"`
	State rollout.State `json:"state"`
	// Reason says why it is halted.
	Reason  string `json:"reason,omitempty"`
	Running int    `json:"running"`
	// Held counts the shoots that were kept from it in a reconcile. Waiting includes those that have had none since.
	Held    int `json:"held"`
	Waiting int `json:"waiting"`
	// SoakLeft holds the rest of the soak by Kubernetes minor, while the image is on trial.
	SoakLeft map[string]string `json:"soakLeft,omitempty"`
	Canaries []Canary          `json:"canaries"`
}

// Canary is a shoot that holds one of an image's places.
type Canary struct {
	Namespace string `json:"namespace"`
	// State is Starting, Soaking, Troubled or RolledBack.
	State string `json:"state"`
	// TimeLeft is the rest of the soak, or for a canary in trouble of the deadline.
	TimeLeft string `json:"timeLeft,omitempty"`
	// Reason says what fails or has failed, or what a canary that is starting waits for.
	Reason string `json:"reason,omitempty"`
}

// describeRollouts takes the statuses by namespace. With wholeSeed it also lists what none of these shoots would get.
func describeRollouts(verdicts *rollout.Verdicts, statuses map[string]shootv1alpha1.Status, wholeSeed bool, now time.Time) []Rollout {
	standings := slices.DeleteFunc(verdicts.Standings(slices.Collect(maps.Values(statuses)), now), func(standing rollout.Standing) bool {
		return !wholeSeed && standing.Running+standing.Held+standing.Waiting == 0
	})

	rollouts := []Rollout{}
	for _, total := range rollout.Totals(standings) {
		underWay := total.Offered && !total.State.Trusted()
		if !underWay && total.Waiting+len(total.Canaries) == 0 && (!total.State.Stopped() || total.Running == 0) {
			continue
		}
		described := Rollout{
			Image: total.Image, State: total.State, Reason: total.Standings[0].Reason,
			Running: total.Running, Held: total.Held, Waiting: total.Waiting, SoakLeft: map[string]string{}, Canaries: []Canary{},
		}
		for _, standing := range total.Standings {
			soakLeft := timeLeft(verdicts.Policy.Soak - standing.Soaked)
			if standing.State == rollout.OnTrial && standing.Offered {
				described.SoakLeft[standing.Slot.Minor().String()] = soakLeft
			}
			for _, namespace := range standing.Canaries {
				if canary, found := describeCanary(statuses[namespace], verdicts.Inherited[namespace], standing, verdicts.Policy, soakLeft); found {
					canary.Namespace = namespace
					described.Canaries = append(described.Canaries, canary)
				}
			}
		}
		rollouts = append(rollouts, described)
	}
	return rollouts
}

// describeCanary finds nothing for a shoot that is gone, or that has left the image and is about to free its place.
func describeCanary(status shootv1alpha1.Status, inherited map[string]rollout.InheritedCanary, standing rollout.Standing, policy rollout.Policy, soakLeft string) (canary Canary, found bool) {
	for name, image := range status.Images {
		if progress, ok := inherited[name]; ok {
			image = progress.Show(image)
		}
		switch watch := cmp.Or(image.Watch, &shootv1alpha1.Watch{}); {
		case rollout.SlotIn(status, name) != standing.Slot:
		case image.Image == standing.Image && watch.Health == shootv1alpha1.HealthFailing:
			return Canary{State: "Troubled", TimeLeft: timeLeft(policy.Deadline - watch.Failed.Duration), Reason: watch.Reason}, true
		case image.Image == standing.Image && watch.Health == shootv1alpha1.HealthSteady:
			return Canary{State: "Soaking", TimeLeft: soakLeft}, true
		case image.Image == standing.Image:
			return Canary{State: "Starting", Reason: watch.Reason}, true
		case image.Rollback != nil && image.Rollback.Image == standing.Image:
			return Canary{State: "RolledBack", Reason: image.Rollback.Reason}, true
		}
	}
	return Canary{}, false
}

func timeLeft(left time.Duration) string {
	return max(left, 0).Round(time.Second).String()
}

// withPresentReasons brings the reasons why a shoot is held in line with the verdicts, if there are any. Those in its
// status date from its last reconcile or look, and the verdicts may have changed since.
func withPresentReasons(status shootv1alpha1.Status, verdicts *rollout.Verdicts) map[string]shootv1alpha1.Image {
	images := maps.Clone(status.Images)
	for name, image := range images {
		if verdicts != nil && image.Rollout != nil && image.Rollout.Image != image.Image {
			image.Rollout = presentReason(*image.Rollout, rollout.SlotIn(status, name), verdicts)
			images[name] = image
		}
	}
	return images
}

// presentReason returns nil if the shoot was held from an image that the vector no longer offers.
func presentReason(note shootv1alpha1.Rollout, slot rollout.Slot, verdicts *rollout.Verdicts) *shootv1alpha1.Rollout {
	wasStopped := note.Cause == shootv1alpha1.HoldHalted || note.Cause == shootv1alpha1.HoldDenied
	state := verdicts.StateOf(slot, note.Image)
	switch trial, known := verdicts.Trials[slot][note.Image]; {
	case known && !trial.Offered && note.State == shootv1alpha1.RolloutHeld:
		return nil
	case state == rollout.Denied:
		note.Cause, note.Reason = shootv1alpha1.HoldDenied, "the operator has listed it under deniedImages"
	case state == rollout.Halted:
		note.Cause, note.Reason = shootv1alpha1.HoldHalted, "it is halted on this seed: "+verdicts.Records[note.Image].Reason
	case note.Cause == shootv1alpha1.HoldFailedHere || note.Cause == shootv1alpha1.HoldNoVerdicts:
	case state.Trusted() && (state == rollout.Approved || verdicts.Policy.Canaries > 0):
		note.Cause, note.Reason = shootv1alpha1.HoldNotRequested, fmt.Sprintf("it is %s, and waits for the shoot's next reconcile", strings.ToLower(string(state)))
	case wasStopped:
		note.Cause, note.Reason = shootv1alpha1.HoldNotRequested, "it is on trial again, and waits for the shoot's next reconcile"
	}
	return &note
}

// addRollout notes what a rollout has done to one of the shoot's images.
func (s *Shoot) addRollout(name string, image shootv1alpha1.Image) {
	note, rollback := cmp.Or(image.Rollout, &shootv1alpha1.Rollout{}), image.Rollback
	switch {
	case rollback != nil && rollback.Failures > 0 && rollback.Image == note.Image && note.Cause != shootv1alpha1.HoldFailedHere && note.Image != image.Image:
		s.add("rolled back", fmt.Sprintf("from %s: %s", rollback.Image, rollback.Reason))
	case note.State == shootv1alpha1.RolloutRolledBack:
		s.add("rolled back", fmt.Sprintf("from %s: %s", note.Image, note.Reason))
	case note.State == shootv1alpha1.RolloutHeld:
		s.add("held", fmt.Sprintf("from %s: %s", note.Image, note.Reason))
	}

	watch := cmp.Or(image.Watch, &shootv1alpha1.Watch{})
	if watch.Health == shootv1alpha1.HealthFailing {
		s.add("failing", image.Image+": "+watch.Reason)
	}
	if watch.Notice != "" {
		s.add("notice", image.Image+": "+watch.Notice)
	}
	if len(image.StillRunning) > 0 {
		s.add("not replaced", fmt.Sprintf("%s still runs %s, in place of %s", name, strings.Join(image.StillRunning, " and "), image.Image))
	}
}
