package takeover

import (
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// AnnotationRemedyRetired is "true" on the seed's ManagedResource once nothing of the remedy controller is left. It is kept there
// so that a second takeover resets it in the same write as the content.
const AnnotationRemedyRetired = shootv1alpha1.GroupName + "/remedy-controller-retired"

// Remedy is what is known about provider-azure's remedy controller in one shoot.
type Remedy struct {
	Lifecycle lifecycle.Lifecycle
	Stored    managedresource.Stored
	// Deployment is the remedy controller's live Deployment, or nil.
	Deployment *appsv1.Deployment
	// Allowed is the operator's retireRemedyController.
	Allowed bool
	// Pending is set if the status already shows the retirement.
	Pending bool
	// Deploying is set if the present operation writes this extension's objects to the seed.
	Deploying bool
}

// Sweep says what to remove of the remedy controller.
type Sweep struct {
	// Records deletes its objects in the control plane namespace.
	Records bool
	// Finalizers removes its finalizers in the shoot. If the shoot does not answer, a later decision tries again.
	Finalizers bool
	// Mark sets AnnotationRemedyRetired once the finalizers are gone.
	Mark bool
}

// Retirement is the next step in retiring the remedy controller.
type Retirement struct {
	Sweep Sweep
	// RevokeAccess deletes the controller's access Secret.
	RevokeAccess bool
	// Pending says whether the status should show the retirement.
	Pending bool
	// Interrupted is set if the operator has turned the retirement off halfway.
	Interrupted bool
	// Wait keeps the operation from succeeding until the controller's Deployment is deleted. FollowUp lets it succeed, and
	// schedules another decision.
	Wait, FollowUp bool
}

// Retire returns the next step.
func (r Remedy) Retire() Retirement {
	own := r.Stored.Own(render.Seed)
	owned := own != nil || r.Deploying

	switch operation := r.Lifecycle.Operation; {
	case own != nil && own.Annotations[AnnotationRemedyRetired] == "true":
		return Retirement{}
	case !r.Allowed:
		return Retirement{Pending: r.Pending, Interrupted: r.Pending && owned}
	case operation == lifecycle.ForceDelete:
		return Retirement{Pending: r.Pending, Sweep: Sweep{Records: true}}
	case operation == lifecycle.Delete || operation == lifecycle.Migrate:
		if r.mayRun() && !r.Orphaned() {
			return Retirement{Pending: r.Pending, Wait: true}
		}
		return Retirement{Pending: r.Pending, Sweep: r.sweep(), RevokeAccess: own != nil}
	case !owned && r.Lifecycle.Stage != lifecycle.Deleting:
		return Retirement{Pending: r.Pending}
	case operation != lifecycle.FollowUp || !r.Pending || r.mayRun():
		// Leave the sweep to a follow-up. It then delays no operation, and the status shows the task before the sweep can fail.
		return Retirement{Pending: true, FollowUp: true}
	default:
		// A hibernated shoot needs no follow-up, because gardenlet reconciles it when it wakes up.
		awake := r.Lifecycle.Hibernation != lifecycle.Hibernated
		return Retirement{Pending: true, FollowUp: awake, Sweep: r.sweep(), RevokeAccess: own != nil}
	}
}

// Orphaned reports whether the Deployment belongs to no ManagedResource, because an old provider-azure created it directly. It is
// deleted only with its namespace, so no operation may wait for its deletion.
func (r Remedy) Orphaned() bool {
	return r.Deployment != nil && r.Deployment.Annotations[resourcesv1alpha1.OriginAnnotation] == ""
}

// mayRun reports whether the remedy controller could still bring back what a sweep removes.
func (r Remedy) mayRun() bool {
	switch {
	case r.Deployment == nil:
		return false
	case r.Stored.Own(render.Seed) != nil:
		// gardener-resource-manager deletes a Deployment only after its pods, so pods may run while it exists. An orphaned one
		// can do nothing, because the takeover has removed its permissions.
		return !r.Orphaned()
	default:
		return ptr.Deref(r.Deployment.Spec.Replicas, 1) > 0 || r.Deployment.Status.Replicas > 0
	}
}

func (r Remedy) sweep() Sweep {
	inShoot := r.Lifecycle.Hibernation != lifecycle.Hibernated && r.Stored.Live(render.Seed) != nil
	return Sweep{Records: true, Finalizers: inShoot, Mark: inShoot && r.Stored.Own(render.Seed) != nil}
}
