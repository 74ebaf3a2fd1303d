package controller

import (
	extensionscontroller "github.com/gardener/gardener/extensions/pkg/controller"
	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/gardener/gardener/pkg/utils/kubernetes/health"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
)

// The progress of an unfinished operation tells the next process whose attempt it is.
const (
	progressOfRequest = 1
	progressOfRetry   = 50
)

// due is the operation that a resource is waiting for.
type due struct {
	name lifecycle.Operation
	// lastType is what status.lastOperation is to call it.
	lastType gardencorev1beta1.LastOperationType
	// fresh is set for a request that the status does not show yet, and requested until it has its first outcome.
	fresh, requested bool
}

// circumstances is what this process knows about a resource beyond the resource itself.
type circumstances struct {
	finalizer string
	// changed counts as a request of gardenlet's, under --ignore-operation-annotation.
	changed bool
	// refusedLately is set while a refusal is not due for a retry.
	refusedLately bool
}

// dueFor chooses the operation for a resource. It reports false if it is not this controller's turn.
func dueFor(resource extensionsv1alpha1.Object, known circumstances) (due, bool) {
	annotation := resource.GetAnnotations()[v1beta1constants.GardenerOperation]
	last := resource.GetExtensionStatus().GetLastOperation()
	meta := metav1.ObjectMeta{Annotations: resource.GetAnnotations(), DeletionTimestamp: resource.GetDeletionTimestamp()}

	next := due{name: lifecycle.Reconcile, lastType: v1beta1helper.ComputeOperationType(meta, last)}
	if next.lastType != gardencorev1beta1.LastOperationTypeCreate {
		next.name = lifecycle.Operation(next.lastType)
	}
	switch {
	case extensionscontroller.ShouldSkipOperation(next.lastType, resource),
		next.name != lifecycle.Delete && annotation == v1beta1constants.GardenerOperationWaitForState,
		next.name == lifecycle.Delete && !controllerutil.ContainsFinalizer(resource, known.finalizer):
		return due{}, false
	}

	succeeded := last != nil && last.State == gardencorev1beta1.LastOperationStateSucceeded
	switch {
	case annotation == v1beta1constants.GardenerOperationReconcile || known.changed || last == nil:
		next.fresh = true
	case next.name == lifecycle.Reconcile && succeeded && health.CheckExtensionObject(resource) == nil:
		next.name = lifecycle.FollowUp
	case succeeded || last.Type != next.lastType:
		next.fresh = true
	case next.name == lifecycle.Reconcile && known.refusedLately && last.State == gardencorev1beta1.LastOperationStateError:
		next.name = lifecycle.FollowUp
	}
	next.requested = next.fresh || (last.State == gardencorev1beta1.LastOperationStateProcessing && last.Progress == progressOfRequest)
	return next, true
}

// forShoot adjusts the operation to the Shoot, and reports whether there is still anything to do.
// A Shoot that has failed gets no operation until its owner retries.
func (d due) forShoot(shoot *gardencorev1beta1.Shoot) (due, bool) {
	switch {
	case extensionscontroller.IsShootFailed(shoot):
		return due{name: lifecycle.FollowUp, lastType: d.lastType}, d.name == lifecycle.Reconcile || d.name == lifecycle.FollowUp
	case d.name == lifecycle.Delete && v1beta1helper.ShootNeedsForceDeletion(shoot):
		d.name = lifecycle.ForceDelete
	}
	return d, true
}
