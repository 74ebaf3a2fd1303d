package status

import (
	"strings"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
)

// wanted holds the resource manager's conditions on health, each with the status that says that all is well.
var wanted = []struct {
	condition gardencorev1beta1.ConditionType
	status    gardencorev1beta1.ConditionStatus
}{
	{resourcesv1alpha1.ResourcesHealthy, gardencorev1beta1.ConditionTrue},
	{resourcesv1alpha1.ResourcesProgressing, gardencorev1beta1.ConditionFalse},
}

// complaint returns what keeps a ManagedResource from being applied, healthy and rolled out, or "" if nothing does.
func complaint(resource *resourcesv1alpha1.ManagedResource) string {
	if applied := v1beta1helper.GetCondition(resource.Status.Conditions, resourcesv1alpha1.ResourcesApplied); !managedresource.Applied(resource) {
		if applied != nil && applied.Status == gardencorev1beta1.ConditionFalse {
			return firstLine(applied.Message)
		}
		return "it has not been applied yet"
	}
	for _, want := range wanted {
		condition := v1beta1helper.GetCondition(resource.Status.Conditions, want.condition)
		if condition == nil || condition.Status == gardencorev1beta1.ConditionUnknown {
			return "its health is not known yet"
		}
		if condition.Status != want.status {
			return firstLine(condition.Message)
		}
	}
	return ""
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// awake reports whether a shoot runs, and is not about to hibernate, migrate or be deleted.
func awake(shoot *gardencorev1beta1.Shoot) bool {
	life := lifecycle.Of(lifecycle.FollowUp, shoot, nil)
	return life.Hibernation == lifecycle.Awake && !life.LeavesSeed()
}
