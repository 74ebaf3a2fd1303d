package faults_test

import (
	"math/rand/v2"
	"net/http"
	"sync"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("Shoots end like undisturbed ones", func() {
	var proxy *sandbox.Proxy

	BeforeEach(func() { proxy = Must(seed.StartProxy()) })

	It("when the API server answers a share of requests with 409, 429 and 500", func() {
		startExtension(proxy, sandbox.ExtensionOptions{})
		var (
			mu       sync.Mutex
			random   = rand.New(rand.NewPCG(uint64(GinkgoRandomSeed()), 0))
			statuses = []int{http.StatusConflict, http.StatusTooManyRequests, http.StatusInternalServerError}
			injected []int
			// Each error doubles the wait, so a shoot gets only so many in one step.
			inStep = map[string]int{}
		)
		proxy.SetHooks(sandbox.Hooks{Before: func(request sandbox.Request) int {
			mu.Lock()
			defer mu.Unlock()
			if request.Namespace == "" || inStep[request.Namespace] == 8 || random.IntN(10) != 0 {
				return 0
			}
			inStep[request.Namespace]++
			injected = append(injected, statuses[len(injected)%len(statuses)])
			return injected[len(injected)-1]
		}})

		shoots := newFixtures(3)
		for _, step := range life {
			liveOn(shoots, step)
			mu.Lock()
			clear(inStep)
			mu.Unlock()
		}
		proxy.SetHooks(sandbox.Hooks{})
		mu.Lock()
		defer mu.Unlock()
		Expect(injected).To(ContainElements(statuses))
	})

	It("when the API server restarts in the middle of an operation", func() {
		extension := startExtension(proxy, sandbox.ExtensionOptions{})
		shoots := newFixtures(3)
		liveOn(shoots, creation)

		wire := newTripwire(proxy, shoots, 3)
		upgrade.run(shoots, func([]inventory) {
			Eventually(wire.ahead).Should(BeEmpty())
			seed.Stop()
			close(wire.released)
			Expect(seed.Restart(ctx)).To(Succeed())
		})

		// The watches have yet to recover, each in its own time.
		liveOn(shoots, newSecret, takeover, deletion)
		Expect(extension.Exited()).NotTo(BeClosed())
	})

	It("when the leader dies in the middle of an operation and the other replica takes over", func() {
		holder := func() (string, error) {
			lease, err := Getter[coordinationv1.Lease](seed.Client, sandbox.ExtensionNamespace, sandbox.ExtensionProgram+"-leader-election")()
			if err != nil {
				return "", err
			}
			return *lease.Spec.HolderIdentity, nil
		}
		leader := startExtension(proxy, sandbox.ExtensionOptions{LeaderElection: true})
		Eventually(holder).ShouldNot(BeEmpty())
		first := Must(holder())
		standby := Must(seed.StartProxy())
		startExtension(standby, sandbox.ExtensionOptions{LeaderElection: true})

		shoots := newFixtures(3)
		wire := newTripwire(proxy, shoots, 20)
		creation.run(shoots, func([]inventory) {
			Eventually(wire.ahead).Should(BeEmpty())
			Expect(standby.Writes()).To(BeEmpty())
			leader.Kill()
			close(wire.released)
		})
		liveOn(shoots, upgrade, newSecret, takeover, deletion)
		Expect(holder()).NotTo(Equal(first))
	})

	It("when a single worker also has a shoot with broken input, and one whose deletion hangs", func() {
		startExtension(proxy, sandbox.ExtensionOptions{Args: []string{"--controlplane-max-concurrent-reconciles=1"}})
		shoots := newFixtures(3)
		broken, hanging, healthy := shoots[0], shoots[1], shoots[2:]

		liveOn(shoots[1:2], creation)
		const stuck = "extension-controlplane-shoot"
		Change(seed.Client, hanging.Namespace, stuck, func(resource *resourcesv1alpha1.ManagedResource) {
			resource.Finalizers = []string{"resources.gardener.cloud/gardener-resource-manager"}
		})
		hangingDeletion := deletion.start(hanging)
		Eventually(hanging.ControlPlane().Get).WithArguments(ctx).Should(
			HaveField("Status.LastOperation.Description", "Waiting for ManagedResource extension-controlplane-shoot to be deleted"))

		broken.Shoot.Spec.Kubernetes.Version = "1.99.0"
		_, err := broken.ControlPlane().Reconcile(ctx)
		Expect(err).To(MatchError(sandbox.ErrOperationFailed))

		liveOn(healthy, life...)

		Change(seed.Client, hanging.Namespace, stuck, func(resource *resourcesv1alpha1.ManagedResource) {
			resource.Finalizers = nil
		})
		deletion.finish(hanging, hangingDeletion)
		Expect(broken.ControlPlane().Delete(ctx)).To(Succeed())
	})
})
