package controllers_test

import (
	"strings"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("The next reconcile", Ordered, ContinueOnFailure, func() {
	var (
		f       *sandbox.Fixture
		spec    resourcesv1alpha1.ManagedResourceSpec
		objects []client.Object
	)

	resource := func() *resourcesv1alpha1.ManagedResource {
		GinkgoHelper()
		return Get[resourcesv1alpha1.ManagedResource](seed.Client, f.Namespace, shootResource)
	}
	content := func() *corev1.Secret {
		GinkgoHelper()
		return Get[corev1.Secret](seed.Client, f.Namespace, spec.SecretRefs[0].Name)
	}
	access := func() *corev1.Secret {
		GinkgoHelper()
		return Get[corev1.Secret](seed.Client, f.Namespace, "shoot-access-"+ccmName)
	}
	ca := func() *corev1.Secret {
		GinkgoHelper()
		var list corev1.SecretList
		Expect(seed.Client.List(ctx, &list, client.InNamespace(f.Namespace), client.MatchingLabels{"name": "ca-provider-azure-controlplane"})).To(Succeed())
		Expect(list.Items).To(HaveLen(1))
		return &list.Items[0]
	}
	certificate := func() *corev1.Secret { return mounted(f, "server-certificate") }

	remove := func(object client.Object) error { return seed.Client.Delete(ctx, object) }
	patch := func(object client.Object, json string) error {
		return seed.Client.Patch(ctx, object, client.RawPatch("application/merge-patch+json", []byte(json)))
	}
	// garble is the only way to edit an immutable Secret.
	garble := func(secret *corev1.Secret) error {
		Expect(remove(secret)).To(Succeed())
		secret.ObjectMeta = metav1.ObjectMeta{Namespace: secret.Namespace, Name: secret.Name, Labels: secret.Labels}
		for key := range secret.Data {
			secret.Data[key] = []byte("garbled")
		}
		return seed.Client.Create(ctx, secret)
	}

	BeforeAll(func() {
		f = newFixture("1.24.3")
		reconcile(f)
		// Without the ManagedResource nothing says that the cluster-admin binding is gone, so its removal starts anew.
		// No resource manager ends that here, and so every repair leads to this content.
		Expect(remove(resource())).To(Succeed())
		reconcile(f)
		spec, objects = resource().Spec, Must(seed.ManagedObjects(ctx, f.Namespace, shootResource))
	})

	DescribeTable("puts right",
		func(damage func() error) {
			Expect(damage()).To(Succeed())
			reconcile(f)

			Expect(resource().Spec).To(Equal(spec))
			Expect(seed.ManagedObjects(ctx, f.Namespace, shootResource)).To(Equal(objects))
			Expect(access().Labels).To(HaveKeyWithValue("resources.gardener.cloud/purpose", "token-requestor"))
			Expect(access().Annotations).To(HaveKeyWithValue("serviceaccount.resources.gardener.cloud/name", ccmName))
			Expect(strings.Count(string(ca().Data["ca.crt"])+string(certificate().Data["tls.crt"]), "BEGIN CERTIFICATE")).To(Equal(2))
		},
		Entry("a deleted ManagedResource", func() error { return remove(resource()) }),
		Entry("a ManagedResource with an edited spec", func() error { return patch(resource(), `{"spec": {"keepObjects": true, "class": "other"}}`) }),
		Entry("a ManagedResource that refers to nothing", func() error { return patch(resource(), `{"spec": {"secretRefs": [{"name": "gone"}]}}`) }),
		Entry("a ManagedResource without labels and annotations", func() error { return patch(resource(), `{"metadata": {"labels": null, "annotations": null}}`) }),
		Entry("its deleted Secret", func() error { return remove(content()) }),
		Entry("its Secret with other content", func() error { return garble(content()) }),
		Entry("its Secret without labels", func() error { return patch(content(), `{"metadata": {"labels": null}}`) }),
		Entry("a deleted access Secret", func() error { return remove(access()) }),
		Entry("an access Secret without labels", func() error { return patch(access(), `{"metadata": {"labels": null}}`) }),
		Entry("an access Secret for another account", func() error {
			return patch(access(), `{"metadata": {"annotations": {"serviceaccount.resources.gardener.cloud/name": "admin"}}}`)
		}),
		Entry("a deleted certificate", func() error { return remove(certificate()) }),
		Entry("a garbled certificate", func() error { return garble(certificate()) }),
		Entry("a deleted CA", func() error { return remove(ca()) }),
		Entry("a garbled CA", func() error { return garble(ca()) }),
	)

	It("rotates the CA with the shoot's, and changes the certificate only when the rotation completes", func() {
		before := certificate().Name
		rotation := &gardencorev1beta1.CARotation{Phase: gardencorev1beta1.RotationPreparing, LastInitiationTime: new(metav1.Now())}
		f.Shoot.Status.Credentials = &gardencorev1beta1.ShootCredentials{Rotation: &gardencorev1beta1.ShootCredentialsRotation{CertificateAuthorities: rotation}}
		reconcile(f)
		Expect(certificate().Name).To(Equal(before))

		rotation.Phase = gardencorev1beta1.RotationCompleting
		reconcile(f)
		Expect(certificate().Name).NotTo(Equal(before))
		Expect(ca().Labels["last-rotation-initiation-time"]).NotTo(BeEmpty())
	})
})
