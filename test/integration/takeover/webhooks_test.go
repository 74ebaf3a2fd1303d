package takeover_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("The ManagedResource for provider-azure's webhooks", Ordered, func() {
	var fixture *sandbox.Fixture

	It("is created empty, for the shoot", func(ctx context.Context) {
		shoot := providerazure.Shoot{Name: "webhooks", Version: "1.34.3"}
		fixture = leftByProviderAzure(ctx, shoot, shoot.Content())
		Must(fixture.ControlPlane().Reconcile(ctx))

		Expect(managedResources(ctx, fixture.Namespace)).To(HaveKeyWithValue(providerazure.Webhooks,
			And(HaveField("Spec.SecretRefs", BeEmpty()), HaveField("Spec.Class", BeNil()))))
	})

	It("is left alone once provider-azure has filled it", func(ctx context.Context) {
		content := providerazure.Content{providerazure.Webhooks: {providerazure.NewManifest("ConfigMap", "kube-system", "webhook", "data: {}")}}
		Expect(content.Write(ctx, seed.Client, fixture.Namespace)).To(Succeed())
		before := managedResources(ctx, fixture.Namespace)[providerazure.Webhooks]

		controlPlane := Must(fixture.ControlPlane().Reconcile(ctx))

		Expect(managedResources(ctx, fixture.Namespace)).To(HaveKeyWithValue(providerazure.Webhooks, before))
		Expect(statusOf(controlPlane).Warnings).To(BeEmpty())
		Expect(diff("-n", fixture.Namespace).Stdout).To(HavePrefix(fixture.Namespace + ": no change\n"))
	})

	It("is deleted with the ControlPlane", func(ctx context.Context) {
		fixture.MarkDeleted()
		Expect(fixture.ControlPlane().Delete(ctx)).To(Succeed())

		Expect(managedResources(ctx, fixture.Namespace)).NotTo(HaveKey(providerazure.Webhooks))
	})
})

var _ = It("A shoot with Calico's eBPF mode is restored only once provider-azure has filled that ManagedResource", func(ctx context.Context) {
	fixture := seed.NewFixture("ebpf", "1.31.4")
	fixture.Shoot.Spec.Networking.ProviderConfig = &runtime.RawExtension{Raw: []byte(`{"ebpfDataplane": {"enabled": true}}`)}
	fixture.MarkRestoring()
	Expect(fixture.Sync(ctx)).To(Succeed())

	pending := Must(fixture.ControlPlane().Request(ctx, sandbox.Reconcile))
	Eventually(fixture.ControlPlane().Get).WithArguments(ctx).Should(
		HaveField("Status.LastOperation", And(Not(BeNil()), HaveField("Description", ContainSubstring("Waiting for provider-azure to fill")))))
	content := providerazure.Content{providerazure.Webhooks: {providerazure.NewManifest("ConfigMap", "kube-system", "webhook", "data: {}")}}
	Expect(content.Write(ctx, seed.Client, fixture.Namespace)).To(Succeed())

	Expect(statusOf(Must(pending.Wait(ctx))).Warnings).To(BeEmpty())
})
