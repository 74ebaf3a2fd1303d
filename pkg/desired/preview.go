package desired

import (
	"cmp"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/windows"
)

// Decide calls Extension in add-on mode and ControlPlane in owner mode.
func Decide(state State) (Outcome, error) {
	if state.Operator.AddOn {
		return Extension(state), nil
	}
	return ControlPlane(state)
}

// FromScratch returns what a shoot gets on a seed where nothing is deployed for it yet. It returns any refusal as an error. It
// uses only the State's Operator, Input and ControllerManager.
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

// Assume returns the Costly inputs for a preview. It assumes that the certificate is not due for renewal, that the shoot answers
// and has no Windows objects or hosts, and that its images work.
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
