package takeover_test

import (
	"context"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/takeover"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("provider-azure's cluster-admin binding", Ordered, func() {
	const name = "extensions.gardener.cloud:provider-azure:cloud-controller-manager"
	var (
		description = providerazure.Shoot{Name: "admin", Version: "1.34.3"}
		fixture     *sandbox.Fixture
		shoot       *sandbox.Shoot
	)

	isClusterAdmin := func(ctx context.Context) bool {
		GinkgoHelper()
		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
			User:               "system:serviceaccount:kube-system:cloud-controller-manager",
			ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: "delete", Resource: "namespaces"},
		}}
		Expect(shoot.Client.Create(ctx, review)).To(Succeed())
		return review.Status.Allowed
	}
	handBack := func(ctx context.Context, content providerazure.Content) {
		GinkgoHelper()
		Expect(content.Write(ctx, seed.Client, fixture.Namespace)).To(Succeed())
		Expect(seed.WaitApplied(ctx, fixture.Namespace, providerazure.SystemComponents)).To(Succeed())
		Eventually(isClusterAdmin).WithArguments(ctx).Should(BeTrue())
	}
	pending := func(ctx context.Context) []shootv1alpha1.Task {
		return statusOf(Must(fixture.ControlPlane().Get(ctx))).Pending
	}
	expectRemoval := func(ctx context.Context) {
		GinkgoHelper()
		Eventually(Exists[rbacv1.ClusterRoleBinding](shoot.Client, "", name)).Should(BeFalse())
		Eventually(isClusterAdmin).WithArguments(ctx).Should(BeFalse())
		Eventually(pending).WithArguments(ctx).ShouldNot(ContainElement(shootv1alpha1.TaskRemoveClusterAdmin))
	}

	BeforeAll(func(ctx context.Context) {
		fixture = description.Fixture(seed)
		Expect(fixture.Sync(ctx)).To(Succeed())
		shoot = Must(box.StartShoot(ctx, sandbox.ShootOptions{Version: "1.34"}))
		Expect(shoot.Attach(ctx, seed, fixture.Namespace)).To(Succeed())
	})

	It("stays in a shoot that the guard refuses, also through a wake-up", func(ctx context.Context) {
		content := description.Content()
		addForeignObject(content)
		handBack(ctx, content)
		fixture.Shoot.Status.IsHibernated = true

		Expect(statusOf(Must(fixture.ControlPlane().Reconcile(ctx)))).To(And(HaveField("Refusal", "WouldLoseObjects"), HaveField("Pending", BeEmpty())))

		Expect(seed.WaitApplied(ctx, fixture.Namespace, providerazure.SystemComponents)).To(Succeed())
		Expect(isClusterAdmin(ctx)).To(BeTrue())
		fixture.Shoot.Status.IsHibernated = false
	})

	It("goes with the takeover", func(ctx context.Context) {
		handBack(ctx, description.Content())
		Must(fixture.ControlPlane().Reconcile(ctx))

		expectRemoval(ctx)
	})

	It("goes from a shoot that an earlier release has taken over", func(ctx context.Context) {
		Expect(shoot.Client.Create(ctx, &rbacv1.ClusterRoleBinding{
			ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{resourcesv1alpha1.KeepObject: "true"}},
			RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: "cluster-admin"},
			Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: metav1.NamespaceSystem, Name: "cloud-controller-manager"}},
		})).To(Succeed())
		Change(seed.Client, fixture.Namespace, providerazure.SystemComponents, func(resource *resourcesv1alpha1.ManagedResource) {
			delete(resource.Annotations, takeover.AnnotationClusterAdmin)
		})
		Eventually(isClusterAdmin).WithArguments(ctx).Should(BeTrue())

		Must(fixture.ControlPlane().Reconcile(ctx))

		expectRemoval(ctx)
	})

	It("comes back with a hand-back, and goes at the wake-up of a shoot that was taken over in hibernation", func(ctx context.Context) {
		handBack(ctx, description.Content())
		shoot.StopResourceManager()
		Expect(fixture.Hibernate(ctx)).To(Succeed())
		Expect(pending(ctx)).To(ContainElement(shootv1alpha1.TaskRemoveClusterAdmin))

		Expect(shoot.StartResourceManager(ctx)).To(Succeed())
		Expect(fixture.WakeUp(ctx)).To(Succeed())

		expectRemoval(ctx)
	})
})
