package seed

import (
	"context"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
)

// MustProceed reports whether the shoot is being deleted, migrated, hibernated or woken up, or sleeps.
// gardenlet reconciles extensions on the way, and the owner may be unable to fix the Shoot first,
// so a refusal must not fail the operation.
func MustProceed(shoot *gardencorev1beta1.Shoot, resource extensionsv1alpha1.Object) bool {
	return plan.Leaving(shoot) || v1beta1helper.HibernationIsEnabled(shoot) || shoot.Status.IsHibernated ||
		restoring(shoot.Status.LastOperation) || restoring(resource.GetExtensionStatus().GetLastOperation())
}

func restoring(last *gardencorev1beta1.LastOperation) bool {
	return last != nil && last.Type == gardencorev1beta1.LastOperationTypeRestore && last.State != gardencorev1beta1.LastOperationStateSucceeded
}

// Asleep reports whether the shoot hibernates and its API server has stopped. Its resource manager has too.
func (n *Namespace) Asleep(ctx context.Context, shoot *gardencorev1beta1.Shoot) (bool, error) {
	if !v1beta1helper.HibernationIsEnabled(shoot) {
		return false, nil
	}
	apiServer, err := Get[appsv1.Deployment](ctx, n.Client, n.Name, v1beta1constants.DeploymentNameKubeAPIServer)
	if err != nil {
		return false, err
	}
	return apiServer == nil || ptr.Deref(apiServer.Spec.Replicas, 0) == 0, nil
}

// InternalDomain returns the name in the shoot's internal DNSRecord, if the plan needs it and there is one.
func (n *Namespace) InternalDomain(ctx context.Context, shoot *gardencorev1beta1.Shoot) (string, error) {
	if !plan.NeedsInternalDomain(shoot) {
		return "", nil
	}
	record, err := Get[extensionsv1alpha1.DNSRecord](ctx, n.Client, n.Name, shoot.Name+"-"+v1beta1constants.DNSRecordInternalName)
	if record == nil {
		return "", err
	}
	return record.Spec.Name, nil
}
