package chart_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/providerazure"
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

	It("suffice, and a shoot that never answers is deleted all the same", func(ctx context.Context) {
		Expect(seed.InstallCRDs(ctx, providerazure.RemedyCRDs()...)).To(Succeed())
		install(ctx, "mode: Owner", retire)
		proxy := Must(seed.StartProxy())
		DeferCleanup(startPod(ctx, proxy).Stop)
		shoot := providerazure.Shoot{Name: "remedied", Version: "1.34.3", RemedyController: true}
		fixture, records := shoot.Fixture(seed), providerazure.RemedyRecords(shoot.Namespace())
		Expect(fixture.Sync(ctx)).To(Succeed())
		Expect(shoot.Content().Write(ctx, seed.Client, fixture.Namespace)).To(Succeed())
		for _, record := range records {
			Expect(seed.Client.Create(ctx, record)).To(Succeed())
		}

		Expect(fixture.Reconcile(ctx)).To(Succeed())

		for _, record := range records {
			Eventually(func() error { return seed.Client.Get(ctx, client.ObjectKeyFromObject(record), record) }).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
		}
		Expect(string(Must(fixture.ControlPlane().Get(ctx)).Status.ProviderStatus.Raw)).To(ContainSubstring("RetireRemedyController"))
		Expect(fixture.Delete(ctx)).To(Succeed())
		Expect(forbidden(proxy)).To(BeEmpty())
	})
})
