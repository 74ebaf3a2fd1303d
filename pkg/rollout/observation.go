package rollout

import (
	"time"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
)

// Question asks how one image is doing in one shoot.
type Question struct {
	// Name is the image's name in the vector, and Image the reference that the ManagedResources hold.
	Name, Image string
	// Moved is when the shoot got the image. It is zero for an image that the shoot no longer watches.
	Moved time.Time
	// Since is the time from which a restart counts, even if the container runs again. Earlier ones have been counted.
	Since time.Time
	// EgressFailedBefore repeats the EgressFailing of the last look before the move.
	EgressFailedBefore bool
	// Grace is how long a Node may keep its uninitialized taint.
	Grace time.Duration
	Now   time.Time
}

// Observation answers a Question. The zero value is no evidence.
type Observation struct {
	// Health is HealthWorking, HealthFailing or, if there is no evidence either way, empty.
	Health shootv1alpha1.Health
	// Reason says what fails, in the kubelet's words, or why there is no evidence.
	Reason string
	// Unused is set if the shoot has said that nothing in it would run the image.
	Unused bool
	// EgressFailing is set while the latest event of an egress Service is a failure, whatever the Health.
	EgressFailing bool
	// Others lists, in order, the other references that still run in the image's place.
	Others []string
	// Notice tells of something that is no evidence, but that the shoot's owner should know.
	Notice string
}

// Observe answers a Question. It reads each object at most once for all Questions of one decision.
type Observe func(Question) Observation
