package controller

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	extensionscontroller "github.com/gardener/gardener/extensions/pkg/controller"
	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/gardener/gardener/pkg/utils/kubernetes/health"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// The progress of an unfinished operation tells the next process whose attempt it is.
const (
	progressOfRequest = 1
	progressOfRetry   = 50
)

// operation records one decision in a resource's status, annotation and finalizer, as gardenlet expects.
type operation struct {
	*reconciler
	resource extensionsv1alpha1.Object
	name     desired.Operation
	lastType gardencorev1beta1.LastOperationType
	// fresh is set for a request that the status does not show yet, and requested until it has its first outcome.
	fresh, requested bool
	begun            bool
}

// operationOn returns what is due for a resource, or nil if it is not this controller's turn.
func (r *reconciler) operationOn(resource extensionsv1alpha1.Object, changed bool) *operation {
	annotation := resource.GetAnnotations()[v1beta1constants.GardenerOperation]
	last := resource.GetExtensionStatus().GetLastOperation()
	meta := metav1.ObjectMeta{Annotations: resource.GetAnnotations(), DeletionTimestamp: resource.GetDeletionTimestamp()}
	op := &operation{reconciler: r, resource: resource, lastType: v1beta1helper.ComputeOperationType(meta, last), name: desired.Reconcile}
	if op.lastType != gardencorev1beta1.LastOperationTypeCreate {
		op.name = desired.Operation(op.lastType)
	}
	if (annotation == v1beta1constants.GardenerOperationWaitForState && op.name != desired.Delete) || extensionscontroller.ShouldSkipOperation(op.lastType, resource) ||
		(op.name == desired.Delete && !controllerutil.ContainsFinalizer(resource, r.Finalizer)) {
		return nil
	}

	_, refused := r.refusedAt.Get(resource.GetUID())
	succeeded := last != nil && last.State == gardencorev1beta1.LastOperationStateSucceeded
	switch {
	case annotation == v1beta1constants.GardenerOperationReconcile || changed || last == nil:
		op.fresh = true
	case op.name == desired.Reconcile && succeeded && health.CheckExtensionObject(resource) == nil:
		op.name = desired.FollowUp
	case succeeded || last.Type != op.lastType:
		op.fresh = true
	case op.name == desired.Reconcile && refused && last.State == gardencorev1beta1.LastOperationStateError:
		op.name = desired.FollowUp
	}
	op.requested = op.fresh || (last.State == gardencorev1beta1.LastOperationStateProcessing && last.Progress == progressOfRequest)
	return op
}

// adjustTo reports whether there is anything to do. A Shoot that has failed gets no operation until its owner retries.
func (op *operation) adjustTo(shoot *gardencorev1beta1.Shoot) bool {
	switch {
	case extensionscontroller.IsShootFailed(shoot):
		following := op.name == desired.Reconcile || op.name == desired.FollowUp
		op.name, op.fresh, op.requested = desired.FollowUp, false, false
		return following
	case op.name == desired.Delete && v1beta1helper.ShootNeedsForceDeletion(shoot):
		op.name = desired.ForceDelete
	}
	return true
}

// begin records a request in the status before it removes the annotation, so that one of the two always shows it.
// Both writes fail if gardenlet has asked again meanwhile, because the Cluster that was read may then be outdated.
func (op *operation) begin(ctx context.Context) error {
	if op.name == desired.FollowUp {
		return nil
	}
	if op.fresh {
		logf.FromContext(ctx).Info("Starting an operation", "operation", op.name)
		if err := op.patchStatus(ctx, func(status extensionsv1alpha1.Status) {
			op.setProcessing(status, fmt.Sprintf("%s of the %s is under way", op.lastType, op.Name))
		}, client.MergeFromWithOptimisticLock{}); err != nil {
			return err
		}
	}
	op.begun = true
	return op.patchMetadata(ctx, func() {
		op.removeAnnotation(v1beta1constants.GardenerOperationReconcile)
		if op.name == desired.Reconcile || op.name == desired.Restore {
			controllerutil.AddFinalizer(op.resource, op.Finalizer)
		}
	})
}

