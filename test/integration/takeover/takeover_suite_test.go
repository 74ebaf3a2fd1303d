package takeover_test

import (
	"context"
	"encoding/json"
	"testing"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/ccmctltest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

func TestTakeover(t *testing.T) {
	Run(t, "Takeover")
}

var (
	box  *sandbox.Sandbox
	seed *sandbox.Seed
	// extensionRequests and ccmctlRequests record what each program asks of the seed.
	extensionRequests, ccmctlRequests *sandbox.Proxy
)

var _ = BeforeSuite(func(ctx context.Context) {
	box = New()
	seed = Must(box.StartSeed(ctx, sandbox.SeedOptions{}))
	extensionRequests, ccmctlRequests = Must(seed.StartProxy()), Must(seed.StartProxy())
	Must(seed.StartExtension(ctx, sandbox.ExtensionOptions{Kubeconfig: extensionRequests.Kubeconfig}))
	// This write may come after the extension is ready, and expectRefusal would count it.
	Eventually(Exists[corev1.ConfigMap](seed.Client, sandbox.ExtensionNamespace, rollout.ConfigMapName)).Should(BeTrue())
})

var _ = LogFailures(&box)

// leftByProviderAzure returns a shoot whose ManagedResources hold the content, and that the extension has not seen yet.
func leftByProviderAzure(ctx context.Context, shoot providerazure.Shoot, content providerazure.Content) *sandbox.Fixture {
	GinkgoHelper()
	fixture := shoot.Fixture(seed)
	Expect(fixture.Sync(ctx)).To(Succeed())
	Expect(content.Write(ctx, seed.Client, fixture.Namespace)).To(Succeed())
	return fixture
}

func managedResources(ctx context.Context, namespace string) map[string]resourcesv1alpha1.ManagedResource {
	GinkgoHelper()
	var list resourcesv1alpha1.ManagedResourceList
	Expect(seed.Client.List(ctx, &list, client.InNamespace(namespace))).To(Succeed())
	byName := map[string]resourcesv1alpha1.ManagedResource{}
	for _, resource := range list.Items {
		byName[resource.Name] = resource
	}
	return byName
}

func statusOf(controlPlane *extensionsv1alpha1.ControlPlane) (status shootv1alpha1.Status) {
	GinkgoHelper()
	Expect(json.Unmarshal(controlPlane.Status.ProviderStatus.Raw, &status)).To(Succeed())
	return status
}

// expectRefusal reconciles, and checks that the extension wrote to nothing but the ControlPlane and that ccmctl agrees.
func expectRefusal(ctx context.Context, fixture *sandbox.Fixture, message string) {
	GinkgoHelper()
	extensionRequests.Reset()
	controlPlane, err := fixture.ControlPlane().Reconcile(ctx)

	Expect(err).To(And(MatchError(sandbox.ErrOperationFailed), MatchError(ContainSubstring(message))))
	Expect(controlPlane.Status.LastError.Codes).To(BeEmpty(), "the shoot's owner is not at fault")
	Expect(extensionRequests.Writes()).To(HaveEach(HaveField("Resource", "controlplanes")))
	Expect(diff("-n", fixture.Namespace)).To(And(HaveField("Code", 1), HaveField("Stdout", ContainSubstring(message))))
	Expect(inspect("status", "-n", fixture.Namespace).Stdout).To(And(
		HavePrefix("1 shoot, of which this extension owns 0"), ContainSubstring("\nrefused: "+statusOf(controlPlane).Refusal)))
}

// inspect runs ccmctl on the live seed, and checks that it only reads and shows no credential.
func inspect(args ...string) ccmctltest.Outcome {
	GinkgoHelper()
	result := ccmctltest.Run(append(args, "--kubeconfig", ccmctlRequests.Kubeconfig)...)

	Expect(ccmctlRequests.Requests()).To(HaveEach(HaveField("Verb", BeElementOf("get", "list"))))
	Expect(result.Stdout + result.Stderr).NotTo(ContainSubstring(providerazure.ClientSecret))
	return result
}

// diff previews for a seed without canaries, so that the images which a takeover has kept do not show as changes.
func diff(args ...string) ccmctltest.Outcome {
	GinkgoHelper()
	config := Must(box.WriteFile("config.yaml", []byte(
		"{apiVersion: azure-cloud-provider.extensions.config.gardener.cloud/v1alpha1, kind: ControllerConfiguration, rollout: {canaries: 0}}")))
	return inspect(append([]string{"diff", "--fields", "--overwrite=", "--config", config}, args...)...)
}
