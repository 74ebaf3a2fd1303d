package controller

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	extensionscontroller "github.com/gardener/gardener/extensions/pkg/controller"
	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/conversion"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// semantic is Kubernetes' semantic equality, which by itself would compare the providerStatus byte by byte through reflection.
var semantic = func() conversion.Equalities {
	equalities := equality.Semantic.Copy()
	utilruntime.Must(equalities.AddFunc(bytes.Equal))
	return equalities
}()

// operation records one decision in a resource's status, annotation and finalizer, as gardenlet expects.
type operation struct {
	*reconciler
	due
	resource extensionsv1alpha1.Object
	begun    bool
}

// begin records a request in the status before it removes the annotation, so that one of the two always shows it.
// Both writes fail if gardenlet has asked again meanwhile, because the Cluster that was read may then be outdated.
func (op *operation) begin(ctx context.Context) error {
	if op.name == lifecycle.FollowUp {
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
		if op.name == lifecycle.Reconcile || op.name == lifecycle.Restore {
			controllerutil.AddFinalizer(op.resource, op.Finalizer)
		}
	})
}

// conclude stores an Outcome that has been applied.
func (op *operation) conclude(ctx context.Context, outcome desired.Outcome) error {
	refused := outcome.Fails()
	if err := op.patchStatus(ctx, func(status extensionsv1alpha1.Status) {
		switch waiting := "Waiting for " + outcome.Wait; {
		case op.name == lifecycle.FollowUp:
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
		if op.name != lifecycle.FollowUp && outcome.Status.Refusal != "" {
			outcome.Status.RefusedAt = new(status.GetLastOperation().LastUpdateTime.Rfc3339Copy())
		}
		outcome.Record(op.resource, op.StatusOf(op.resource))
	}); err != nil || refused || outcome.Wait != "" {
		return err
	}

	return client.IgnoreNotFound(op.patchMetadata(ctx, func() {
		switch op.name {
		case lifecycle.Restore:
			op.removeAnnotation(v1beta1constants.GardenerOperationRestore)
		case lifecycle.Migrate:
			op.removeAnnotation(v1beta1constants.GardenerOperationMigrate)
			op.resource.SetFinalizers(nil)
		case lifecycle.Delete, lifecycle.ForceDelete:
			controllerutil.RemoveFinalizer(op.resource, op.Finalizer)
		}
	}))
}

// fail stores an error that a retry may cure.
func (op *operation) fail(ctx context.Context, err error) error {
	if op.name == lifecycle.FollowUp {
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

func (op *operation) removeAnnotation(value string) {
	if annotations := op.resource.GetAnnotations(); annotations[v1beta1constants.GardenerOperation] == value {
		delete(annotations, v1beta1constants.GardenerOperation)
	}
}

func (op *operation) patchStatus(ctx context.Context, edit func(extensionsv1alpha1.Status), options ...client.MergeFromOption) error {
	before := op.resource.DeepCopyObject().(extensionsv1alpha1.Object)
	edit(op.resource.GetExtensionStatus())
	if semantic.DeepEqual(before.GetExtensionStatus(), op.resource.GetExtensionStatus()) {
		return nil
	}
	return op.client.Status().Patch(ctx, op.resource, client.MergeFromWithOptions(before, options...))
}

func (op *operation) patchMetadata(ctx context.Context, edit func()) error {
	before := op.resource.DeepCopyObject().(client.Object)
	edit()
	if len(before.GetAnnotations()) == len(op.resource.GetAnnotations()) && len(before.GetFinalizers()) == len(op.resource.GetFinalizers()) {
		return nil
	}
	return op.client.Patch(ctx, op.resource, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
}
