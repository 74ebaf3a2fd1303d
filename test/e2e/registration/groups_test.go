package registration_test

import (
	"context"

	gardencorev1 "github.com/gardener/gardener/pkg/apis/core/v1"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	operatorv1alpha1 "github.com/gardener/gardener/pkg/apis/operator/v1alpha1"
	gardenerutils "github.com/gardener/gardener/pkg/utils/gardener"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/garden"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// installsSeedGroups changes one registration, and lets Gardener's own reconcilers install it on two seeds.
func installsSeedGroups(landscape func() (*garden.Garden, *sandbox.Seed)) {
	const (
		first, second = garden.SeedName, "second"
		addOnFlag     = "--disable-controllers=controlplane"
	)
	var (
		g         *garden.Garden
		seeds     = map[string]*sandbox.Seed{}
		extension *operatorv1alpha1.Extension
	)

	setValues := func(ctx context.Context, values string) {
		GinkgoHelper()
		raw := Must(yaml.YAMLToJSON([]byte(values)))
		extension.Spec.Deployment.ExtensionDeployment.Values.Raw = raw
		Eventually(garden.Register).WithArguments(ctx, seeds[first], extension).Should(Succeed())
		Eventually(Getter[gardencorev1.ControllerDeployment](g.Client, "", extension.Name)).Should(HaveField("Helm.Values.Raw", MatchJSON(raw)))
	}
	install := func(ctx context.Context, seed string) (*gardencorev1beta1.ControllerInstallation, error) {
		return g.InstallOn(ctx, seed, seeds[seed], extension.Name)
	}
	deploy := func(ctx context.Context, seed string) (*appsv1.Deployment, error) {
		installation, err := install(ctx, seed)
		if err != nil {
			return nil, err
		}
		return Getter[appsv1.Deployment](seeds[seed].Client, gardenerutils.NamespaceNameForControllerInstallation(installation), sandbox.ExtensionProgram)()
	}
	runsWith := func(args OmegaMatcher) OmegaMatcher {
		return HaveField("Spec.Template.Spec.Containers", ConsistOf(HaveField("Args", args)))
	}
	asAddOn, asOwner := runsWith(ContainElement(addOnFlag)), runsWith(Not(ContainElement(addOnFlag)))
	ownsControlPlanes := HaveField("Rules", ContainElement(HaveField("Resources", ContainElement("controlplanes"))))

	BeforeAll(func(ctx context.Context) {
		g, seeds[first] = landscape()
		g.GardenletVersion = "v1.155.2"
		seeds[second] = Must(sb.StartSeed(ctx, sandbox.SeedOptions{Name: second}))
		for _, seed := range seeds {
			Expect(seed.InstallSeedCRDs(ctx, "monitoring.coreos.com_scrapeconfigs")).To(Succeed())
		}
		Expect(g.AddSeed(ctx, second)).To(Succeed())

		extension = Must(garden.ReadExtension("example/registration/add-on/extension.yaml"))
		extension.Spec.Deployment.ExtensionDeployment.Policy = new(gardencorev1beta1.ControllerDeploymentPolicyAlways)
		setValues(ctx, "mode: AddOn")
		for name := range seeds {
			Eventually(deploy).WithArguments(ctx, name).Should(asAddOn)
		}
	})

	It("gives a group's values to its seed, and leaves the other's pods alone", func(ctx context.Context) {
		before := Must(deploy(ctx, first))
		setValues(ctx, `{mode: AddOn, seedGroups: [{seeds: [second], mode: Owner, config: {pinnableVersions: [v1.34.13]}}]}`)

		Eventually(deploy).WithArguments(ctx, second).Should(asOwner)
		Eventually(Getter[rbacv1.ClusterRole](seeds[second].Client, "", sandbox.ExtensionProgram)).Should(ownsControlPlanes)
		pilot := Must(deploy(ctx, second))
		Eventually(Getter[corev1.ConfigMap](seeds[second].Client, pilot.Namespace, pilot.Spec.Template.Spec.Volumes[0].ConfigMap.Name)).Should(
			HaveField("Data", ConsistOf(ContainSubstring("v1.34.13"))))

		Consistently(deploy, "2s").WithArguments(ctx, first).Should(HaveField("Spec.Template", before.Spec.Template))
		Expect(Get[rbacv1.ClusterRole](seeds[first].Client, "", sandbox.ExtensionProgram)).NotTo(ownsControlPlanes)
	})

	It("keeps what each seed runs while the chart refuses the values, or the seed's Gardener", func(ctx context.Context) {
		refuses := func(seed, message string, stays OmegaMatcher) {
			GinkgoHelper()
			Eventually(func() error { _, err := install(ctx, seed); return err }).Should(MatchError(ContainSubstring(message)))
			list := &appsv1.DeploymentList{}
			Expect(seeds[seed].Client.List(ctx, list)).To(Succeed())
			Expect(list.Items).To(ConsistOf(stays))
		}
		setValues(ctx, "{mode: Standby, seedGroups: [{seeds: [second]}, {seeds: [second]}]}")
		refuses(first, "second is already in seedGroups[0]", asAddOn)
		refuses(second, "second is already in seedGroups[0]", asOwner)

		g.GardenletVersion = "v1.141.0"
		setValues(ctx, "mode: Owner")
		refuses(first, "Owner needs Gardener v1.142 or later", asAddOn)
		Expect(g.Installations(ctx)).To(ContainElement(HaveField("Status.Conditions", ContainElement(And(
			HaveField("Type", gardencorev1beta1.ControllerInstallationValid), HaveField("Message", ContainSubstring("Upgrade Gardener first")))))))
		g.GardenletVersion = "v1.155.2"
	})

	It("leaves the first seed's pods alone when the others follow it", func(ctx context.Context) {
		setValues(ctx, "{mode: AddOn, seedGroups: [{seeds: [second], mode: Owner}]}")
		defaults := Must(deploy(ctx, first)).Spec.Template.Spec.Volumes
		Eventually(deploy).WithArguments(ctx, second).Should(HaveField("Spec.Template.Spec.Volumes", defaults))
		before := Must(deploy(ctx, second))

		setValues(ctx, "mode: Owner")

		Eventually(deploy).WithArguments(ctx, first).Should(asOwner)
		Consistently(deploy, "2s").WithArguments(ctx, second).Should(HaveField("Spec.Template", before.Spec.Template))
	})
}
