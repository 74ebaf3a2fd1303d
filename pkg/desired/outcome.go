package desired

import (
	"time"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// Outcome is all that a decision asks the controller to write, report and schedule.
type Outcome struct {
	// Verdicts is set only if the decision has changed them. They must be stored before the Writes.
	Verdicts *rollout.Verdicts
	Writes

	// Status and Persisted become the resource's status.providerStatus and status.state.
	Status    shootv1alpha1.Status
	Persisted Persisted
	Events    []Event

	// Refusal fails the operation, unless Proceeds is set.
	Refusal  refusal.Problems
	Proceeds bool
	// WindowsRefusal says why the Windows variant stays as it is. It does not fail a ControlPlane.
	WindowsRefusal refusal.Problems
	// Wait says what the operation is still waiting for.
	Wait string
	// FollowUp is the longest time until the next decision is due, or zero if none is.
	FollowUp time.Duration
	// NextLook is the time until an image must be checked again, or zero if none must. Unlike a FollowUp, it is of no use to run
	// it earlier.
	NextLook time.Duration

	// Guarded is set if the takeover guard has checked the shoot.
	Guarded *Guarded
}

// Guarded is the guard's result for a shoot in which another controller wrote some of the ManagedResources.
type Guarded struct {
	// SecondWriter is set if that controller wrote them after this extension had.
	SecondWriter bool
	// Withheld is what the extension would have written if the guard had not refused the shoot.
	Withheld []render.ManagedResource
}

// Fails reports whether the Refusal fails the operation.
func (o Outcome) Fails() bool {
	return o.Refusal != nil && !o.Proceeds
}

// Event is a Kubernetes event to record on the resource.
type Event struct {
	Type, Reason, Note string
}

// Resources returns the ManagedResources that the Outcome writes.
func (o Outcome) Resources() []render.ManagedResource {
	resources := []render.ManagedResource{}
	for _, write := range o.Write {
		resources = append(resources, write.ManagedResource)
	}
	return resources
}
