package takeover_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

func addForeignObject(content providerazure.Content) {
	content[providerazure.SystemComponents] = append(content[providerazure.SystemComponents],
		providerazure.NewManifest("ConfigMap", "kube-system", "from-a-fork", "data: {}"))
}

var _ = DescribeTable("The guard refuses before any write",
	func(ctx context.Context, name string, editContent func(providerazure.Content), editInput func(*sandbox.Fixture), message string) {
		shoot := providerazure.Shoot{Name: name, Version: "1.33.4"}
		content := shoot.Content()
		if editContent != nil {
			editContent(content)
		}
		fixture := leftByProviderAzure(ctx, shoot, content)
		if editInput != nil {
			editInput(fixture)
		}

		expectRefusal(ctx, fixture, message)
	},
	Entry("an object that it does not know", "foreign", addForeignObject, nil,
		"ConfigMap kube-system/from-a-fork in ManagedResource extension-controlplane-shoot would be deleted"),
	Entry("a change to an immutable field", "immutable", func(content providerazure.Content) {
		content[providerazure.StorageClasses][0].Object["parameters"] = map[string]any{"skuName": "Premium_LRS"}
	}, nil, "StorageClass default in ManagedResource extension-controlplane-storageclasses would change in parameters"),
	Entry("the loss of storage in a shoot that is too old for this extension's", "old", nil, func(fixture *sandbox.Fixture) {
		fixture.Shoot.Spec.Kubernetes.Version = "1.31.4"
	}, "CustomResourceDefinition volumesnapshots.snapshot.storage.k8s.io in ManagedResource extension-controlplane-shoot-crds would be deleted"),
	Entry("a shoot that an old provider-azure has reconciled last", "ancient", func(content providerazure.Content) {
		delete(content, providerazure.Configuration)
		delete(content, providerazure.ControlPlane)
	}, nil, "Let a current provider-azure reconcile the shoot first"),
	Entry("the loss of the egress Services", "egress", nil, func(fixture *sandbox.Fixture) {
		fixture.Infrastructure.Networks.OutboundAccessType = "NATGateway"
	}, "Service kube-system/allow-tcp-egress in ManagedResource extension-controlplane-shoot would be deleted"),
)

var _ = Describe("A shoot that the guard refuses", Ordered, func() {
	var fixture *sandbox.Fixture

	// proceed reconciles, and returns the replicas of the Deployments as the seed's resource manager applied them.
	proceed := func(ctx context.Context) map[string]int32 {
		GinkgoHelper()
		Expect(statusOf(Must(fixture.ControlPlane().Reconcile(ctx))).Warnings).To(ContainElement(ContainSubstring("from-a-fork")))
		Expect(Must(seed.ManagedObjects(ctx, fixture.Namespace, providerazure.SystemComponents))).To(ContainElement(HaveField("GetName()", "from-a-fork")))
		Expect(seed.WaitApplied(ctx, fixture.Namespace, providerazure.Configuration, providerazure.ControlPlane)).To(Succeed())

		var deployments appsv1.DeploymentList
		Expect(seed.Client.List(ctx, &deployments, client.InNamespace(fixture.Namespace), client.HasLabels{"resources.gardener.cloud/managed-by"})).To(Succeed())
		replicas := map[string]int32{}
		for _, deployment := range deployments.Items {
			replicas[deployment.Name] = *deployment.Spec.Replicas
		}
		return replicas
	}

	mountedCloudConfig := func(name string) string {
		GinkgoHelper()
		volume := Get[appsv1.Deployment](seed.Client, fixture.Namespace, name).Spec.Template.Spec.Volumes[0]
		return string(Get[corev1.Secret](seed.Client, fixture.Namespace, volume.Secret.SecretName).Data["cloudprovider.conf"])
	}

	BeforeAll(func(ctx context.Context) {
		shoot := providerazure.Shoot{Name: "refused", Version: "1.34.3"}
		content := shoot.Content()
		addForeignObject(content)
		fixture = leftByProviderAzure(ctx, shoot, content)
	})

	It("hibernates", func(ctx context.Context) {
		fixture.SetHibernation(true)
		fixture.APIServerReplicas = 0

		Expect(proceed(ctx)).To(And(HaveLen(5), HaveEach(BeZero())))
	})

	It("wakes up with new credentials, and without its disabled remedy controller", func(ctx context.Context) {
		fixture.SetHibernation(false)
		fixture.Shoot.Status.IsHibernated, fixture.APIServerReplicas = true, 1
		fixture.Credentials.Data["clientSecret"] = []byte("renewed")

		Expect(proceed(ctx)).To(Equal(map[string]int32{
			"cloud-controller-manager": 1, "csi-driver-controller-disk": 1, "csi-driver-controller-file": 1, "csi-snapshot-controller": 1,
			"remedy-controller-azure": 0,
		}))
		Expect(mountedCloudConfig("cloud-controller-manager")).To(ContainSubstring("renewed"))
		Expect(mountedCloudConfig("csi-driver-controller-disk")).To(ContainSubstring("renewed"))
	})

	It("is still guarded once it is awake", func(ctx context.Context) {
		fixture.Shoot.Status.IsHibernated = false

		expectRefusal(ctx, fixture, "from-a-fork")
	})

	It("makes ccmctl diff fail for the whole seed", func(ctx context.Context) {
		other := seed.NewFixture("fine", "1.30.3")
		Must(other.ControlPlane().Reconcile(ctx))

		Expect(diff()).To(And(
			HaveField("Code", 1),
			HaveField("Stdout", And(ContainSubstring(fixture.Namespace+": REFUSED"), ContainSubstring(other.Namespace+": no change"))),
		))
	})

	It("is deleted", func(ctx context.Context) {
		fixture.MarkDeleted()
		proceed(ctx)
		Expect(fixture.ControlPlane().Delete(ctx)).To(Succeed())

		Eventually(func() any { return managedResources(ctx, fixture.Namespace) }).Should(BeEmpty())
	})
})
