package apis_test

import (
	"os"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"

	configv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/config/v1alpha1"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
)

func TestAPIs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "APIs")
}

var _ = Describe("Another program", func() {
	const group = "apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1\n"

	decode := func(text string) (runtime.Object, error) {
		scheme := runtime.NewScheme()
		Expect(shootv1alpha1.AddToScheme(scheme)).To(Succeed())
		Expect(configv1alpha1.AddToScheme(scheme)).To(Succeed())
		return runtime.Decode(serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer(), []byte(text))
	}

	It("decodes the operator's config", func() {
		example, err := os.ReadFile("../../example/config.yaml")
		Expect(err).NotTo(HaveOccurred())
		Expect(decode(string(example))).To(HaveField("OutOfTreeSince", "1.21"))
	})

	It("decodes a status", func() {
		Expect(decode(group + "kind: Status\nkubernetes: 1.34.3")).To(HaveField("Kubernetes", "1.34.3"))
	})

	It("decodes a shoot's settings, and can change a copy of them", func() {
		settings, err := decode(group + "kind: ShootConfig\ncloudNodeManager: {windows: {mode: Service, nodes: [a]}}")
		Expect(err).NotTo(HaveOccurred())

		settings.DeepCopyObject().(*shootv1alpha1.ShootConfig).CloudNodeManager.Windows.Nodes[0] = "b"
		Expect(settings).To(HaveField("CloudNodeManager.Windows.Nodes", ConsistOf("a")))
	})
})
