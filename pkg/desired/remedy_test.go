package desired_test

import (
	"slices"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan/placeholder"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/takeover"
)

var _ = Describe("Retiring the remedy controller", func() {
	// state starts as a follow-up on an awake shoot of this extension's, in which the retirement is pending.
	var (
		state     desired.State
		operation lifecycle.Operation
	)

	BeforeEach(func() {
		shoot := &gardencorev1beta1.Shoot{ObjectMeta: metav1.ObjectMeta{Namespace: "garden-team", Name: "dev"}}
		shoot.Spec.Region, shoot.Spec.Kubernetes.Version = "westeurope", "1.34.3"
		state = desired.State{
			Operator: plan.Operator{Images: images.BuiltIn()}, Input: must(placeholder.Input(shoot)),
			Status: shootv1alpha1.Status{Pending: []shootv1alpha1.Task{shootv1alpha1.TaskRetireRemedyController}},
			Stored: managedresource.Stored{Resources: map[string]*resourcesv1alpha1.ManagedResource{render.Seed: {
				ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{managedresource.AnnotationSecret: "content"}},
				Spec:       resourcesv1alpha1.ManagedResourceSpec{SecretRefs: []corev1.LocalObjectReference{{Name: "content"}}},
			}}},
			Costly: desired.Assume(func() string { return "certificate" }),
		}
		state.Operator.Config.RetireRemedyController, operation = true, lifecycle.FollowUp
	})

	var (
		nothing    = takeover.Sweep{}
		records    = takeover.Sweep{Records: true}
		everything = takeover.Sweep{Records: true, Finalizers: true, Mark: true}

		off      = func() { state.Operator.Config.RetireRemedyController = false }
		unknown  = func() { state.Status.Pending = nil }
		retired  = func() { state.Resources[render.Seed].Annotations[takeover.AnnotationRemedyRetired] = "true" }
		foreign  = func() { delete(state.Resources[render.Seed].Annotations, managedresource.AnnotationSecret) }
		removed  = func() { delete(state.Resources, render.Seed) }
		asleep   = func() { state.Input.Shoot.Spec.Hibernation = &gardencorev1beta1.Hibernation{Enabled: new(true)} }
		deleted  = func() { state.Input.Shoot.DeletionTimestamp = &metav1.Time{} }
		replicas = func(n int32) func() {
			return func() {
				state.RemedyController = &appsv1.Deployment{Spec: appsv1.DeploymentSpec{Replicas: &n}}
				state.RemedyController.Annotations = map[string]string{resourcesv1alpha1.OriginAnnotation: "namespace/" + render.Seed}
			}
		}
		orphaned = func() { state.RemedyController.Annotations = nil }
		in       = func(other lifecycle.Operation) func() { return func() { operation = other } }
	)
	decide := func(conditions ...func()) desired.Outcome {
		for _, condition := range conditions {
			condition()
		}
		state.Lifecycle = lifecycle.Of(operation, state.Input.Shoot, nil)
		return must(desired.ControlPlane(state))
	}

	DescribeTable("outside a removal",
		func(sweep takeover.Sweep, pending, followed bool, conditions ...func()) {
			outcome := decide(conditions...)

			Expect(outcome.Sweep).To(Equal(sweep))
			isPending, isFollowed := slices.Contains(outcome.Status.Pending, shootv1alpha1.TaskRetireRemedyController), outcome.FollowUp > 0
			Expect(isPending).To(Equal(pending))
			Expect(isFollowed).To(Equal(followed))
			Expect(outcome.Wait).To(BeEmpty())
		},
		Entry("sweeps", everything, true, true),
		Entry("first records that it is pending", nothing, true, true, unknown),
		Entry("leaves the sweep to a follow-up", nothing, true, true, in(lifecycle.Reconcile)),
		Entry("waits until the Deployment is gone", nothing, true, true, replicas(0)),
		Entry("does not wait for one that nothing will delete", everything, true, true, replicas(1), orphaned),
		Entry("leaves a sleeping shoot alone", records, true, false, asleep),
		Entry("sweeps only once", nothing, false, false, retired),
		Entry("does nothing while it is off", nothing, false, false, off, unknown),
		Entry("does nothing to provider-azure's shoot", nothing, false, false, foreign, unknown),
		Entry("sweeps such a shoot before its deletion, whatever an earlier takeover has noted",
			takeover.Sweep{Records: true, Finalizers: true}, true, true, retired, foreign, deleted, replicas(0)),
		Entry("leaves that to a remedy controller that runs", nothing, true, true, foreign, deleted, replicas(1)),
	)

	DescribeTable("in a removal",
		func(sweep takeover.Sweep, waits bool, conditions ...func()) {
			outcome := decide(conditions...)

			Expect(outcome.Sweep).To(Equal(sweep))
			isWaiting := outcome.Wait != ""
			Expect(isWaiting).To(Equal(waits))
		},
		Entry("sweeps before a deletion", everything, false, in(lifecycle.Delete), unknown),
		Entry("takes the records off the old seed", records, false, in(lifecycle.Migrate), asleep),
		Entry("waits for provider-azure's remedy controller to go", nothing, true, in(lifecycle.Delete), foreign, replicas(1)),
		Entry("does not wait for one that nothing will delete", records, false, in(lifecycle.Delete), removed, replicas(1), orphaned),
		Entry("then deletes its records", records, false, in(lifecycle.Delete), removed),
		Entry("waits for nothing in a deletion by force", records, false, in(lifecycle.ForceDelete), replicas(1)),
		Entry("does nothing while it is off", nothing, false, in(lifecycle.Delete), off, replicas(1)),
	)

	It("warns if the setting is turned off too early, until it is on again", func() {
		state.Status = decide(off).Status
		Expect(state.Status).To(And(HaveField("Pending", HaveLen(1)), HaveField("Warnings", ConsistOf(ContainSubstring("turn it on again")))))

		state.Operator.Config.RetireRemedyController = true
		Expect(decide().Status.Warnings).To(BeEmpty())
	})
})
