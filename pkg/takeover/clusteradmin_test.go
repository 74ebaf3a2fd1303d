package takeover_test

import (
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/takeover"
)

var _ = DescribeTable("The emptied cluster-admin binding is dropped only from a ManagedResource that is not ignored",
	func(ignore, reason string, expected takeover.ClusterAdmin) {
		resource := &resourcesv1alpha1.ManagedResource{}
		resource.Annotations = map[string]string{
			managedresource.AnnotationSecret: "ours",
			takeover.AnnotationClusterAdmin:  string(takeover.ClusterAdminEmptied),
			resourcesv1alpha1.Ignore:         ignore,
		}
		resource.Spec.SecretRefs = []corev1.LocalObjectReference{{Name: "ours"}}
		resource.Status.Conditions = []gardencorev1beta1.Condition{{Type: resourcesv1alpha1.ResourcesApplied, Status: gardencorev1beta1.ConditionTrue, Reason: reason}}

		stored := managedresource.Stored{Resources: map[string]*resourcesv1alpha1.ManagedResource{shoot: resource}}
		Expect(takeover.NextClusterAdmin(stored, false)).To(Equal(expected))
	},
	Entry(nil, "", resourcesv1alpha1.ConditionApplySucceeded, takeover.ClusterAdminRemoved),
	Entry(nil, "false", resourcesv1alpha1.ConditionApplySucceeded, takeover.ClusterAdminRemoved),
	Entry(nil, "true", resourcesv1alpha1.ConditionApplySucceeded, takeover.ClusterAdminEmptied),
	Entry(nil, "True", resourcesv1alpha1.ConditionApplySucceeded, takeover.ClusterAdminEmptied),
	Entry(nil, "1", resourcesv1alpha1.ConditionApplySucceeded, takeover.ClusterAdminEmptied),
	Entry(nil, "", resourcesv1alpha1.ConditionManagedResourceIgnored, takeover.ClusterAdminEmptied),
)
