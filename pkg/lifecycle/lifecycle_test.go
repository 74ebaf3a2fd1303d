package lifecycle_test

import (
	"testing"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
)

func TestLifecycle(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Lifecycle")
}

type facts struct {
	operation                     lifecycle.Operation
	last                          gardencorev1beta1.LastOperationType
	succeeded, deleted            bool
	hibernation, markedHibernated bool
	apiServers                    int32
}

var _ = DescribeTable("A shoot's lifecycle", func(given facts, stage lifecycle.Stage, hibernation lifecycle.Hibernation, mustProceed, scaledDown bool) {
	shoot := &gardencorev1beta1.Shoot{}
	shoot.Spec.Hibernation = &gardencorev1beta1.Hibernation{Enabled: &given.hibernation}
	shoot.Status.IsHibernated = given.markedHibernated
	shoot.Status.LastOperation = &gardencorev1beta1.LastOperation{Type: given.last}
	if given.succeeded {
		shoot.Status.LastOperation.State = gardencorev1beta1.LastOperationStateSucceeded
	}
	if given.deleted {
		shoot.DeletionTimestamp = &metav1.Time{}
	}

	found := lifecycle.Of(given.operation, shoot, &appsv1.Deployment{Spec: appsv1.DeploymentSpec{Replicas: &given.apiServers}})

	Expect(found).To(Equal(lifecycle.Lifecycle{Operation: given.operation, Stage: stage, Hibernation: hibernation}))
	Expect(found.MustProceed()).To(Equal(mustProceed))
	Expect(found.ScaledDown()).To(Equal(scaledDown))
},
	Entry("while it is created", facts{last: "Create"}, lifecycle.Creating, lifecycle.Awake, false, false),
	Entry("once it is created", facts{last: "Create", succeeded: true}, lifecycle.Settled, lifecycle.Awake, false, false),
	Entry("while its API server still runs", facts{hibernation: true, apiServers: 1}, lifecycle.Settled, lifecycle.Hibernating, true, false),
	Entry("once that has stopped", facts{hibernation: true}, lifecycle.Settled, lifecycle.Hibernated, true, true),
	Entry("while it wakes up", facts{markedHibernated: true}, lifecycle.Settled, lifecycle.WakingUp, true, false),
	Entry("in a migration from hibernation", facts{last: "Migrate", hibernation: true}, lifecycle.Migrating, lifecycle.Hibernated, true, false),
	Entry("in a restore of the resource", facts{operation: lifecycle.Restore}, lifecycle.Restoring, lifecycle.Awake, true, false),
	Entry("in the rest of the shoot's restore", facts{last: "Restore"}, lifecycle.Restoring, lifecycle.Awake, true, false),
	Entry("once it is restored", facts{last: "Restore", succeeded: true}, lifecycle.Settled, lifecycle.Awake, false, false),
	Entry("in its deletion", facts{deleted: true, last: "Migrate"}, lifecycle.Deleting, lifecycle.Awake, true, false),
	Entry("when only a resource is deleted", facts{operation: lifecycle.Delete}, lifecycle.Settled, lifecycle.Awake, false, false),
)
