package controllers_test

import (
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("A Shoot that has failed", func() {
	var f *sandbox.Fixture

	fail := func() {
		GinkgoHelper()
		f.Shoot.Status.LastOperation.State = gardencorev1beta1.LastOperationStateFailed
		Expect(f.Sync(ctx)).To(Succeed())
	}
	retry := func() { f.Shoot.Status.LastOperation.State = gardencorev1beta1.LastOperationStateProcessing }
	// The request comes while the extension is down, so that it cannot see the request before the Cluster.
	expectIgnored := func(operation sandbox.Operation) {
		GinkgoHelper()
		extension.Stop()
		fail()
		Must(f.ControlPlane().Request(ctx, operation))
		proxy.Reset()
		startExtension(sandbox.ExtensionOptions{})
		reconcile(newFixture("1.31.4"))
		Consistently(func() []string { return written(f) }).WithTimeout(time.Second).Should(BeEmpty())
	}

	BeforeEach(func() { f = newFixture("1.31.4") })

	It("gets nothing deployed until its owner retries", func() {
		expectIgnored(sandbox.Reconcile)

		retry()
		reconcile(f)
		Expect(replicas(f)()).To(BeEquivalentTo(1))
	})

	It("keeps its ControlPlane until the deletion is tried again", func() {
		reconcile(f)
		f.MarkDeleted()
		expectIgnored(sandbox.Delete)

		retry()
		Expect(f.ControlPlane().Delete(ctx)).To(Succeed())
		Eventually(resourceNames(f)).Should(BeEmpty())
	})

	It("is still scaled down once its API server has stopped, and gets no other change", func() {
		f.SetHibernation(true)
		image := reconcile(f).Images[ccmName].Image
		Expect(replicas(f)()).To(BeEquivalentTo(1))

		f.Shoot.Spec.Kubernetes.Version = "1.32.1"
		fail()
		fallAsleep(f)
		Eventually(replicas(f)).Should(BeZero())
		Expect(container(ccm(f).Spec.Template).Image).To(Equal(image))
	})
})
