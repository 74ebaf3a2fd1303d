package desired

import (
	"cmp"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/windows"
)

// Decide decides for the resource that deploys in the operator's mode.
func Decide(state State) (Outcome, error) {
	if state.Operator.AddOn {
		return Extension(state), nil
	}
	return ControlPlane(state)
}

// FromScratch returns what a shoot gets on a seed that holds nothing for it yet. Any refusal is an error.
// Of the State it takes only the operator, the input and the ControllerManager.
func FromScratch(state State, decide func(State) (Outcome, error)) (Outcome, error) {
	outcome, err := decide(State{
		Operator:          state.Operator,
		Input:             state.Input,
		ControllerManager: state.ControllerManager,
		Lifecycle:         lifecycle.Of(lifecycle.Reconcile, state.Input.Shoot, nil),
		Costly:            Assume(func() string { return render.ServerCertificate }),
	})
	if err := cmp.Or(err, outcome.Refusal.Err(), outcome.WindowsRefusal.Err()); err != nil {
		return Outcome{}, err
	}
	return outcome, nil
}

// Assume stands in for the costly inputs in a preview: the certificate is not due for renewal, and the shoot answers,
// runs its images well, and has nothing in the way.
func Assume(serverCertificate func() string) Costly {
	return Costly{
		ServerCertificate: func() (string, error) { return serverCertificate(), nil },
		WindowsHosts:      func() (windows.Hosts, error) { return windows.Hosts{}, nil },
		WindowsOrigins:    func() (windows.Origins, error) { return nil, nil },
		Observe: func(rollout.Question) rollout.Observation {
			return rollout.Observation{Health: shootv1alpha1.HealthWorking}
		},
	}
}
