// Package registration_test changes the registrations as docs/operations/takeover.md says, in a garden with the real gardener-apiserver.
package registration_test

import (
	"context"
	"slices"
	"testing"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	operatorv1alpha1 "github.com/gardener/gardener/pkg/apis/operator/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/garden"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

func TestRegistrations(t *testing.T) { Run(t, "Registrations in a takeover") }

type resources = []gardencorev1beta1.ControllerResource

// withControlPlane replaces the entry for ControlPlanes, or removes it if primary is nil.
func withControlPlane(entries resources, primary *bool) resources {
	entries = slices.DeleteFunc(entries, func(entry gardencorev1beta1.ControllerResource) bool { return entry.Kind == "ControlPlane" })
	if primary != nil {
		entries = append(entries, gardencorev1beta1.ControllerResource{Kind: "ControlPlane", Type: "azure", Primary: primary})
	}
	return entries
}

var sb *sandbox.Sandbox

var _ = LogFailures(&sb)

var _ = Describe("The garden", Ordered, func() {
	var (
		g              *garden.Garden
		runtimeCluster *sandbox.Seed
		extension      *operatorv1alpha1.Extension
		unregistered   = MatchError(ContainSubstring("uses non-registered provider type"))
	)

	// register changes this extension's entry through gardener-operator's code, and waits until the garden shows it.
	register := func(ctx context.Context, primary *bool) {
		GinkgoHelper()
		extension.Spec.Resources = withControlPlane(extension.Spec.Resources, primary)
		Eventually(garden.Register).WithArguments(ctx, runtimeCluster, extension).Should(Succeed()) // the operator retries a conflict too
		Eventually(Getter[gardencorev1beta1.ControllerRegistration](g.Client, "", extension.Name)).Should(
			HaveField("Spec.Resources", HaveLen(len(extension.Spec.Resources))))
	}
	edit := func(ctx context.Context, name string, primary *bool) error {
		registration := Get[gardencorev1beta1.ControllerRegistration](g.Client, "", name)
		before := registration.DeepCopy()
		registration.Spec.Resources = withControlPlane(registration.Spec.Resources, primary)
		return g.Client.Patch(ctx, registration, client.MergeFrom(before))
	}
	changeShoot := func(ctx context.Context) error {
		shoot := Get[gardencorev1beta1.Shoot](g.Client, garden.ProjectNamespace, "dev")
		shoot.Spec.Provider.Workers[0].Maximum++
		return g.Client.Update(ctx, shoot, client.DryRunAll)
	}
	changeSeed := func(ctx context.Context) error {
		seed := Get[gardencorev1beta1.Seed](g.Client, "", garden.SeedName)
		seed.Spec.Taints = append(seed.Spec.Taints, gardencorev1beta1.SeedTaint{Key: "example.com/test"})
		return g.Client.Update(ctx, seed, client.DryRunAll)
	}
	acceptsChanges := func(ctx context.Context) {
		GinkgoHelper()
		Consistently(changeShoot, "1s").WithContext(ctx).Should(Succeed())
		Expect(changeSeed(ctx)).To(Succeed())
	}
	installed := func(ctx context.Context) (bool, error) {
		installations, err := g.Installations(ctx)
		return slices.ContainsFunc(installations, func(installation gardencorev1beta1.ControllerInstallation) bool {
			return installation.Spec.RegistrationRef.Name == extension.Name && installation.DeletionTimestamp == nil
		}), err
	}

	BeforeAll(func(ctx context.Context) {
		sb = New()
		g = Must(garden.Start(ctx, sb))
		runtimeCluster = Must(sb.StartSeed(ctx, sandbox.SeedOptions{}))
		Expect(g.Server.Attach(ctx, runtimeCluster, v1beta1constants.GardenNamespace)).To(Succeed())
		extension = Must(garden.ReadExtension("example/registration/add-on/extension.yaml"))

		// This Shoot does not ask for the extension, so only the entry for ControlPlanes brings that to the seed.
		shoot := Must(garden.NewShoot("dev", "1.37.0"))
		shoot.Spec.Extensions = nil
		Eventually(func() error { return g.Client.Create(ctx, shoot) }).Should(Succeed())
	})

	It("installs the extension beside provider-azure, and accepts changes all the while", func(ctx context.Context) {
		register(ctx, nil)
		Expect(installed(ctx)).To(BeFalse())

		register(ctx, new(false))

		Expect(installed(ctx)).To(BeTrue())
		acceptsChanges(ctx)
	})

	It("lets primary neither change in place nor be held twice", func(ctx context.Context) {
		Expect(edit(ctx, garden.ProviderAzure, new(false))).To(MatchError(ContainSubstring("primary: Invalid value: false: field is immutable")))
		register(ctx, nil)
		Expect(edit(ctx, extension.Name, new(true))).To(MatchError(ContainSubstring("controls resource ControlPlane/azure primarily")))
	})

	It("has no gap in a hand-back either, after which it uninstalls the extension", func(ctx context.Context) {
		register(ctx, new(false))
		Expect(installed(ctx)).To(BeTrue())

		register(ctx, nil)

		Expect(installed(ctx)).To(BeFalse())
		acceptsChanges(ctx)
	})

	It("refuses changes only between the last two steps of moving primary, and keeps the extension installed", func(ctx context.Context) {
		register(ctx, new(false))

		extension.Spec.Deployment.ExtensionDeployment.Policy = new(gardencorev1beta1.ControllerDeploymentPolicyAlways)
		register(ctx, nil)
		Expect(installed(ctx)).To(BeTrue())
		acceptsChanges(ctx)

		Expect(edit(ctx, garden.ProviderAzure, nil)).To(Succeed())
		Eventually(changeShoot).WithContext(ctx).Should(unregistered)
		Expect(changeSeed(ctx)).To(unregistered)

		extension.Spec.Deployment.ExtensionDeployment.Policy = nil
		register(ctx, new(true))
		Eventually(changeShoot).WithContext(ctx).Should(Succeed())
		acceptsChanges(ctx)
		Expect(installed(ctx)).To(BeTrue())
	})

	It("has the same gap when primary moves back", func(ctx context.Context) {
		register(ctx, nil)
		Eventually(changeShoot).WithContext(ctx).Should(unregistered)

		Expect(edit(ctx, garden.ProviderAzure, new(true))).To(Succeed())
		Eventually(changeShoot).WithContext(ctx).Should(Succeed())
		acceptsChanges(ctx)
	})

	Context("with two seeds", func() {
		installsSeedGroups(func() (*garden.Garden, *sandbox.Seed) { return g, runtimeCluster })
	})
})
