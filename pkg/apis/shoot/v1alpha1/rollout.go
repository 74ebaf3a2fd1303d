package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Rollout says how a shoot takes part in the rollout of an image. The extension updates it when it reconciles the
// shoot, and when it checks the image's health.
type Rollout struct {
	State RolloutState `json:"state"`
	// Image is the image that is being rolled out. The shoot runs it in the states Canary and Unproven.
	Image  string `json:"image"`
	Reason string `json:"reason"`
	// Cause gives the Reason as a fixed word, for scripts. It is set in the states Held and RolledBack.
	Cause HoldCause `json:"cause,omitempty"`
}

// RolloutState says how a shoot takes part in a rollout.
type RolloutState string

const (
	// RolloutCanary means that the shoot is one of the few that try the image before it is proven.
	RolloutCanary RolloutState = "Canary"
	// RolloutHeld means that the shoot keeps another image, and waits for this one.
	RolloutHeld RolloutState = "Held"
	// RolloutRolledBack means that the shoot has run the image, and was rolled back from it.
	RolloutRolledBack RolloutState = "RolledBack"
	// RolloutUnproven means that the shoot runs the image without being a canary, because it could not wait until the
	// image is proven. A new shoot is an example.
	RolloutUnproven RolloutState = "Unproven"
)

// HoldCause says why a shoot does not run the image that the image vector offers.
type HoldCause string

const (
	// HoldDenied means that the operator has denied the image.
	HoldDenied HoldCause = "Denied"
	// HoldHalted means that the image has failed in so many shoots that its rollout is halted on this seed.
	HoldHalted HoldCause = "Halted"
	// HoldFailedHere means that the image has failed in this shoot.
	HoldFailedHere HoldCause = "FailedHere"
	// HoldNoEvidence means that the shoot has tried the image within the last day, and could not tell whether it works.
	HoldNoEvidence HoldCause = "NoEvidence"
	// HoldNotRequested means that the shoot gets the image when gardenlet next reconciles it.
	HoldNotRequested HoldCause = "NotRequested"
	// HoldNeedsApproval means that the operator has set rollout.canaries to 0, and has not approved the image.
	HoldNeedsApproval HoldCause = "NeedsApproval"
	// HoldNotAwake means that the shoot is being migrated or deleted, or that it hibernates and the image is unproven.
	HoldNotAwake HoldCause = "NotAwake"
	// HoldUnused means that the image is unproven, and nothing in the shoot would run it.
	HoldUnused HoldCause = "Unused"
	// HoldNoVerdicts means that the extension cannot read or write the seed's verdicts, which record the proven and the
	// halted images.
	HoldNoVerdicts HoldCause = "NoVerdicts"
	// HoldUnproven means that the image is unproven, and that other shoots are its canaries or go first.
	HoldUnproven HoldCause = "Unproven"
)

// Watch records how an image is doing in a shoot, and which image the shoot is rolled back to if it fails.
type Watch struct {
	// Since is when the extension began to watch the image in this shoot.
	Since metav1.Time `json:"since"`
	// Until is the earliest end of the watch: one day after the first evidence of the new image's health. The watch lasts
	// longer while the image is unproven or failing.
	Until *metav1.Time `json:"until,omitempty"`
	// Place is set while the shoot takes one of the image's places. The operator's rollout.canaries is the number of
	// places, and so limits how many shoots try an unproven image at once.
	Place Place `json:"place,omitempty"`
	// LastGood is the image that a rollback returns to. If it is empty, a rollback returns to the image that a new shoot
	// would get.
	LastGood string `json:"lastGood,omitempty"`
	// LastGoodExecutable is the program's path inside the last good Windows image.
	LastGoodExecutable string `json:"lastGoodExecutable,omitempty"`
	// Moved is true if the shoot ran another image before this one.
	Moved bool `json:"moved,omitempty"`
	// FailedBefore is true if the previous image was already failing in this shoot. A rollback then does not count against
	// the new image.
	FailedBefore bool `json:"failedBefore,omitempty"`
	// EgressFailedBefore is true if an egress Service was already failing under the previous image. Failures of the egress
	// Services then do not count against the new image.
	EgressFailedBefore bool `json:"egressFailedBefore,omitempty"`

	// Health is what the extension's checks of the image have shown since HealthSince.
	Health      Health           `json:"health"`
	HealthSince metav1.MicroTime `json:"healthSince"`
	// Reason says what fails, in the kubelet's words, or why the image's health is not known.
	Reason string `json:"reason,omitempty"`
	// Failed is the total time for which the image has failed. When it reaches the operator's rollout.deadline, the shoot
	// is rolled back.
	Failed metav1.Duration `json:"failed,omitzero"`
	// Notice reports something that the shoot's owner should know but that does not count against the image, such as a
	// Service of theirs that has begun to fail.
	Notice string `json:"notice,omitempty"`
}

// Place says for how long a shoot counts as one of the few that may try an unproven image.
type Place string

const (
	// PlaceUntilProven means that the shoot is a canary, and keeps its place until the image is proven.
	PlaceUntilProven Place = "UntilProven"
	// PlaceUntilSteady means that the shoot has left a denied image, and frees its place once the new image is steady.
	PlaceUntilSteady Place = "UntilSteady"
)

// Health is how an image is doing in one shoot.
type Health string

const (
	// HealthUnknown means that nothing shows yet whether the image works, for example while the first pod starts.
	HealthUnknown Health = "Unknown"
	// HealthUnused means that nothing in the shoot runs the image.
	HealthUnused Health = "Unused"
	// HealthWorking means that the image's containers run.
	HealthWorking Health = "Working"
	// HealthSteady means that the image's containers have run without a failure for half of rollout.deadline.
	HealthSteady Health = "Steady"
	// HealthFailing means that the image was failing at the latest check. HealthSince is the time of that check.
	HealthFailing Health = "Failing"
)

// Rollback records that a shoot has left an image and returned to an earlier one.
type Rollback struct {
	// Image is the image that the shoot has left.
	Image  string      `json:"image"`
	Time   metav1.Time `json:"time"`
	Reason string      `json:"reason"`
	// Failures counts how often the image has failed in this shoot. It is 0 if the shoot was a canary that could not tell
	// whether the image works.
	Failures int32 `json:"failures,omitempty"`
	// CountsTowardsHalt is true if this rollback counts towards halting the image on the seed. That needs a shoot that ran
	// another image before, and was not failing then.
	CountsTowardsHalt bool `json:"countsTowardsHalt,omitempty"`
	// KeepsPlace is true if the shoot was a canary. It still counts as one, so that no other shoot tries the image in its
	// stead.
	KeepsPlace bool `json:"keepsPlace,omitempty"`
}
