package chart_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("The rights to retire the remedy controller", func() {
	const retire = "config: {retireRemedyController: true}"

	It("exist only for an owner with the setting", func() {
		Expect(template(name, "mode: Owner", retire)).To(ContainSubstring("azure.remedy.gardener.cloud"))
		for _, values := range [][]string{{"mode: Owner"}, {"mode: Owner", "config: {retireRemedyController: false}"}, {"mode: AddOn", retire}} {
			Expect(template(name, values...)).NotTo(Or(ContainSubstring("remedy.gardener.cloud"), ContainSubstring("remedy-controller")))
		}
		Expect(template(name, "config: {retireRemedyController: 'false'}")).Error().To(MatchError(ContainSubstring("retireRemedyController")))
	})

	It("suffice, and a shoot that never answers is deleted all the same, also one that the guard refuses", func(ctx context.Context) {
		Expect(seed.InstallCRDs(ctx, providerazure.RemedyCRDs()...)).To(Succeed())
		install(ctx, "mode: Owner", retire)
		proxy := Must(seed.StartProxy())
		DeferCleanup(startPod(ctx, proxy).Stop)

		remedied := func(shootName string) *sandbox.Fixture {
			GinkgoHelper()
			shoot := providerazure.Shoot{Name: shootName, Version: "1.34.3", RemedyController: true}
			fixture := shoot.Fixture(seed.Seed)
			Expect(fixture.Sync(ctx)).To(Succeed())
			Expect(shoot.Content().Write(ctx, seed.Client, fixture.Namespace)).To(Succeed())
			Expect(seed.WaitApplied(ctx, fixture.Namespace, providerazure.ControlPlane)).To(Succeed())
			for _, record := range providerazure.RemedyRecords(fixture.Namespace) {
				Expect(seed.Client.Create(ctx, record)).To(Succeed())
			}
			return fixture
		}
		records := func(fixture *sandbox.Fixture) (errs []error) {
			for _, record := range providerazure.RemedyRecords(fixture.Namespace) {
				errs = append(errs, seed.Client.Get(ctx, client.ObjectKeyFromObject(record), record))
			}
			return errs
		}
		areGone := HaveEach(MatchError(apierrors.IsNotFound, "IsNotFound"))

		taken := remedied("remedied")
		Expect(taken.Reconcile(ctx)).To(Succeed())
		Eventually(func() any { return records(taken) }).Should(areGone)
		Expect(string(Must(taken.ControlPlane().Get(ctx)).Status.ProviderStatus.Raw)).To(ContainSubstring("RetireRemedyController"))
		Expect(taken.Delete(ctx)).To(Succeed())

		refused := remedied("remedied-refused")
		refused.Infrastructure.Networks.OutboundAccessType = "NATGateway" // which would drop the egress Services
		Expect(refused.Delete(ctx)).To(Succeed())
		Expect(records(refused)).To(areGone)
		Expect(forbidden(proxy)).To(BeEmpty())
	})
})
