package takeover_test

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("A live shoot", Ordered, func() {
	var (
		description = providerazure.Shoot{Name: "live", Version: "1.35.2", RemedyController: true}
		namespace   = description.Namespace()

		fixture *sandbox.Fixture
		shoot   *sandbox.Shoot
		// original holds the UID of all that must never be made anew.
		original map[string]types.UID
	)

	reconcileAsProviderAzure := func(ctx context.Context) {
		GinkgoHelper()
		Expect(providerazure.WriteCertificates(ctx, seed.Client, namespace)).To(Succeed())
		Expect(description.Content().Write(ctx, seed.Client, namespace)).To(Succeed())
	}

	// uids finds the objects that provider-azure deploys, whoever deployed them, with the certificates and a snapshot.
	uids := func(ctx context.Context) map[string]types.UID {
		GinkgoHelper()
		found := map[string]types.UID{}
		look := func(cluster client.Client, object *unstructured.Unstructured) {
			Expect(client.IgnoreNotFound(cluster.Get(ctx, client.ObjectKeyFromObject(object), object))).To(Succeed())
			if object.GetUID() != "" && object.GetDeletionTimestamp() == nil {
				found[object.GetKind()+" "+object.GetName()] = object.GetUID()
			}
		}
		for name, manifests := range description.Content() {
			for _, manifest := range manifests {
				if name == providerazure.Configuration || name == providerazure.ControlPlane {
					look(seed.Client, manifest)
				} else {
					look(shoot.Client, manifest)
				}
			}
		}
		look(shoot.Client, snapshot())

		var certificates corev1.SecretList
		Expect(seed.Client.List(ctx, &certificates, client.InNamespace(namespace), client.HasLabels{"manager-identity"})).To(Succeed())
		for _, secret := range certificates.Items {
			found["Secret "+secret.Labels["name"]] = secret.UID
		}
		return found
	}

	expectNothingLost := func(ctx context.Context) {
		GinkgoHelper()
		Expect(seed.WaitApplied(ctx, namespace)).To(Succeed())
		now := uids(ctx)
		for name, uid := range original {
			Expect(now).To(HaveKeyWithValue(name, uid))
		}
	}

	nodeSelector := func() map[string]string {
		GinkgoHelper()
		return Get[appsv1.DaemonSet](shoot.Client, metav1.NamespaceSystem, "csi-driver-node-disk").Spec.Template.Spec.NodeSelector
	}

	fileDriver := func() storagev1.CSIDriverSpec {
		GinkgoHelper()
		return Get[storagev1.CSIDriver](shoot.Client, "", "file.csi.azure.com").Spec
	}
	asksForToken := And(
		HaveField("TokenRequests", ConsistOf(HaveField("Audience", "api://AzureADTokenExchange"))),
		HaveField("RequiresRepublish", HaveValue(BeTrue())),
		HaveField("ServiceAccountTokenInSecrets", HaveValue(BeFalse())),
	)

	BeforeAll(func(ctx context.Context) {
		fixture = description.Fixture(seed)
		Expect(fixture.Sync(ctx)).To(Succeed())
		shoot = Must(box.StartShoot(ctx, sandbox.ShootOptions{Version: "1.35"}))
		Expect(shoot.Attach(ctx, seed, namespace)).To(Succeed())

		// With the CRDs first, the snapshot class need not wait for a retry.
		Expect(providerazure.Content{providerazure.CRDs: description.Content()[providerazure.CRDs]}.Write(ctx, seed.Client, namespace)).To(Succeed())
		Eventually(func() error { return shoot.Client.Create(ctx, snapshot()) }).Should(Succeed())
		reconcileAsProviderAzure(ctx)
		Expect(seed.WaitApplied(ctx, namespace)).To(Succeed())
	})

	It("is refused while the remedy controller runs", func(ctx context.Context) {
		expectRefusal(ctx, fixture, "Deployment "+namespace+"/remedy-controller-azure in ManagedResource extension-controlplane-seed shows that the remedy controller is still enabled")
	})

	It("is refused until the shoot has been awake since the remedy controller was disabled", func(ctx context.Context) {
		shoot.StopResourceManager()
		description.RemedyController = false
		reconcileAsProviderAzure(ctx)
		expectRefusal(ctx, fixture, "ClusterRole extensions.gardener.cloud:provider-azure:remedy-controller-azure in ManagedResource")

		Expect(shoot.StartResourceManager(ctx)).To(Succeed())
		Expect(seed.WaitApplied(ctx, namespace)).To(Succeed())
		Expect(diff("-n", namespace)).To(And(HaveField("Code", 0), HaveField("Stdout", ContainSubstring(": takeover; "))))
	})

	It("is taken over, and loses exactly what ccmctl diff announced", func(ctx context.Context) {
		var announced struct {
			Shoots []struct {
				Changes []struct{ Kind, Name, Action string }
			}
		}
		Expect(json.Unmarshal([]byte(diff("-n", namespace, "-o", "json").Stdout), &announced)).To(Succeed())
		original = uids(ctx)
		for _, change := range announced.Shoots[0].Changes {
			if change.Action == "deleted" {
				Expect(original).To(HaveKey(change.Kind + " " + change.Name))
				delete(original, change.Kind+" "+change.Name)
			}
		}
		Expect(slices.Collect(maps.Keys(original))).To(ContainElements(
			"CustomResourceDefinition volumesnapshots.snapshot.storage.k8s.io", "VolumeSnapshot backup", "StorageClass default",
			"CSIDriver disk.csi.azure.com", "CSIDriver file.csi.azure.com",
			"Service allow-tcp-egress", "Deployment cloud-controller-manager", "DaemonSet csi-driver-node-file",
			"Secret ca-provider-azure-controlplane", "Secret cloud-controller-manager-server",
		))

		controlPlane := Must(fixture.ControlPlane().Reconcile(ctx))

		Expect(statusOf(controlPlane).Warnings).To(BeEmpty())
		Expect(seed.WaitApplied(ctx, namespace)).To(Succeed())
		Eventually(uids).WithArguments(ctx).Should(Equal(original))
		Expect(nodeSelector()).To(HaveKeyWithValue("kubernetes.io/os", "linux"))
		Expect(fileDriver()).To(asksForToken)
		Eventually(storageRights).WithArguments(ctx, shoot.APIServer, "csi-driver-node-disk").Should(
			Equal(map[string]string{"nodes": "get patch", "secrets": "get", "csinodes": "get"}))
	})

	It("then shows no change in ccmctl diff, and has kept its images", func() {
		Expect(diff("-n", namespace)).To(And(HaveField("Code", 0), HaveField("Stdout", And(
			HavePrefix(namespace+": no change\n"), MatchRegexp(`held: on \S+/azuredisk-csi:v1.34.4 `)))))
	})

	It("is handed back", func(ctx context.Context) {
		reconcileAsProviderAzure(ctx)

		expectNothingLost(ctx)
		Expect(nodeSelector()).To(BeEmpty())
		Expect(fileDriver()).To(And(HaveField("TokenRequests", BeEmpty()), HaveField("RequiresRepublish", HaveValue(BeFalse()))))
		Expect(uids(ctx)).To(HaveKey("Secret cloud-provider-config"))
		Eventually(storageRights).WithArguments(ctx, shoot.APIServer, "csi-driver-node-disk").Should(
			And(HaveKeyWithValue("nodes", "get list update"), HaveKeyWithValue("secrets", "get list")))
		Expect(Exists[admissionv1.ValidatingAdmissionPolicy](shoot.Client, "", "csi-driver-node-disk")()).To(BeFalse())
	})

	It("is taken over again, with a report that another controller wrote in between", func(ctx context.Context) {
		controlPlane := Must(fixture.ControlPlane().Reconcile(ctx))

		expectNothingLost(ctx)
		Expect(nodeSelector()).To(HaveKeyWithValue("kubernetes.io/os", "linux"))
		Expect(fileDriver()).To(asksForToken)
		Expect(statusOf(controlPlane).Warnings).To(ConsistOf(ContainSubstring("another controller has written ManagedResource")))
		Eventually(func(g Gomega) {
			var events corev1.EventList
			g.Expect(seed.Client.List(ctx, &events, client.InNamespace(namespace))).To(Succeed())
			g.Expect(events.Items).To(ContainElement(And(HaveField("Type", "Warning"), HaveField("Reason", "SecondWriter"))))
		}).Should(Succeed())
	})

	It("loses that warning once nobody else writes", func(ctx context.Context) {
		Expect(statusOf(Must(fixture.ControlPlane().Reconcile(ctx))).Warnings).To(BeEmpty())
	})

	It("is deleted with all its ManagedResources", func(ctx context.Context) {
		fixture.MarkDeleted()
		Expect(fixture.ControlPlane().Delete(ctx)).To(Succeed())

		Eventually(func() any { return managedResources(ctx, namespace) }).Should(BeEmpty())
		Expect(uids(ctx)).NotTo(Or(HaveKey("Service allow-tcp-egress"), HaveKey("Secret ca-provider-azure-controlplane")))
	})
})

func snapshot() *unstructured.Unstructured {
	return providerazure.NewManifest("VolumeSnapshot", metav1.NamespaceDefault, "backup", "spec: {source: {persistentVolumeClaimName: data}}")
}
