package desired

import (
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// Decide decides for the resource that deploys in the operator's mode.
func Decide(state State) Outcome {
	if state.Operator.AddOn {
		return Extension(state)
	}
	return ControlPlane(state)
}

// FromScratch returns what a shoot gets on a seed that holds nothing for it yet. Any refusal is an error.
// Of the State it takes only the operator, the input and the ControllerManager.
func FromScratch(state State, decide func(State) Outcome) (Outcome, error) {
	state.Operator.Config.Rollout = nil
	outcome := decide(State{
		Operator: state.Operator, Input: state.Input, ControllerManager: state.ControllerManager,
		Operation: Reconcile, ServerCertificate: render.ServerCertificate, InShoot: &InShoot{},
	})
	if outcome.Refusal != nil {
		return Outcome{}, outcome.Refusal
	}
	return outcome, outcome.WindowsRefusal.Err()
}

// Resources returns the ManagedResources that the Outcome writes.
func (o Outcome) Resources() []render.ManagedResource {
	resources := []render.ManagedResource{}
	for _, write := range o.Write {
		resources = append(resources, write.ManagedResource)
	}
	return resources
}
