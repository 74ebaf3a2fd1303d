// Package desired decides what happens to a shoot, from its plan and from what the seed already holds.
//
// It has no client and no clock. The controllers read a State, call ControlPlane or Extension, and write the Outcome.
// ccmctl does the same with an export, and prints the Outcome instead.
package desired

import (
	"encoding/json"
	"time"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

// Operation is the occasion for a decision.
type Operation string

// The operations. All but the last are Gardener's.
const (
	Reconcile   Operation = "Reconcile"
	Restore     Operation = "Restore"
	Migrate     Operation = "Migrate"
	Delete      Operation = "Delete"
	ForceDelete Operation = "ForceDelete"
	// FollowUp finishes what an earlier operation has left open, and brings no other change.
	FollowUp Operation = "FollowUp"
)

// State is all that a decision depends on.
type State struct {
	Operator plan.Operator
	// OperatorProblem says why the operator's files were refused. Operator then holds only the mode.
	OperatorProblem error

	Namespace string
	Operation Operation
	// Requested tells gardenlet's request from a retry of the extension's own.
	Requested bool
	Now       time.Time

	// Input has no ControlPlane and no credentials when the resource is an Extension.
	Input plan.Input
	// Status is the resource's providerStatus, and Carried its state.
	Status  shootv1alpha1.Status
	Carried *runtime.RawExtension

	// Resources and Secrets hold, by name, the ManagedResources that exist, their Secrets, and the access Secrets.
	Resources map[string]*resourcesv1alpha1.ManagedResource
	Secrets   map[string]*corev1.Secret
	// APIServer is the shoot's kube-apiserver. It matters only while hibernation is enabled.
	APIServer *appsv1.Deployment
	// ControllerManager is the live cloud-controller-manager. It matters only in add-on mode.
	ControllerManager *appsv1.Deployment
	// RemedyController is provider-azure's live Deployment. It matters only while the operator has it retired.
	RemedyController *appsv1.Deployment

	// Ledger is nil without rollouts, and while it cannot be read or written. Unproven images are then held.
	Ledger *rollout.Ledger
	// LastLedger is the last one that could be read, if any. Without a Ledger it still says which images are proven.
	LastLedger *rollout.Ledger

	// The rest is dear to get, and so stays empty until an Outcome needs it.

	// ServerCertificate names the Secret with the cloud-controller-manager's certificate.
	ServerCertificate string
	InShoot           *InShoot
	// Peers lists all shoots of the seed, this one included.
	Peers []rollout.Peer
}

// InShoot is what the shoot's API server says about its kube-system.
type InShoot struct {
	// Problem is set if it did not answer.
	Problem error
	// Origins holds the resource manager's origin annotation of those WindowsMarks that exist.
	Origins map[managedresource.ID]string
	// Pods holds, by name, the number of nodes that each DaemonSet should run on.
	Pods map[string]int32
}

// StatusOf returns a resource's providerStatus, or the zero Status if that is absent or another extension's.
func StatusOf(resource extensionsv1alpha1.Object) (status shootv1alpha1.Status) {
	raw := resource.GetExtensionStatus().GetProviderStatus()
	if raw == nil || json.Unmarshal(raw.Raw, &status) != nil || status.APIVersion != shootv1alpha1.APIVersion {
		return shootv1alpha1.Status{}
	}
	return status
}

func (s *State) hasEntry() bool {
	_, entry := plan.Entry(s.Input.Shoot)
	return entry != nil
}

func (s *State) hibernating() bool {
	return v1beta1helper.HibernationIsEnabled(s.Input.Shoot)
}

// Asleep reports whether the shoot hibernates and its API server has stopped. Its resource manager has too.
func (s *State) Asleep() bool {
	return s.hibernating() && (s.APIServer == nil || ptr.Deref(s.APIServer.Spec.Replicas, 0) == 0)
}

// runtime scales down only after the API server has, because load balancers and Nodes need looking after until then.
func (s *State) runtime() render.Runtime {
	return render.Runtime{ServerCertificateSecret: s.ServerCertificate, ScaledDown: s.Asleep() && !plan.Leaving(s.Input.Shoot)}
}

// mustProceed reports whether the shoot is being deleted, migrated, restored, hibernated or woken up, or sleeps.
// gardenlet reconciles extensions on the way, and the owner may be unable to fix the Shoot first,
// so a refusal must not fail the operation.
func (s *State) mustProceed() bool {
	shoot := s.Input.Shoot
	return plan.Leaving(shoot) || s.hibernating() || shoot.Status.IsHibernated || s.restoring()
}

func (s *State) restoring() bool {
	last := s.Input.Shoot.Status.LastOperation
	return s.Operation == Restore ||
		(last != nil && last.Type == gardencorev1beta1.LastOperationTypeRestore && last.State != gardencorev1beta1.LastOperationStateSucceeded)
}

// live returns a ManagedResource, or nil if it is gone or going.
func (s *State) live(name string) *resourcesv1alpha1.ManagedResource {
	if resource := s.Resources[name]; resource != nil && resource.DeletionTimestamp == nil {
		return resource
	}
	return nil
}

// foreign reports whether a ManagedResource exists and another controller was the last to write it.
func (s *State) foreign(name string) bool {
	return s.Resources[name] != nil && !managedresource.Ours(s.Resources[name])
}

// SecretsOf returns those Secrets of a ManagedResource that exist.
func (s *State) SecretsOf(resource *resourcesv1alpha1.ManagedResource) (secrets []*corev1.Secret) {
	for _, ref := range resource.Spec.SecretRefs {
		if secret := s.Secrets[ref.Name]; secret != nil {
			secrets = append(secrets, secret)
		}
	}
	return secrets
}

// Objects returns a copy of a ManagedResource's content. One that is gone, going or not whole has none to build on.
func (s *State) Objects(name string) []component.Object {
	resource := s.live(name)
	if resource == nil || len(s.SecretsOf(resource)) < len(resource.Spec.SecretRefs) {
		return nil
	}
	objects, _ := managedresource.Editable(s.SecretsOf(resource)...)
	return objects
}
