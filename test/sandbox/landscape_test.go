package sandbox_test

import (
	"context"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const twoObjects = `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"greeting","namespace":"default"},"data":{"text":"hello"}}
---
{"apiVersion":"apps/v1","kind":"DaemonSet","metadata":{"name":"agent","namespace":"default"},"spec":{"selector":{"matchLabels":{"a":"b"}},
"template":{"metadata":{"labels":{"a":"b"}},"spec":{"containers":[{"name":"agent","image":"agent"}]}}}}
`

var _ = Describe("A seed with a shoot", Ordered, ContinueOnFailure, func() {
	var (
		seed    *sandbox.Seed
		shoot   *sandbox.Shoot
		fixture *sandbox.Fixture
	)
	named := func(name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: fixture.Namespace, Name: name}
	}
	inDefault := func(name string) client.ObjectKey { return client.ObjectKey{Namespace: "default", Name: name} }

	BeforeAll(func(ctx context.Context) {
		sb, _ := newSandbox()
		seed = Must(sb.StartSeed(ctx, sandbox.SeedOptions{}))
		shoot = Must(sb.StartShoot(ctx, sandbox.ShootOptions{Version: "1.34", VPA: true}))
		fixture = seed.NewFixture("one", "1.34.2")
		Expect(shoot.Attach(ctx, seed, fixture.Namespace)).To(Succeed())
		Expect(fixture.Sync(ctx)).To(Succeed())
	})

	DescribeTable("applies a ManagedResource, and deletes its workloads with it", func(ctx context.Context, name string, class *string) {
		target, other := shoot.Client, seed.Client
		if class != nil {
			target, other = other, target
		}
		resource := &resourcesv1alpha1.ManagedResource{
			ObjectMeta: named(name),
			Spec:       resourcesv1alpha1.ManagedResourceSpec{Class: class, SecretRefs: []corev1.LocalObjectReference{{Name: name}}},
		}
		Expect(seed.Client.Create(ctx, &corev1.Secret{ObjectMeta: named(name), StringData: map[string]string{"data.yaml": twoObjects}})).To(Succeed())
		Expect(seed.Client.Create(ctx, resource)).To(Succeed())

		Expect(seed.WaitApplied(ctx, fixture.Namespace, name)).To(Succeed())
		Expect(target.Get(ctx, inDefault("agent"), &appsv1.DaemonSet{})).To(Succeed())
		Expect(other.Get(ctx, inDefault("agent"), &appsv1.DaemonSet{})).To(MatchError(apierrors.IsNotFound, "IsNotFound"))
		objects := Must(seed.ManagedObjects(ctx, fixture.Namespace, name))
		Expect(objects).To(HaveLen(2))
		Expect(sandbox.Find[*corev1.ConfigMap](objects, "greeting").Data).To(HaveKeyWithValue("text", "hello"))

		Expect(seed.Client.Delete(ctx, resource)).To(Succeed())
		Eventually(target.Get).WithArguments(ctx, inDefault("agent"), &appsv1.DaemonSet{}).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
	},
		Entry("in the shoot", "for-shoot", nil),
		Entry("in the seed", "for-seed", new("seed")),
	)

	It("fills an access Secret with a token that the shoot accepts, until its signing key is replaced", func(ctx context.Context) {
		secret := &corev1.Secret{ObjectMeta: named("shoot-access-test")}
		secret.Labels = map[string]string{"resources.gardener.cloud/purpose": "token-requestor", "resources.gardener.cloud/class": "shoot"}
		secret.Annotations = map[string]string{
			"serviceaccount.resources.gardener.cloud/name":      "test",
			"serviceaccount.resources.gardener.cloud/namespace": "kube-system",
		}
		Expect(seed.Client.Create(ctx, secret)).To(Succeed())
		Eventually(func() (map[string][]byte, error) {
			err := seed.Client.Get(ctx, client.ObjectKeyFromObject(secret), secret)
			return secret.Data, err
		}).Should(HaveKey("token"))
		user := Must(shoot.TokenUser(string(secret.Data["token"])))
		Expect(user.Client.List(ctx, &corev1.NodeList{})).To(MatchError(ContainSubstring(`User "system:serviceaccount:kube-system:test" cannot list`)))

		key := Must(shoot.NewSigningKey())
		Expect(shoot.Restart(ctx, "--service-account-key-file="+key, "--service-account-signing-key-file="+key)).To(Succeed())
		Expect(user.Client.List(ctx, &corev1.NodeList{})).To(MatchError(apierrors.IsUnauthorized, "IsUnauthorized"))
		renewed := Must(shoot.ServiceAccountUser(ctx, "kube-system", "test"))
		Expect(renewed.Client.List(ctx, &corev1.NodeList{})).To(MatchError(apierrors.IsForbidden, "IsForbidden"))
	})

	It("lets a kubelet register only its own Node", func(ctx context.Context) {
		kubelet := Must(shoot.NewUser("system:node:a", "system:nodes"))
		Expect(kubelet.Client.Create(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "a"}})).To(Succeed())
		Expect(kubelet.Client.Create(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "b"}})).To(MatchError(ContainSubstring("not allowed to modify node")))
	})

	It("records and disturbs requests in the proxy", func(ctx context.Context) {
		proxy := Must(seed.StartProxy())
		written := make(chan string, 2)
		proxy.SetHooks(sandbox.Hooks{
			Before: func(r sandbox.Request) int { return map[string]int{"refused": http.StatusConflict}[r.Name] },
			After: func(r sandbox.Request) {
				if r.IsWrite() {
					written <- r.Name
				}
			},
		})
		Expect(proxy.Client.Create(ctx, &corev1.Secret{ObjectMeta: named("passed")})).To(Succeed())
		Expect(proxy.Client.Create(ctx, &corev1.Secret{ObjectMeta: named("refused")})).To(MatchError(apierrors.IsConflict, "IsConflict"))
		Expect(proxy.Client.Get(ctx, client.ObjectKey{Namespace: fixture.Namespace, Name: "passed"}, &corev1.Secret{})).To(Succeed())

		Expect(written).To(Receive(Equal("passed")))
		Expect(written).NotTo(Receive())
		Expect(proxy.Writes()).To(Equal([]sandbox.Request{
			{Verb: "create", Resource: "secrets", Namespace: "shoot--test--one", Name: "passed", Status: 201},
			{Verb: "create", Resource: "secrets", Namespace: "shoot--test--one", Name: "refused", Status: 409},
		}))
	})

	It("records a write in the proxy before it can take effect, and not again after a Reset", func(ctx context.Context) {
		proxy := Must(seed.StartProxy())
		// The server cannot answer until the patch is complete.
		body, sender := io.Pipe()
		DeferCleanup(sender.Close)
		request := Must(http.NewRequestWithContext(ctx, http.MethodPatch, proxy.Config.Host+"/api/v1/namespaces/default", body))
		request.Header.Set("Content-Type", "application/merge-patch+json")
		answered := make(chan int, 1)
		go func() {
			defer GinkgoRecover()
			response := Must(Must(rest.HTTPClientFor(proxy.Config)).Do(request))
			defer response.Body.Close()
			answered <- response.StatusCode
		}()
		Eventually(proxy.Writes).Should(ConsistOf(And(HaveField("Verb", "patch"), HaveField("Status", 0))))

		proxy.Reset()
		Must(io.WriteString(sender, "{}"))
		Expect(sender.Close()).To(Succeed())
		Eventually(answered).Should(Receive(Equal(http.StatusOK)))
		Expect(proxy.Writes()).To(BeEmpty())
	})

	It("writes a shoot's inputs although a controller has just changed one", func(ctx context.Context) {
		proxy := Must(seed.StartProxy())
		var conflicted atomic.Bool
		proxy.SetHooks(sandbox.Hooks{Before: func(r sandbox.Request) int {
			if r.Verb == "update" && r.Resource == "deployments" && !conflicted.Swap(true) {
				return http.StatusConflict
			}
			return 0
		}})
		disturbed := (&sandbox.Seed{APIServer: &sandbox.APIServer{User: proxy.User}}).NewFixture("one", "1.34.2")

		Expect(disturbed.Sync(ctx)).To(Succeed())
		Expect(conflicted.Load()).To(BeTrue())
	})

	Describe("waiting for an operation", func() {
		// answer plays a controller's part in one reconcile.
		answer := func(ctx context.Context, state gardencorev1beta1.LastOperationState, description string) {
			GinkgoHelper()
			controlPlane := Must(fixture.ControlPlane().Get(ctx))
			delete(controlPlane.Annotations, "gardener.cloud/operation")
			Expect(seed.Client.Update(ctx, controlPlane)).To(Succeed())
			for _, state := range []gardencorev1beta1.LastOperationState{"Processing", state} {
				controlPlane.Status.ObservedGeneration = controlPlane.Generation
				controlPlane.Status.LastOperation = &gardencorev1beta1.LastOperation{Type: "Reconcile", State: state, Description: description, LastUpdateTime: metav1.Now()}
				Expect(seed.Client.Status().Update(ctx, controlPlane)).To(Succeed())
			}
		}
		request := func(ctx context.Context) sandbox.Pending[*extensionsv1alpha1.ControlPlane] {
			return Must(fixture.ControlPlane().Request(ctx, sandbox.Reconcile))
		}

		It("returns the first outcome, or the success, although both came before the wait", func(ctx context.Context) {
			pending := request(ctx)
			answer(ctx, "Error", "first try")
			answer(ctx, "Succeeded", "second try")
			Expect(errorOf(pending.Wait(ctx))).To(MatchError("the operation failed: first try"))
			Expect(pending.WaitForSuccess(ctx)).To(HaveField("Status.LastOperation.Description", "second try"))
		})

		It("does not take the previous outcome for the next", func(ctx context.Context) {
			request(ctx)
			answer(ctx, "Succeeded", "previous")
			short, cancel := context.WithTimeout(ctx, time.Second)
			defer cancel()
			Expect(errorOf(request(ctx).Wait(short))).To(MatchError(context.DeadlineExceeded))
		})

		It("takes the outcome of an operation that began between gardenlet's read and its patch", func(ctx context.Context) {
			request(ctx)
			proxy := Must(seed.StartProxy())
			proxy.SetHooks(sandbox.Hooks{Before: func(r sandbox.Request) int {
				defer GinkgoRecover()
				if r.Verb == "patch" {
					answer(ctx, "Processing", "under way")
				}
				return 0
			}})
			delayed := (&sandbox.Seed{APIServer: &sandbox.APIServer{User: proxy.User}}).NewFixture("one", "1.34.2")
			pending := Must(delayed.ControlPlane().Request(ctx, sandbox.Reconcile))

			controlPlane := Must(fixture.ControlPlane().Get(ctx))
			controlPlane.Status.LastOperation.State = "Error"
			Expect(seed.Client.Status().Update(ctx, controlPlane)).To(Succeed())
			Expect(errorOf(pending.Wait(ctx))).To(MatchError(sandbox.ErrOperationFailed))
		})

		It("outlasts a restart of the API server", func(ctx context.Context) {
			pending := request(ctx)
			answer(ctx, "Succeeded", "before the restart")
			Expect(seed.Restart(ctx)).To(Succeed())
			Expect(pending.Wait(ctx)).To(HaveField("Status.LastOperation.Description", "before the restart"))
		})

		It("sees a deletion through", func(ctx context.Context) {
			request(ctx)
			Expect(fixture.ControlPlane().Delete(ctx)).To(Succeed())
			Expect(errorOf(fixture.ControlPlane().Get(ctx))).To(MatchError(apierrors.IsNotFound, "IsNotFound"))
		})
	})
})
