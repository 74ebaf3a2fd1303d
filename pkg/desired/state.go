// Package desired puts the steps of a decision in order: select, assign, plan and render. It also keeps a refused
// shoot's last good objects, and removes a control plane.
//
// It has no client and no clock. The controllers read a State, call ControlPlane or Extension, and write the Outcome.
// ccmctl does the same, and prints the Outcome instead. Each step returns a value, and changes nothing that it was given.
package desired

import (
	"encoding/json"
	"slices"
	"time"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/windows"
)

// State is all that a decision depends on. Package reader builds it.
type State struct {
	Operator plan.Operator
	// OperatorProblem says why the operator's files were refused. If it is set, Operator holds only the mode.
	OperatorProblem error

	Namespace string
	Lifecycle lifecycle.Lifecycle
	// Requested is set if gardenlet asked for the operation, and not if the extension retries it by itself.
	Requested bool
	Now       time.Time

	// Input has no ControlPlane and no credentials when the resource is an Extension.
	Input plan.Input
	// Status is the resource's providerStatus.
	Status    shootv1alpha1.Status
	Persisted Persisted

	// Stored holds the ManagedResources that exist, their Secrets, and the access Secrets.
	managedresource.Stored
	// ControllerManager is the live Deployment of the cloud-controller-manager. Only add-on mode uses it.
	ControllerManager *appsv1.Deployment
	// RemedyController is the live Deployment of provider-azure's remedy controller. It is used only if the operator has set
	// retireRemedyController.
	RemedyController *appsv1.Deployment

	// Seed holds the rollouts' verdicts. If it has none, no image is proven or halted.
	Seed rollout.Seed

	Costly
}

// Costly holds the inputs that are expensive to get. A step calls one only when it needs the answer.
type Costly struct {
	// ServerCertificate returns the name of the Secret with the cloud-controller-manager's certificate. It issues the certificate
	// if necessary.
	ServerCertificate func() (string, error)
	// WindowsOrigins asks the shoot's API server which Windows variants it has.
	WindowsOrigins func() (windows.Origins, error)
	// WindowsHosts asks the shoot's API server for the Windows Nodes, and for who may read the agents' token.
	WindowsHosts func() (windows.Hosts, error)
	// Observe checks how one of the shoot's images is doing.
	Observe rollout.Observe
}

// StatusOf returns a resource's providerStatus, or the zero Status if that is absent or another extension's.
func StatusOf(resource extensionsv1alpha1.Object) (status shootv1alpha1.Status) {
	raw := resource.GetExtensionStatus().GetProviderStatus()
	if raw == nil || json.Unmarshal(raw.Raw, &status) != nil || status.APIVersion != shootv1alpha1.APIVersion {
		return shootv1alpha1.Status{}
	}
	return status
}

func (s State) hasEntry() bool {
	_, entry := plan.Entry(s.Input.Shoot)
	return entry != nil
}

func (s State) isPending(task shootv1alpha1.Task) bool {
	return slices.Contains(s.Status.Pending, task)
}

// operatorRefusal returns the refusal that every shoot gets while the operator's files are invalid, or nil.
func (s State) operatorRefusal() error {
	if s.OperatorProblem == nil {
		return nil
	}
	return refusal.New(refusal.Operator, "the extension's configuration on this seed", "%v. The operator must correct it.", s.OperatorProblem)
}

// withoutSettings returns the State as if the Shoot had no entry for this extension.
func (s State) withoutSettings() State {
	shoot := *s.Input.Shoot
	shoot.Spec.Extensions = nil
	s.Input.Shoot = &shoot
	return s
}
