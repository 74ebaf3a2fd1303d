package controller

import (
	"strings"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var _ = Describe("The operation that is due", func() {
	const finalizer = "ours"

	type given struct {
		annotation string
		// last is the type and the state of the last operation, such as "Reconcile Error".
		last                                    string
		progress                                int32
		deleted, withoutFinalizer, specChanged  bool
		changed, refusedLately, failed, byForce bool
	}
	// choose describes the operation in words: its name, and how gardenlet's request stands.
	choose := func(given given) string {
		resource := &extensionsv1alpha1.ControlPlane{}
		resource.Finalizers = []string{finalizer}
		if given.annotation != "" {
			resource.Annotations = map[string]string{v1beta1constants.GardenerOperation: given.annotation}
		}
		if lastType, state, ok := strings.Cut(given.last, " "); ok {
			resource.Status.LastOperation = &gardencorev1beta1.LastOperation{
				Type: gardencorev1beta1.LastOperationType(lastType), State: gardencorev1beta1.LastOperationState(state), Progress: given.progress,
			}
		}
		if given.deleted {
			resource.DeletionTimestamp = &metav1.Time{}
		}
		if given.withoutFinalizer {
			resource.Finalizers = nil
		}
		if given.specChanged {
			resource.Generation++
		}
		shoot := &gardencorev1beta1.Shoot{}
		if given.failed {
			shoot.Status.LastOperation = &gardencorev1beta1.LastOperation{State: gardencorev1beta1.LastOperationStateFailed}
		}
		if given.byForce {
			shoot.Annotations = map[string]string{v1beta1constants.AnnotationConfirmationForceDeletion: "true"}
		}

		next, isDue := dueFor(resource, circumstances{finalizer: finalizer, changed: given.changed, refusedLately: given.refusedLately})
		if isDue {
			next, isDue = next.forShoot(shoot)
		}
		switch {
		case !isDue:
			return "nothing"
		case next.fresh:
			return string(next.name) + ", newly requested"
		case next.requested:
			return string(next.name) + ", still requested"
		default:
			return string(next.name)
		}
	}

	DescribeTable("is", func(given given, expected string) { Expect(choose(given)).To(Equal(expected)) },
		Entry("a reconcile for a new resource", given{}, "Reconcile, newly requested"),
		Entry("a reconcile when gardenlet asks", given{annotation: "reconcile", last: "Reconcile Succeeded"}, "Reconcile, newly requested"),
		Entry("a reconcile for a change that counts as a request", given{last: "Reconcile Succeeded", changed: true}, "Reconcile, newly requested"),
		Entry("a reconcile for a spec that nobody has observed", given{last: "Reconcile Succeeded", specChanged: true}, "Reconcile, newly requested"),
		Entry("a follow-up after a success", given{last: "Reconcile Succeeded"}, "FollowUp"),
		Entry("a follow-up after a restore", given{last: "Restore Succeeded"}, "FollowUp"),
		Entry("the request that a process left unfinished", given{last: "Create Processing", progress: progressOfRequest}, "Reconcile, still requested"),
		Entry("a retry of the extension's own after a wait", given{last: "Reconcile Processing", progress: progressOfRetry}, "Reconcile"),
		Entry("a retry after an error", given{last: "Reconcile Error"}, "Reconcile"),
		Entry("only a follow-up soon after a refusal", given{last: "Reconcile Error", refusedLately: true}, "FollowUp"),
		Entry("a reconcile all the same if gardenlet asks then", given{annotation: "reconcile", last: "Reconcile Error", refusedLately: true}, "Reconcile, newly requested"),

		Entry("a migration when gardenlet asks", given{annotation: "migrate", last: "Reconcile Succeeded"}, "Migrate, newly requested"),
		Entry("the same one while it waits", given{annotation: "migrate", last: "Migrate Processing", progress: progressOfRetry}, "Migrate"),
		Entry("nothing after a migration", given{annotation: "reconcile", last: "Migrate Succeeded"}, "nothing"),
		Entry("nothing until the state has arrived", given{annotation: "wait-for-state"}, "nothing"),
		Entry("a restore then", given{annotation: "restore"}, "Restore, newly requested"),

		Entry("a deletion", given{deleted: true, last: "Reconcile Error"}, "Delete, newly requested"),
		Entry("a deletion although the state has not arrived", given{deleted: true, annotation: "wait-for-state"}, "Delete, newly requested"),
		Entry("a deletion by force", given{deleted: true, last: "Delete Error", byForce: true}, "ForceDelete"),
		Entry("nothing once the finalizer is gone", given{deleted: true, last: "Delete Succeeded", withoutFinalizer: true}, "nothing"),

		Entry("only a follow-up for a Failed Shoot", given{annotation: "reconcile", last: "Reconcile Error", failed: true}, "FollowUp"),
		Entry("no deletion for a Failed Shoot", given{deleted: true, last: "Reconcile Error", failed: true}, "nothing"),
	)
})