// conclude stores an Outcome that has been applied.
func (op *operation) conclude(ctx context.Context, outcome desired.Outcome) error {
	refused := outcome.Refusal != nil && !outcome.GoesOn
	if err := op.patchStatus(ctx, func(status extensionsv1alpha1.Status) {
		op.setOwnStatus(outcome)
		switch waiting := "Waiting for " + outcome.Wait; {
		case op.name == desired.FollowUp:
		case refused:
			op.setError(ctx, status, withCode(outcome.Refusal, op.Name))
		case outcome.Wait == "":
			status.SetObservedGeneration(op.resource.GetGeneration())
			status.SetLastOperation(extensionscontroller.LastOperation(op.lastType, gardencorev1beta1.LastOperationStateSucceeded, 100,
				fmt.Sprintf("%s of the %s has succeeded", op.lastType, op.Name)))
			status.SetLastError(nil)
		case status.GetLastOperation().Description != waiting:
			op.setProcessing(status, waiting)
		}
	}); err != nil || refused || outcome.Wait != "" {
		return err
	}

	return client.IgnoreNotFound(op.patchMetadata(ctx, func() {
		switch op.name {
		case desired.Restore:
			op.removeAnnotation(v1beta1constants.GardenerOperationRestore)
		case desired.Migrate:
			op.removeAnnotation(v1beta1constants.GardenerOperationMigrate)
			op.resource.SetFinalizers(nil)
		case desired.Delete, desired.ForceDelete:
			controllerutil.RemoveFinalizer(op.resource, op.Finalizer)
		}
	}))
}

// fail stores an error that a retry may cure.
func (op *operation) fail(ctx context.Context, err error) error {
	if op.name == desired.FollowUp {
		return nil
	}
	op.refusedAt.Delete(op.resource.GetUID())
	return op.patchStatus(ctx, func(status extensionsv1alpha1.Status) { op.setError(ctx, status, err) })
}

// withCode adds the code that marks the whole Shoot as Failed, if only its owner can help. An Extension never carries it,
// because wrong Windows settings must not stop the rest of the shoot.
func withCode(problems refusal.Problems, kind string) error {
	ownersToFix := []refusal.Reason{refusal.Settings, refusal.Credentials, refusal.Infrastructure}
	if kind != extensionsv1alpha1.ControlPlaneResource || !slices.ContainsFunc(problems, func(p refusal.Problem) bool { return slices.Contains(ownersToFix, p.Reason) }) {
		return problems
	}
	const remedy = "This makes the Shoot Failed. After the fix, annotate it with gardener.cloud/operation=retry."
	return v1beta1helper.NewErrorWithCodes(errors.Join(problems, errors.New(remedy)), gardencorev1beta1.ErrorConfigurationProblem)
}

func (op *operation) setProcessing(status extensionsv1alpha1.Status, description string) {
	progress := int32(progressOfRetry)
	if op.requested {
		progress = progressOfRequest
	}
	status.SetLastOperation(extensionscontroller.LastOperation(op.lastType, gardencorev1beta1.LastOperationStateProcessing, progress, description))
	status.SetLastError(nil)
}

func (op *operation) setError(ctx context.Context, status extensionsv1alpha1.Status, err error) {
	logf.FromContext(ctx).Info("The operation has failed", "operation", op.name, "problem", err.Error())
	description := fmt.Sprintf("%s of the %s has failed: %v", op.lastType, op.Name, err)
	last, lastError := extensionscontroller.ReconcileError(op.lastType, description, progressOfRetry, v1beta1helper.ExtractErrorCodes(err)...)
	status.SetObservedGeneration(op.resource.GetGeneration())
	status.SetLastOperation(last)
	status.SetLastError(lastError)
}

func (op *operation) setOwnStatus(outcome desired.Outcome) {
	status := op.StatusOf(op.resource)
	status.State = outcome.Carried
	if !equality.Semantic.DeepEqual(outcome.Status, desired.StatusOf(op.resource)) {
		raw, err := json.Marshal(outcome.Status)
		utilruntime.Must(err) // an API type always marshals
		status.ProviderStatus = &runtime.RawExtension{Raw: raw}
	}
}

func (op *operation) removeAnnotation(value string) {
	if annotations := op.resource.GetAnnotations(); annotations[v1beta1constants.GardenerOperation] == value {
		delete(annotations, v1beta1constants.GardenerOperation)
	}
}

func (op *operation) patchStatus(ctx context.Context, edit func(extensionsv1alpha1.Status), options ...client.MergeFromOption) error {
	before := op.resource.DeepCopyObject().(extensionsv1alpha1.Object)
	if edit(op.resource.GetExtensionStatus()); equality.Semantic.DeepEqual(before.GetExtensionStatus(), op.resource.GetExtensionStatus()) {
		return nil
	}
	return op.client.Status().Patch(ctx, op.resource, client.MergeFromWithOptions(before, options...))
}

func (op *operation) patchMetadata(ctx context.Context, edit func()) error {
	before := op.resource.DeepCopyObject().(client.Object)
	if edit(); len(before.GetAnnotations()) == len(op.resource.GetAnnotations()) && len(before.GetFinalizers()) == len(op.resource.GetFinalizers()) {
		return nil
	}
	return op.client.Patch(ctx, op.resource, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
}
