package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Rollout is a shoot's part in the rollout of an image, as of its last reconcile or look.
type Rollout struct {
	State RolloutState `json:"state"`
	// Image is the one that is being rolled out. The shoot runs it in the states Canary and Unproven.
	Image  string `json:"image"`
	Reason string `json:"reason"`
	// Cause is the Reason in one word. It is set in the states Held and RolledBack.
	Cause HoldCause `json:"cause,omitempty"`
}

// RolloutState is a shoot's part in a rollout.
type RolloutState string

const (
	// RolloutCanary tries the image, and holds one of its places.
	RolloutCanary RolloutState = "Canary"
	// RolloutHeld runs another image, and waits for this one.
	RolloutHeld RolloutState = "Held"
	// RolloutRolledBack has run the image, and returned from it.
	RolloutRolledBack RolloutState = "RolledBack"
	// RolloutUnproven runs the image without a place, because it could not wait for the proof.
	RolloutUnproven RolloutState = "Unproven"
)

// HoldCause says why a shoot does not run the image that the vector offers.
type HoldCause string

const (
	// HoldDenied means that the operator has denied the image.
	HoldDenied HoldCause = "Denied"
	// HoldHalted means that the image is halted on this seed.
	HoldHalted HoldCause = "Halted"
	// HoldFailedHere means that the image has failed in this shoot.
	HoldFailedHere HoldCause = "FailedHere"
	// HoldNoEvidence means that the shoot has tried the image within the last day, and could not tell whether it works.
	HoldNoEvidence HoldCause = "NoEvidence"
	// HoldNotRequested means that the shoot waits for a reconcile that gardenlet asks for.
	HoldNotRequested HoldCause = "NotRequested"
	// HoldNeedsApproval means that the seed has no canaries, and the image is not approved.
	HoldNeedsApproval HoldCause = "NeedsApproval"
	// HoldNotAwake means that the shoot migrates or is being deleted, or that it hibernates and the image is unproven.
	HoldNotAwake HoldCause = "NotAwake"
	// HoldUnused means that the image is unproven, and nothing in the shoot would run it.
	HoldUnused HoldCause = "Unused"
	// HoldNoVerdicts means that the seed's verdicts cannot be read or written.
	HoldNoVerdicts HoldCause = "NoVerdicts"
	// HoldUnproven means that the image is unproven, and the shoot has no place among its canaries.
	HoldUnproven HoldCause = "Unproven"
)

// Watch is a shoot's way back from an image, and what it has seen of that image.
type Watch struct {
	// Since is when the watch began.
	Since metav1.Time `json:"since"`
	// Until is a day after the first evidence that followed a move. The watch goes on while the image is unproven.
	Until *metav1.Time `json:"until,omitempty"`
	// Place is set while the shoot holds one of the image's places.
	Place Place `json:"place,omitempty"`
	// LastGood is the image that the shoot returns to. Without one, it returns to what a new shoot would get.
	LastGood string `json:"lastGood,omitempty"`
	// LastGoodExecutable is the program's path inside the last good Windows image.
	LastGoodExecutable string `json:"lastGoodExecutable,omitempty"`
	// Moved is set if the shoot ran another image before.
	Moved bool `json:"moved,omitempty"`
	// FailedBefore is set if the shoot was failing before the move. Its rollback then says nothing about the image.
	FailedBefore bool `json:"failedBefore,omitempty"`
	// EgressFailedBefore is set if an egress Service was failing before the move.
	EgressFailedBefore bool `json:"egressFailedBefore,omitempty"`

	// Health is what the looks have shown since HealthSince.
	Health      Health           `json:"health"`
	HealthSince metav1.MicroTime `json:"healthSince"`
	// Reason says what fails, in the kubelet's words, or why there is no evidence.
	Reason string `json:"reason,omitempty"`
	// Failed is how long the image has failed in all. At the deadline the shoot returns.
	Failed metav1.Duration `json:"failed,omitzero"`
	// Notice tells of something that is no evidence, but that the shoot's owner should know.
	Notice string `json:"notice,omitempty"`
}

// Place says for how long a shoot holds one of an image's places.
type Place string

const (
	// PlaceUntilProven is a canary's.
	PlaceUntilProven Place = "UntilProven"
	// PlaceUntilSteady is that of a shoot that has left a denied image.
	PlaceUntilSteady Place = "UntilSteady"
)

// Health is how an image is doing in one shoot.
type Health string

const (
	// HealthUnknown means that there is no evidence either way, as while the first pod starts.
	HealthUnknown Health = "Unknown"
	// HealthUnused means that nothing in the shoot runs the image.
	HealthUnused Health = "Unused"
	// HealthWorking means that the containers run.
	HealthWorking Health = "Working"
	// HealthSteady means that they have run for half a deadline without a failure.
	HealthSteady Health = "Steady"
	// HealthFailing means that the image failed at the last look. HealthSince is the time of that look.
	HealthFailing Health = "Failing"
)

// Rollback is a shoot's return from an image.
type Rollback struct {
	// Image is the one that the shoot has left.
	Image  string      `json:"image"`
	Time   metav1.Time `json:"time"`
	Reason string      `json:"reason"`
	// Failures counts how often the image has failed in this shoot. It is 0 for a canary that had no evidence.
	Failures int32 `json:"failures,omitempty"`
	// CountsTowardsHalt is set if the shoot had moved to the image, and was not failing before.
	CountsTowardsHalt bool `json:"countsTowardsHalt,omitempty"`
	// KeepsPlace is set if the shoot was a canary. No other shoot gets its place.
	KeepsPlace bool `json:"keepsPlace,omitempty"`
}
