package rollouts_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

func forbidVerdicts(r sandbox.Request) int {
	if r.Verb == "update" && r.Resource == "configmaps" {
		return http.StatusForbidden
	}
	return 0
}

var _ = Describe("A cloud-controller-manager's image on a seed with 50 shoots", Ordered, func() {
	const builtIn = "mcr.microsoft.com/oss/kubernetes/azure-cloud-controller-manager:v1.31.12"
	// The soak never ends, so that a slow machine cannot prove an image before the test has broken it.
	patient := fmt.Sprintf("{deadline: %s}", deadline)
	var (
		o        operator
		proxy    *sandbox.Proxy
		fixtures []*sandbox.Fixture
	)

	// everRan looks at the ReplicaSets, which outlast a rollback.
	everRan := func(image string) (namespaces []string) {
		GinkgoHelper()
		var sets appsv1.ReplicaSetList
		Expect(seed.Client.List(ctx, &sets)).To(Succeed())
		for _, set := range sets.Items {
			if set.Spec.Template.Spec.Containers[0].Image == image {
				namespaces = append(namespaces, set.Namespace)
			}
		}
		return slices.Compact(namespaces)
	}
	deployed := func() (images []string, err error) {
		var deployments appsv1.DeploymentList
		err = seed.Client.List(ctx, &deployments, client.MatchingLabels{"role": manager})
		for _, deployment := range deployments.Items {
			if strings.HasPrefix(deployment.Namespace, "shoot--test--many") {
				images = append(images, deployment.Spec.Template.Spec.Containers[0].Image)
			}
		}
		return images, err
	}
	window := func() { atOnce(fixtures, (*sandbox.Fixture).Reconcile) }
	allHealthy := func() {
		GinkgoHelper()
		for _, f := range fixtures {
			Expect(seed.WaitHealthy(ctx, f.Namespace, seedResource)).To(Succeed())
		}
	}
	expectHalt := func(image string) {
		GinkgoHelper()
		await(image).Should(And(HaveField("State", "Halted"), HaveField("Canaries", BeEmpty())))
		Eventually(deployed).Should(HaveEach(builtIn))
		window()
		Expect(everRan(image)).To(HaveLen(canaries))
		allHealthy()
	}
	fixtureOf := func(namespace string) *sandbox.Fixture {
		return fixtures[slices.IndexFunc(fixtures, func(f *sandbox.Fixture) bool { return f.Namespace == namespace })]
	}

	BeforeAll(func() {
		proxy = Must(seed.StartProxy())
		o.options = sandbox.ExtensionOptions{Kubeconfig: proxy.Kubeconfig, Args: []string{"--controlplane-max-concurrent-reconciles=50"}}
		o.restart()
		DeferCleanup(func() { o.extension.Kill() })
		for i := range 50 {
			fixtures = append(fixtures, seed.NewFixture(fmt.Sprint("many", i), "1.31.4"))
		}
		for group := range slices.Chunk(fixtures, 10) { // new certificates take long enough for gardenlet to give up on 50
			atOnce(group, (*sandbox.Fixture).Reconcile)
		}
		allHealthy()
	})

	It("reaches only the canaries if it cannot be pulled, and they go back by themselves", func() {
		image := o.offer(manager, "v1.31.90", patient)
		seed.Nodes.SetImage(image, sandbox.FailsToPull)
		Expect(strings.Count(ccmctl("diff", "--config", o.options.ConfigFile, "--overwrite", o.overwrite), "  held: ")).To(Equal(50 - canaries))

		window()
		expectHalt(image)
		Expect(eventsAbout(image)).To(ContainElements("ImageOnTrial", "ImageRolledBack", "ImageHalted"))
		Expect(ccmctl("status")).To(And(
			ContainSubstring("Halted "+image+": 0 running, 50 held"), ContainSubstring("rolled back: from "+image), ContainSubstring("and 42 more")))
		Expect(o.metrics()).To(ContainSubstring(`rollout_held_shoots{image="` + image + `",state="Halted"} 50`))
	})

	It("makes three writes in a reconcile that changes nothing", func() {
		proxy.Reset()
		Must(fixtures[0].ControlPlane().Reconcile(ctx))
		Expect(proxy.Writes()).To(And(HaveLen(3), HaveEach(HaveField("Resource", "controlplanes"))))
	})

	It("reaches only the canaries if it crashes in a loop, however often the process is killed", func() {
		image := o.offer(manager, "v1.31.91", patient)
		seed.Nodes.SetImage(image, sandbox.CrashLoops)

		// The first process ends just after it has claimed a place.
		await("mirror.example/" + manager + ":v1.31.90").Should(BeZero()) // the change of the image has ended its halt
		doomed := o.extension
		proxy.SetHooks(sandbox.Hooks{After: func(r sandbox.Request) {
			if r.Verb == "update" && r.Resource == "configmaps" && r.Status == http.StatusOK {
				doomed.Kill()
			}
		}})
		atOnce(fixtures, func(f *sandbox.Fixture, ctx context.Context) error {
			_, err := f.ControlPlane().Request(ctx, sandbox.Reconcile)
			return err
		})
		Eventually(doomed.Exited()).Should(BeClosed())
		proxy.SetHooks(sandbox.Hooks{})

		for _, stage := range []string{"Troubled", "RolledBack"} {
			o.restart()
			await(image).Should(Or(HaveField("State", "Halted"), HaveField("Canaries", ContainElement(HaveField("State", Or(Equal(stage), Equal("RolledBack")))))))
		}
		o.restart()
		expectHalt(image)
	})

	It("reaches only the canaries if it begins to crash during the soak, under another leader, while a canary is refused", func() {
		o.options.LeaderElection = true
		DeferCleanup(func() { o.options.LeaderElection = false })
		image := o.offer(manager, "v1.31.92", patient)
		window()
		await(image).Should(HaveField("Canaries", And(HaveLen(canaries), HaveEach(HaveField("State", "Soaking")))))

		refused := fixtureOf(everRan(image)[0])
		refused.Shoot.Spec.Kubernetes.Version = "1.99.0"
		_, err := refused.ControlPlane().Reconcile(ctx)
		Expect(err).To(MatchError(sandbox.ErrOperationFailed))

		leader := o.extension
		o.extension = Must(seed.StartExtension(ctx, o.options))
		leader.Stop()
		seed.Nodes.SetImage(image, sandbox.CrashLoops)
		Eventually(deployed).Should(HaveEach(builtIn))
		Expect(Must(refused.ControlPlane().Get(ctx)).Status.LastError.Description).To(ContainSubstring("1.99"))

		refused.Shoot.Spec.Kubernetes.Version = "1.31.4"
		expectHalt(image)
	})

	It("frees the place of a canary that is deleted, hibernated or migrated, and goes to all once it is proven", func() {
		image := o.offer(manager, "v1.31.93", "{deadline: 1m}")
		window()
		first := everRan(image)
		Expect(first).To(HaveLen(canaries))

		By("losing the status that tells of the hibernating canary's return")
		var returned, lost atomic.Bool
		proxy.SetHooks(sandbox.Hooks{Before: func(r sandbox.Request) int {
			if r.Namespace != first[0] || r.Verb == "get" {
				return 0
			}
			if r.Resource == "managedresources" {
				returned.Store(true)
			} else if r.Resource == "controlplanes" && returned.Load() && !lost.Swap(true) {
				return http.StatusInternalServerError
			}
			return 0
		}})
		Expect(fixtureOf(first[0]).Hibernate(ctx)).To(Succeed())
		proxy.SetHooks(sandbox.Hooks{})
		Expect(lost.Load()).To(BeTrue())
		Expect(rolloutOf(image).Running).To(Equal(canaries - 1))

		By("leaving while the verdicts cannot be written")
		proxy.SetHooks(sandbox.Hooks{Before: forbidVerdicts})
		Expect(fixtureOf(first[1]).Migrate(ctx)).To(Succeed())
		Expect(fixtureOf(first[2]).Delete(ctx)).To(Succeed())
		Expect(rolloutOf(image).Canaries).To(HaveLen(2))
		proxy.SetHooks(sandbox.Hooks{})
		await(image).Should(HaveField("Canaries", BeEmpty()))
		fixtures = slices.DeleteFunc(fixtures, func(f *sandbox.Fixture) bool { return slices.Contains(first[1:], f.Namespace) })

		window()
		await(image).Should(HaveField("Canaries", And(HaveLen(canaries), HaveEach(HaveField("State", "Soaking")))))
		By("restarting the canaries' pods, as each maintenance window does")
		for _, canary := range rolloutOf(image).Canaries {
			Expect(seed.Client.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace(canary.Namespace), client.MatchingLabels{"role": manager})).To(Succeed())
		}
		o.offer(manager, "v1.31.93", "{deadline: 1m, soak: 5s}")
		await(image).Should(And(HaveField("State", "Proven"), HaveField("Running", canaries)))
		Consistently(func() int { return rolloutOf(image).Running }).WithTimeout(time.Second).Should(Equal(canaries))

		window()
		Eventually(deployed).Should(HaveEach(image))
		Expect(eventsAbout(image)).To(And(ContainElement("ImageProven"), Not(ContainElement("ImageRolledBack"))))
	})

	It("is held, even from new shoots, and fails no operation, while the verdicts cannot be written or read", func() {
		f := fixtures[len(fixtures)-1]
		Expect(seed.WaitHealthy(ctx, f.Namespace, seedResource)).To(Succeed(), "only a healthy shoot can become a canary")
		image := o.offer(manager, "v1.31.94", patient)
		expectHeld := func(newShoot string) {
			GinkgoHelper()
			Expect(f.Reconcile(ctx)).To(Succeed())
			Expect(string(Must(f.ControlPlane().Get(ctx)).Status.ProviderStatus.Raw)).To(ContainSubstring("verdicts cannot be read or written"))
			Expect(seed.NewFixture(newShoot, "1.31.4").Reconcile(ctx)).To(Succeed())
			Expect(everRan(image)).To(BeEmpty())
		}
		Eventually(o.metrics).Should(ContainSubstring("rollout_verdicts_readable 1"))

		proxy.SetHooks(sandbox.Hooks{Before: forbidVerdicts})
		expectHeld("unwritable")
		By("restarting in that time")
		o.restart()
		expectHeld("restarted")
		proxy.SetHooks(sandbox.Hooks{})

		verdicts := &corev1.ConfigMap{}
		Change(seed.Client, sandbox.ExtensionNamespace, "azure-cloud-provider-rollout", func(configMap *corev1.ConfigMap) {
			configMap.Data["ledger.json"], verdicts = "{", configMap
		})
		expectHeld("unreadable")
		Expect(o.metrics()).To(ContainSubstring("rollout_verdicts_readable 0"))
		Expect(o.extension.Log()).To(ContainSubstring("Delete it to start afresh"))

		By("following that advice")
		Expect(seed.Client.Delete(ctx, verdicts)).To(Succeed())
		Expect(f.Reconcile(ctx)).To(Succeed())
		Eventually(everRan).WithArguments(image).Should(ConsistOf(f.Namespace))

		By("hibernating that canary while its place cannot be freed")
		proxy.SetHooks(sandbox.Hooks{Before: forbidVerdicts})
		Expect(f.Hibernate(ctx)).To(Succeed())
		// This outlasts the follow-ups that the hibernation itself sets off.
		Consistently(rolloutOf).WithArguments(image).WithTimeout(5 * time.Second).Should(And(HaveField("Canaries", HaveLen(1)), HaveField("Running", 0)))
		proxy.SetHooks(sandbox.Hooks{})
		await(image).Should(HaveField("Canaries", BeEmpty()))
	})

	It("loses its verdicts when rollouts are turned off", func() {
		o.options.ConfigFile = ""
		o.restart()
		Eventually(ccmctl).WithArguments("status").Should(ContainSubstring("Rollouts are off."))
	})
})
