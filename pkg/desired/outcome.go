package desired

import (
	"time"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// Outcome is a decision.
type Outcome struct {
	// Verdicts is set if they change. They are stored before the Writes.
	Verdicts *rollout.Verdicts
	Writes

	// Status and Persisted become the resource's providerStatus and state.
	Status    shootv1alpha1.Status
	Persisted Persisted
	Events    []Event

	// Refusal fails the operation, unless it Proceeds.
	Refusal  refusal.Problems
	Proceeds bool
	// WindowsRefusal says why the Windows variant stays as it is. It does not fail a ControlPlane.
	WindowsRefusal refusal.Problems
	// Wait says what the operation is still waiting for.
	Wait string
	// FollowUp is the longest time until the next decision is due, or zero if none is.
	FollowUp time.Duration
	// NextLook is the time until an image is due for a look, or zero if none is. Unlike a FollowUp, it gains nothing by coming early.
	NextLook time.Duration

	// Guarded is set if the shoot had to be taken over.
	Guarded *Guarded
}

// Guarded tells of a shoot some of whose ManagedResources another controller wrote.
type Guarded struct {
	// SecondWriter is set if it did so after this extension.
	SecondWriter bool
	// Withheld is what the guard kept from being written.
	Withheld []render.ManagedResource
}

// Fails reports whether the operation ends in its Refusal.
func (o Outcome) Fails() bool {
	return o.Refusal != nil && !o.Proceeds
}

// Event is something to tell once.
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
