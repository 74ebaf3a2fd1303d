package takeover_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("A shoot that is migrated although the guard refuses it", func() {
	It("says on its new seed what it has lost, until an upgrade brings that back", func(ctx context.Context) {
		shoot := providerazure.Shoot{Name: "moved", Version: "1.33.4"}
		fixture := leftByProviderAzure(ctx, shoot, shoot.Content())
		fixture.Shoot.Spec.Kubernetes.Version = "1.31.4"
		_, err := fixture.ControlPlane().Reconcile(ctx)
		Expect(err).To(MatchError(sandbox.ErrOperationFailed))

		Expect(fixture.Migrate(ctx)).To(Succeed())
		Eventually(func() any { return managedResources(ctx, fixture.Namespace) }).Should(BeEmpty())
		Expect(fixture.Restore(ctx)).To(Succeed())

		lost := ConsistOf(And(ContainSubstring("/csi-driver-controller-disk"), ContainSubstring("Hand the seed back")))
		Expect(statusOf(Must(fixture.ControlPlane().Get(ctx)))).To(And(HaveField("Refusal", "WouldLoseObjects"), HaveField("Warnings", lost)))
		Expect(statusOf(Must(fixture.ControlPlane().Reconcile(ctx))).Warnings).To(lost)

		fixture.Shoot.Spec.Kubernetes.Version = "1.32.3"
		upgraded := Must(fixture.ControlPlane().Reconcile(ctx))
		Expect(statusOf(upgraded).Warnings).To(BeEmpty())
		Expect(desired.PersistedOf(upgraded).LeftBehind).To(BeEmpty())
	})
})
