package controllers_test

import (
	"sync"
	"sync/atomic"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	azurev1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/azure/v1alpha1"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var asAddOn = sandbox.ExtensionOptions{Args: []string{"--disable-controllers=controlplane"}}

func releaseResource(f *sandbox.Fixture, name string) {
	GinkgoHelper()
	Change(seed.Client, f.Namespace, name, func(resource *resourcesv1alpha1.ManagedResource) {
		resource.Finalizers = nil
	})
}

func expectWaiting[T extensionsv1alpha1.Object](resource sandbox.Resource[T], what string) {
	GinkgoHelper()
	Eventually(resource.Get).WithArguments(ctx).Should(HaveField("GetExtensionStatus()", And(
		HaveField("GetLastOperation()", And(HaveField("State", gardencorev1beta1.LastOperationStateProcessing), HaveField("Description", ContainSubstring(what)))),
		HaveField("GetLastError()", BeNil()),
	)))
}

// migrateSlowly expects a wait that writes nothing, and that ends by itself.
func migrateSlowly[T extensionsv1alpha1.Object](f *sandbox.Fixture, resource sandbox.Resource[T], slow string) {
	Must(resource.Reconcile(ctx))
	holdResource(f, slow)
	f.MarkMigrating()
	Expect(f.Sync(ctx)).To(Succeed())

	pending := Must(resource.Request(ctx, sandbox.Migrate))
	expectWaiting(resource, "ManagedResource "+slow+" to be deleted")
	proxy.Reset()
	Consistently(func() []string { return written(f) }).WithTimeout(2 * time.Second).Should(BeEmpty())

	releaseResource(f, slow)
	Must(pending.Wait(ctx))
}

var _ = Describe("A wait", func() {
	It("for a ManagedResource that is slow to go writes nothing in a ControlPlane's migration", func() {
		f := newFixture("1.31.4")
		migrateSlowly(f, f.ControlPlane(), shootResource)
	})

	Context("of an add-on", Ordered, ContinueOnFailure, func() {
		var f *sandbox.Fixture

		BeforeAll(func() { useExtension(asAddOn) })
		BeforeEach(func() {
			f = newFixture("1.31.4")
			f.SetWindowsMode(shootv1alpha1.WindowsModeHostProcess)
		})

		It("writes nothing in a migration", func() {
			migrateSlowly(f, f.Extension(), windowsResource)
		})

		It("ends by itself when Windows is turned off and on while its ManagedResource is slow to go", func() {
			Must(f.Extension().Reconcile(ctx))
			holdResource(f, windowsResource)
			f.Settings.CloudNodeManager = nil
			Must(f.Extension().Reconcile(ctx))

			f.SetWindowsMode(shootv1alpha1.WindowsModeHostProcess)
			Expect(f.Sync(ctx)).To(Succeed())
			pending := Must(f.Extension().Request(ctx, sandbox.Reconcile))
			expectWaiting(f.Extension(), "to be deleted before it is created again")

			releaseResource(f, windowsResource)
			Expect(statusOf(Must(pending.Wait(ctx))).WindowsMode).To(BeEquivalentTo("HostProcess"))
			Expect(resourceNames(f)()).To(ConsistOf(windowsResource))
		})
	})

	It("for the API server to stop survives a restart", func() {
		f := newFixture("1.31.4")
		f.SetHibernation(true)
		reconcile(f)
		startExtension(sandbox.ExtensionOptions{})

		fallAsleep(f)
		Eventually(replicas(f)).Should(BeZero())

		By("leaving nothing for the next reconcile to write")
		proxy.Reset()
		reconcile(f)
		Expect(written(f)).To(HaveEach("controlplanes"))
	})

	It("keeps a new shoot from success until its kubelets' registry config is applied", func() {
		f := newFixture("1.29.9")
		f.Infrastructure.Identity = &azurev1alpha1.Identity{ClientID: "identity", ACRAccess: true}
		// The resource manager passes over a ManagedResource that has this annotation.
		ignored := &resourcesv1alpha1.ManagedResource{ObjectMeta: metav1.ObjectMeta{
			Namespace: f.Namespace, Name: configResource, Annotations: map[string]string{resourcesv1alpha1.Ignore: "true"},
		}}
		ignored.Spec.SecretRefs = []corev1.LocalObjectReference{}
		Expect(f.Sync(ctx)).To(Succeed())
		Expect(seed.Client.Create(ctx, ignored)).To(Succeed())

		pending := Must(f.ControlPlane().Request(ctx, sandbox.Reconcile))
		expectWaiting(f.ControlPlane(), configResource+" to be applied")
		Change(seed.Client, f.Namespace, ignored.Name, func(resource *resourcesv1alpha1.ManagedResource) {
			delete(resource.Annotations, resourcesv1alpha1.Ignore)
		})

		Must(pending.Wait(ctx))
		Expect(Exists[corev1.ConfigMap](seed.Client, f.Namespace, "kubelet-acr-config")()).To(BeTrue())
	})
})

var _ = Describe("A request that comes during a reconcile", func() {
	It("is delivered although the process ends just after it has removed the annotation", func() {
		f := newFixture("1.30.3")
		reconcile(f)

		var removals atomic.Int32
		reading, proceed, doomed, killed := make(chan struct{}), make(chan struct{}), make(chan struct{}), make(chan struct{})
		pause := sync.OnceFunc(func() {
			close(reading)
			<-proceed
		})
		proxy.SetHooks(sandbox.Hooks{After: func(r sandbox.Request) {
			switch {
			case r.Namespace != f.Namespace:
			case r.Verb == "list" && r.Resource == "managedresources":
				pause()
			case r.Verb == "patch" && r.Resource == "controlplanes" && r.Subresource == "" && removals.Add(1) == 2:
				close(doomed)
				<-killed
			}
		}})
		DeferCleanup(proxy.SetHooks, sandbox.Hooks{})
		Must(f.ControlPlane().Request(ctx, sandbox.Reconcile))
		Eventually(reading).Should(BeClosed())

		f.Shoot.Spec.Kubernetes.Version = "1.31.4"
		Expect(f.Sync(ctx)).To(Succeed())
		Must(f.ControlPlane().Request(ctx, sandbox.Reconcile))
		close(proceed)
		Eventually(doomed).Should(BeClosed())
		extension.Kill()
		close(killed)
		Expect(Must(f.ControlPlane().Get(ctx)).Status.LastOperation.State).To(BeEquivalentTo("Processing"), "gardenlet must not see success")

		startExtension(sandbox.ExtensionOptions{})
		Eventually(func() string { return statusOf(Must(f.ControlPlane().Get(ctx))).Kubernetes }).Should(Equal("1.31.4"))
	})
})
