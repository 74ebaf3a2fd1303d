package lastgood_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/cloudconfig"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/lastgood"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/managedresource"
)

func decode(manifests string) []*unstructured.Unstructured {
	GinkgoHelper()
	objects, err := managedresource.Decode(&corev1.Secret{Data: map[string][]byte{"objects": []byte(manifests)}})
	Expect(err).NotTo(HaveOccurred())
	return objects
}

var _ = Describe("WithCredentials", func() {
	// The data says: {aadClientId: client, aadClientSecret: old, vnetName: vnet}
	const configuration = `
apiVersion: v1
kind: Secret
metadata: {name: cloud-provider-config}
data: {cloudprovider.conf: e2FhZENsaWVudElkOiBjbGllbnQsIGFhZENsaWVudFNlY3JldDogb2xkLCB2bmV0TmFtZTogdm5ldH0=}
---
apiVersion: v1
kind: Secret
metadata: {name: cloud-provider-disk-config}
`

	It("puts new credentials into a Secret of a new name, and keeps all else", func() {
		amendment, err := lastgood.WithCredentials(decode(configuration), cloudconfig.Credentials{ClientID: "client", ClientSecret: "new"})
		Expect(err).NotTo(HaveOccurred())

		Expect(amendment.Changed).To(BeTrue())
		Expect(lastgood.CloudConfigSecret(amendment.Objects)).To(MatchRegexp(`^cloud-provider-config-[0-9a-f]{8}$`))
		Expect(cloudconfig.Parse(amendment.Objects[0].(*corev1.Secret).Data["cloudprovider.conf"])).To(And(HaveField("ClientSecret", "new"), HaveField("VNetName", "vnet")))
		Expect(amendment.Objects[1].GetName()).To(Equal("cloud-provider-disk-config"))
	})

	It("changes nothing for the same credentials", func() {
		Expect(lastgood.WithCredentials(decode(configuration), cloudconfig.Credentials{ClientID: "client", ClientSecret: "old"})).To(HaveField("Changed", false))
	})

	It("does not switch to workload identity, whose token the pods do not mount", func() {
		Expect(lastgood.WithCredentials(decode(configuration), cloudconfig.Credentials{WorkloadIdentity: true})).Error().To(MatchError(ContainSubstring("changes the pods")))
	})
})

var _ = Describe("Workloads", func() {
	const workloads = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: controller}
spec:
  replicas: 1
  template:
    spec:
      volumes:
      - {name: other, secret: {secretName: certificate}}
      - {name: config, secret: {secretName: cloud-provider-config}}
---
apiVersion: example.com/v1
kind: Unknown
metadata: {name: kept}
`
	to := func(replicas int32) func(string, int32) int32 { return func(string, int32) int32 { return replicas } }

	It("scales Deployments and points them at the cloud config, which it protects from collection", func() {
		amendment, err := lastgood.Workloads(decode(workloads), "cloud-provider-config-0123abcd", to(0))
		Expect(err).NotTo(HaveOccurred())

		deployment := amendment.Objects[0].(*appsv1.Deployment)
		Expect(deployment.Spec.Replicas).To(HaveValue(BeZero()))
		Expect(deployment.Spec.Template.Spec.Volumes).To(HaveExactElements(
			HaveField("Secret.SecretName", "certificate"), HaveField("Secret.SecretName", "cloud-provider-config-0123abcd")))
		Expect(deployment.Annotations).To(ContainElement("cloud-provider-config-0123abcd"))
		Expect(amendment.Objects[1]).To(Equal(decode(workloads)[1]))
	})

	It("changes nothing when all is as wanted", func() {
		Expect(lastgood.Workloads(decode(workloads), "cloud-provider-config", to(1))).To(HaveField("Changed", false))
	})
})
