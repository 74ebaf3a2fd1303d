package manual_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/chartrenderer"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/version"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/charts"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/ccmctltest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const kubernetesVersion = "1.34.3"

// startSeeds brings up the seeds that the examples look at. Both have example/values.yaml. Their extensions are stopped
// in the end, so that nothing changes while the examples run.
func startSeeds(ctx context.Context, registry registry) kubeconfigs {
	GinkgoHelper()
	values := registry.toLoopback(string(Must(os.ReadFile(filepath.Join(Must(sandbox.Root()), "example", "values.yaml")))))
	var eu1, us1 *sandbox.Seed
	Together(
		func() { eu1 = startSeedInRollout(ctx, "eu1", values) },
		func() { us1 = startSeedInTakeover(ctx, "us1", values) },
	)
	return kubeconfigs{contexts: []string{eu1.Kubeconfig, us1.Kubeconfig}, files: map[string]string{"seed.yaml": us1.Kubeconfig}}
}

// startSeedInRollout returns a seed whose group has a newer image. The shoot dev tries it, while prod and the hibernated night are held.
func startSeedInRollout(ctx context.Context, name, values string) *sandbox.Seed {
	GinkgoHelper()
	seed := Must(sb.StartSeed(ctx, sandbox.SeedOptions{Name: name, Nodes: &sandbox.NodeOptions{Linux: 1}}))
	dev, prod, night := seed.NewFixture("dev", kubernetesVersion), seed.NewFixture("prod", kubernetesVersion), seed.NewFixture("night", kubernetesVersion)
	dev.Shoot.Spec.Purpose = new(gardencorev1beta1.ShootPurposeDevelopment)
	prod.Shoot.Spec.Purpose = new(gardencorev1beta1.ShootPurposeProduction)
	night.SetHibernation(true)

	// A seed without a name is in no group, and gets the top-level values. With the short deadline and soak, their
	// image is soon proven.
	extension := install(ctx, seed, values, "config: {rollout: {deadline: 2s, soak: 1s}}")
	reconcile(ctx, dev, prod, night)
	awaitStatus(ctx, seed, MatchRegexp(`"name": "cloud-controller-manager",[^}]*},\s*"verdicts": {\s*"1.34": "Proven"`), "-o", "json")
	extension.Stop()

	extension = install(ctx, seed, values, onSeed(name))
	defer extension.Stop()
	reconcile(ctx, dev)
	reconcile(ctx, prod)
	// The examples do not show the old pod of dev.
	Eventually(ctx, func() (pods corev1.PodList, err error) {
		err = seed.Client.List(ctx, &pods, client.InNamespace(dev.Namespace), client.MatchingLabels{"role": images.CloudControllerManager})
		return pods, err
	}).Should(HaveField("Items", HaveEach(HaveField("Spec.Containers", HaveEach(HaveField("Image", HaveSuffix(":v1.34.41")))))))
	awaitStatus(ctx, seed, And(ContainSubstring("files Accepted"), ContainSubstring("1 running, 2 held"), Not(ContainSubstring("not replaced"))))
	return seed
}

// startSeedInTakeover returns a seed on which the extension owns the shoot shop, while legacy is still provider-azure's.
func startSeedInTakeover(ctx context.Context, name, values string) *sandbox.Seed {
	GinkgoHelper()
	seed := Must(sb.StartSeed(ctx, sandbox.SeedOptions{Name: name}))
	extension := install(ctx, seed, values, onSeed(name))
	shop := seed.NewFixture("shop", kubernetesVersion)
	reconcile(ctx, shop)
	awaitStatus(ctx, seed, ContainSubstring("files Accepted"))
	extension.Stop()

	legacy := providerazure.Shoot{Name: "legacy", Version: kubernetesVersion}
	fixture := legacy.Fixture(seed)
	Expect(fixture.Sync(ctx)).To(Succeed())
	Expect(legacy.Content().Write(ctx, seed.Client, fixture.Namespace)).To(Succeed())
	Must(fixture.ControlPlane().Request(ctx, sandbox.Reconcile))
	Expect(seed.WaitApplied(ctx, fixture.Namespace, providerazure.ControlPlane)).To(Succeed())
	return seed
}

func onSeed(name string) string { return "gardener: {seed: {name: " + name + "}}" }

// install renders the chart as gardenlet does, and starts the extension with the files that its pods would mount.
// Of the chart's objects, ccmctl needs only the Deployment. The keys of each of the values replace the earlier ones.
func install(ctx context.Context, seed *sandbox.Seed, values ...string) *sandbox.Extension {
	GinkgoHelper()
	merged := map[string]json.RawMessage{}
	for _, text := range values {
		Expect(yaml.Unmarshal([]byte(text), &merged)).To(Succeed())
	}
	chart := Must(chartrenderer.NewWithServerVersion(&version.Info{}).RenderEmbeddedFS(charts.FS, charts.Extension, charts.Extension, sandbox.ExtensionNamespace, merged))

	files := map[string]string{}
	for _, object := range Must(sandbox.Decode(chart.Manifest())) {
		switch object := object.(type) {
		case *appsv1.Deployment:
			Expect(client.IgnoreNotFound(seed.Client.Delete(ctx, object))).To(Succeed())
			Expect(seed.Client.Create(ctx, object)).To(Succeed())
		case *corev1.ConfigMap:
			for name, text := range object.Data {
				files[name] = Must(sb.WriteFile(name, []byte(text)))
			}
		}
	}
	return Must(seed.StartExtension(ctx, sandbox.ExtensionOptions{
		ConfigFile: files["config.yaml"],
		Env:        []string{images.OverwriteEnv + "=" + files["overwrite.yaml"]},
		Args:       []string{"--keep-running-on-invalid-config=true"},
	}))
}

func reconcile(ctx context.Context, fixtures ...*sandbox.Fixture) {
	GinkgoHelper()
	for _, fixture := range fixtures {
		Expect(fixture.Reconcile(ctx)).To(Succeed())
	}
}

func awaitStatus(ctx context.Context, seed *sandbox.Seed, matcher OmegaMatcher, args ...string) {
	GinkgoHelper()
	args = append([]string{"status", "--kubeconfig", seed.Kubeconfig}, args...)
	Eventually(ctx, func() string { return ccmctltest.Run(args...).Stdout }).WithPolling(time.Second).Should(matcher)
}
