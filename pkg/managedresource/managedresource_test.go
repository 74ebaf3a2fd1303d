package managedresource_test

import (
	"strings"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
)

var _ = Describe("A ManagedResource", func() {
	configMap := func(value string) []component.Object {
		return []component.Object{&corev1.ConfigMap{
			TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
			ObjectMeta: metav1.ObjectMeta{Name: "text"},
			Data:       map[string]string{"key": value},
		}}
	}
	plain := func(content string) *corev1.Secret {
		return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "theirs"}, Data: map[string][]byte{"chart": []byte(content)}}
	}

	It("carries any text unchanged", func() {
		const text = "a\n---\nb: \"\\ <&> \u2028"
		objects, err := managedresource.Decode(managedresource.Secret("ns", "name", configMap(text)))
		Expect(err).NotTo(HaveOccurred())
		Expect(objects).To(ConsistOf(HaveField("Object", HaveKeyWithValue("data", HaveKeyWithValue("key", text)))))
	})

	It("has a checksum and a Secret name that follow its content", func() {
		Expect(managedresource.Checksum(configMap("a"))).To(And(Equal(managedresource.Checksum(configMap("a"))), Not(Equal(managedresource.Checksum(configMap("b"))))))

		secret := managedresource.Secret("ns", "name", configMap("a"))
		Expect(managedresource.Intact("name", secret)).To(BeTrue())
		secret.Data = managedresource.Secret("ns", "name", configMap("b")).Data
		Expect(managedresource.Intact("name", secret)).To(BeFalse())
	})

	It("has a checksum that follows the kind, and the content of custom resources", func() {
		otherKind := configMap("a")
		otherKind[0].(*corev1.ConfigMap).APIVersion = "v2"
		Expect(managedresource.Checksum(otherKind)).NotTo(Equal(managedresource.Checksum(configMap("a"))))

		custom := func(class string) []component.Object {
			return []component.Object{&resourcesv1alpha1.ManagedResource{Spec: resourcesv1alpha1.ManagedResourceSpec{Class: &class}}}
		}
		Expect(managedresource.Checksum(custom("a"))).NotTo(Equal(managedresource.Checksum(custom("b"))))
	})

	It("gets the same Secret from the same objects, whatever was compressed before", func() {
		large := configMap(strings.Repeat("some text, ", 20000))
		first := managedresource.Secret("ns", "name", large)
		managedresource.Secret("ns", "name", configMap(strings.Repeat("some other text, ", 20000)))
		Expect(managedresource.Secret("ns", "name", large)).To(Equal(first))
	})

	It("holds what its Secrets say, and what only its status still lists", func() {
		resource := &resourcesv1alpha1.ManagedResource{}
		for _, ref := range []corev1.ObjectReference{
			{APIVersion: "rbac.authorization.k8s.io/v1", Kind: "ClusterRole", Name: "both"},
			{APIVersion: "apps/v1", Kind: "DaemonSet", Namespace: "kube-system", Name: "earlier"},
		} {
			resource.Status.Resources = append(resource.Status.Resources, resourcesv1alpha1.ObjectReference{ObjectReference: ref})
		}

		held, err := managedresource.Held(resource, plain("---\n# empty\n---\napiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: {name: both, namespace: ignored}\n"))
		Expect(err).NotTo(HaveOccurred())
		Expect(held).To(HaveLen(2))
		Expect(managedresource.IDOf(held[1]).String()).To(Equal("DaemonSet kube-system/earlier"))
	})

	It("does not quote content that it cannot read", func() {
		Expect(managedresource.Decode(plain("secret: hunter2: ["))).Error().To(MatchError("key chart of Secret ns/theirs does not hold Kubernetes objects"))
	})

	DescribeTable("shows who wrote last",
		func(marked string, ours, displaced bool, secrets ...string) {
			resource := &resourcesv1alpha1.ManagedResource{}
			resource.Annotations = map[string]string{"azure-cloud-provider.extensions.gardener.cloud/secret": marked}
			for _, name := range secrets {
				resource.Spec.SecretRefs = append(resource.Spec.SecretRefs, corev1.LocalObjectReference{Name: name})
			}
			Expect(managedresource.Ours(resource)).To(Equal(ours))
			Expect(managedresource.Displaced(resource)).To(Equal(displaced))
		},
		Entry("this extension", "a", true, false, "a"),
		Entry("only ever another", "", false, false, "b"),
		Entry("another after this one", "a", false, true, "b"),
		Entry("someone who added a Secret", "a", false, true, "a", "b"),
	)
})
