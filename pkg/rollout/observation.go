package rollout

import (
	"time"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
)

// Question asks how one image is doing in one shoot.
type Question struct {
	// Name is the image's name in the vector, and Image the reference that the ManagedResources hold.
	Name, Image string
	// Moved is when the watch began, which is usually when the shoot got the image. It is zero for an image that is not watched.
	Moved time.Time
	// Since is the time from which a restart counts as a failure, even if the container runs again. Earlier looks have counted
	// the restarts before it.
	Since time.Time
	// EgressFailedBefore is the value that Observation.EgressFailing had at the last look before the move.
	EgressFailedBefore bool
	// Grace is how long a Node may keep its uninitialized taint.
	Grace time.Duration
	Now   time.Time
}

// Observation answers a Question. The zero value means that there is no evidence.
type Observation struct {
	// Health is HealthWorking, HealthFailing or, if there is no evidence either way, empty.
	Health shootv1alpha1.Health
	// Reason says what fails, in the kubelet's words, or why there is no evidence.
	Reason string
	// Unused is set if nothing in the shoot would run the image, such as a DaemonSet without a matching Node.
	Unused bool
	// EgressFailing is set while the latest event of an egress Service is a failure, whatever the Health.
	EgressFailing bool
	// Others lists, sorted, the other references of this image that pods or hosts still run.
	Others []string
	// Notice describes something that the shoot's owner should know, but that does not count for or against the image.
	Notice string
}

// Observe answers a Question. It reads each object at most once for all Questions of one decision.
type Observe func(Question) Observation
