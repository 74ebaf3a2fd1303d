package desired_test

import (
	"slices"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	configv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/config/v1alpha1"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imagestest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

const (
	manager        = images.CloudControllerManager
	linux          = images.CloudNodeManager
	windowsManager = images.CloudNodeManagerWindows

	good, bad = "v1.31.90", "v1.31.91" + badTag
	// verdictTime is enough for a rollback and its cure, and too little for a proof.
	verdictTime, soak = 20 * time.Minute, time.Hour
)

func mirrored(name, tag string) string { return "mirror.example/" + name + ":" + tag }

// seedOf returns healthy shoots on a seed that has just turned rollouts on, with two canaries.
func seedOf(count int, version, settings string) (*world, []*shoot) {
	w := newWorld()
	for range count {
		w.newShoot(version).configure(settings).reconcile()
	}
	w.turnOnRollouts(configv1alpha1.Rollout{Canaries: new(int32(2)), Soak: &metav1.Duration{Duration: soak}})
	return w, w.shoots
}

// turnOnRollouts lets the shoots become healthy first, so that what they run is proven.
func (w *world) turnOnRollouts(config configv1alpha1.Rollout) {
	w.tick()
	w.operator.Config.Rollout = &config
	w.restart()
}

func (w *world) reconcileAll() {
	for _, s := range w.shoots {
		s.reconcile()
	}
}

// window reconciles every shoot, and returns the numbers of those that then run an image.
func (w *world) window(name, tag string) []int {
	w.reconcileAll()
	return w.running(name, tag)
}

func (w *world) running(name, tag string) (numbers []int) {
	for i, s := range w.shoots {
		if s.deploying().status.Images[name].Image == mirrored(name, tag) {
			numbers = append(numbers, i)
		}
	}
	return numbers
}

func (s *shoot) note(name string) shootv1alpha1.Rollout {
	if note := s.deploying().status.Images[name].Rollout; note != nil {
		return *note
	}
	return shootv1alpha1.Rollout{}
}

var _ = Describe("A rollout", func() {
	var (
		w      *world
		shoots []*shoot
	)
	BeforeEach(func() { w, shoots = seedOf(4, "1.31.4", "") })

	It("takes a good image through the canaries, and to the others at their next reconcile", func() {
		w.overwrite(good, manager)
		Expect(w.window(manager, good)).To(Equal([]int{0, 1}))
		Expect(shoots[2].note(manager)).To(Equal(shootv1alpha1.Rollout{State: "Held", Image: mirrored(manager, good), Reason: "it is on trial with other shoots"}))

		w.wait(soak - 2*time.Minute)
		Expect(w.ledger.StateOf(mirrored(manager, good))).To(Equal(rollout.OnTrial))
		w.wait(5 * time.Minute)
		Expect(w.running(manager, good)).To(Equal([]int{0, 1}))

		shoots[2].controlPlane.operation = lifecycle.Reconcile // a retry of the extension's own
		shoots[2].pass(shoots[2].controlPlane)
		Expect(shoots[2].note(manager).Reason).To(ContainSubstring("only in a reconcile that gardenlet asks for"))
		Expect(w.window(manager, good)).To(HaveLen(4))
		Expect(w.events).To(Equal([]string{"ImageOnTrial", "ImageOnTrial", "ImageProven"}))

		By("never holding the way back")
		w.operator.Images = images.BuiltIn()
		w.restart()
		Expect(w.window(manager, good)).To(BeEmpty())
	})

	It("rolls a bad image back with no other change, and halts it until it is approved", func() {
		before := shoots[0].resources[render.Seed].Annotations[managedresource.AnnotationChecksum]
		w.overwrite(bad, manager)
		Expect(w.window(manager, bad)).To(HaveLen(2))
		shoots[0].configure(`"cloudControllerManager": {"verbosity": 9}`)

		w.wait(11 * time.Minute)
		Expect(shoots[0].resources[render.Seed].Annotations).To(HaveKeyWithValue(managedresource.AnnotationChecksum, before))
		Expect(shoots[0].note(manager)).To(And(HaveField("State", BeEquivalentTo("RolledBack")), HaveField("Reason", ContainSubstring("no pod is available"))))
		shoots[1].hibernate()
		Expect(w.window(manager, bad)).To(BeEmpty(), "a place is free, but the verdict is not in")

		w.wait(verdictTime)
		Expect(w.ledger.StateOf(mirrored(manager, bad))).To(Equal(rollout.Halted))
		Expect(w.window(manager, bad)).To(BeEmpty())

		w.operator.Config.Rollout.Approved = []string{mirrored(manager, bad)}
		w.restart()
		w.window(manager, bad)
		w.wait(verdictTime)
		Expect(w.running(manager, bad)).To(HaveLen(4))
	})

	DescribeTable("still halts a bad image after an operator has edited the verdicts", func(after time.Duration, edit func(ledger *rollout.Ledger, image string)) {
		w.overwrite(bad, manager)
		Expect(w.window(manager, bad)).To(HaveLen(2))
		w.wait(after)
		edit(w.ledger, mirrored(manager, bad))
		w.ledger = must(rollout.Read(w.ledger.ConfigMap("extension")))

		w.wait(verdictTime)
		w.restart()
		Expect(w.ledger.StateOf(mirrored(manager, bad))).To(Equal(rollout.Halted))
		Expect(w.running(manager, bad)).To(BeEmpty())
	},
		Entry("a verdict removed during the trial", time.Minute, func(l *rollout.Ledger, image string) { delete(l.Images, image) }),
		Entry("a verdict removed during the rollback", 11*time.Minute, func(l *rollout.Ledger, image string) { delete(l.Images, image) }),
		Entry("a verdict set to null", time.Minute, func(l *rollout.Ledger, image string) { l.Images[image], l.Images["other"] = nil, nil }),
		Entry("a trial set to null", time.Minute, func(l *rollout.Ledger, _ string) { l.Trials[shoots[2].namespace()] = nil }),
		Entry("a change set to null", time.Minute, func(l *rollout.Ledger, _ string) { l.Trials[shoots[0].namespace()].Changes[linux] = nil }),
	)

	It("tries a halted image again once an operator has removed its verdict", func() {
		w.overwrite(bad, manager)
		w.window(manager, bad)
		w.wait(verdictTime)
		Expect(w.window(manager, bad)).To(BeEmpty())

		delete(w.ledger.Images, mirrored(manager, bad))
		Expect(w.window(manager, bad)).To(HaveLen(2))
	})

	It("takes a canary whose earlier trial an operator has emptied", func() {
		w.ledger.Trials[shoots[0].namespace()] = &rollout.Trial{}
		w.ledger = must(rollout.Read(w.ledger.ConfigMap("extension")))
		w.overwrite(good, manager)
		Expect(w.window(manager, good)).To(Equal([]int{0, 1}))
	})

	DescribeTable("goes on judging the image that a canary runs if the process ends just after its claim on the next one", func(removeVerdict bool) {
		const next = "v1.31.92"
		s, original := shoots[0], shoots[0].image()
		w.overwrite(good, manager)
		s.reconcile()
		w.tick()
		w.overwrite(next, manager)
		s.controlPlane.operation, s.controlPlane.requested = lifecycle.Reconcile, true
		w.ledger = s.decide(s.controlPlane).Ledger
		s.controlPlane.operation, s.controlPlane.requested = "", false // the Shoot has failed by the time the process is back
		Expect(w.ledger.Canaries(mirrored(manager, next))).To(ConsistOf(s.namespace()))
		if removeVerdict {
			delete(w.ledger.Images, mirrored(manager, good))
		}

		s.complaints = complainOf(render.Seed, workload(s, manager), func() bool { return s.image() == mirrored(manager, good) })
		w.wait(verdictTime)
		Expect(s.image()).To(Equal(original))
		Expect(w.events).To(Equal([]string{"ImageOnTrial", "ImageRolledBack", "ImageHalted"}))
		Expect(w.ledger.StateOf(mirrored(manager, next))).To(Equal(rollout.OnTrial))
	},
		Entry("with the verdicts untouched", false),
		Entry("with its verdict removed by an operator", true),
	)

	It("halts only the images of the workload that failed", func() {
		w.operator.Images = vectorOf(map[string]string{manager: bad, linux: good})
		w.restart()
		Expect(w.window(linux, good)).To(HaveLen(2))
		w.wait(verdictTime)

		Expect(w.running(linux, good)).To(BeEmpty())
		Expect([]rollout.State{w.ledger.StateOf(mirrored(manager, bad)), w.ledger.StateOf(mirrored(linux, good))}).To(Equal([]rollout.State{"Halted", "OnTrial"}))
	})

	It("does not halt an image whose rollback cures nothing", func() {
		w.overwrite(good, manager)
		shoots[0].reconcile().complaints = complainOf(render.Seed, workload(shoots[0], manager), always)
		w.wait(25 * time.Minute)

		Expect(w.events).To(Equal([]string{"ImageOnTrial", "ImageRolledBack", "ImageCleared"}))
		Expect(w.window(manager, good)).To(Equal([]int{1, 2}))
	})

	It("adds the soak up across a sleep, in which the place is free", func() {
		w, shoots = seedOf(1, "1.31.4", "")
		w.overwrite(good, manager)
		w.window(manager, good)
		w.wait(soak * 2 / 3)

		Expect(shoots[0].hibernate().image()).NotTo(Equal(mirrored(manager, good)))
		Expect(w.ledger.Trials).To(BeEmpty())
		w.wait(2 * soak)
		shoots[0].wakeUp()
		w.tick()
		Expect(w.window(manager, good)).To(HaveLen(1))
		w.wait(soak / 2)
		Expect(w.ledger.StateOf(mirrored(manager, good))).To(Equal(rollout.Proven))
	})

	It("uses other purposes only when no shoot of a canary purpose can serve", func() {
		for _, s := range shoots[:3] {
			s.input.Shoot.Spec.Purpose = new(gardencorev1beta1.ShootPurposeProduction)
		}
		w.overwrite(good, manager)
		Expect(w.window(manager, good)).To(Equal([]int{3}))
		Expect(w.window(manager, good)).To(Equal([]int{3}))

		shoots[3].hibernate()
		Expect(w.window(manager, good)).To(Equal([]int{0, 1}))
	})

	It("does not wait for a shoot of a canary purpose that has failed, since gardenlet no longer reconciles it", func() {
		for _, s := range shoots[:3] {
			s.input.Shoot.Spec.Purpose = new(gardencorev1beta1.ShootPurposeProduction)
		}
		w.overwrite(good, manager)
		shoots[0].reconcile()
		Expect(w.running(manager, good)).To(BeEmpty())

		shoots[3].input.Shoot.Status.LastOperation = &gardencorev1beta1.LastOperation{State: gardencorev1beta1.LastOperationStateFailed}
		shoots[0].reconcile()
		Expect(w.running(manager, good)).To(Equal([]int{0}))
	})

	DescribeTable("takes no canary that",
		func(name string, prepare func(*shoot), reason string) {
			w, shoots = seedOf(1, "1.31.4", windows("HostProcess"))
			prepare(shoots[0])
			w.tick()
			w.overwrite(good, name)

			Expect(w.window(name, good)).To(BeEmpty())
			Expect(shoots[0].note(name).Reason).To(MatchRegexp(reason))
		},
		Entry("sleeps", manager, func(s *shoot) { s.hibernate() }, "not awake.*rollout.approved"),
		Entry("was unhealthy", manager, func(s *shoot) { s.complaints = complainOf(render.Seed, workload(s, manager), always) }, "not healthy before"),
		Entry("has no Windows node", windowsManager, func(s *shoot) { s.withoutPods = []string{windowsManager} }, "no node.*rollout.approved"),
		Entry("cannot say whether it has nodes", linux, func(s *shoot) { s.silent = true }, "API server does not answer"),
		Entry("runs the Windows service", windowsManager, func(s *shoot) { s.configure(windows("Service")).reconcile() }, "no pod.*rollout.approved"),
		Entry("is on a seed with none", manager, func(s *shoot) { s.world.operator.Config.Rollout.Canaries = new(int32(0)) }, "no canaries.*rollout.approved"),
		Entry("cannot be recorded", manager, func(s *shoot) { s.world.ledgerLost = true }, "cannot be read or written"),
	)

	DescribeTable("never holds",
		func(act func() *shoot, image string, warns bool) {
			w.operator.Config.PinnableVersions = []string{"v1.31.5"}
			w.overwrite(good, manager)
			w.window(manager, good)

			s := act()
			Expect(s.image()).To(HaveSuffix(image))
			Expect(s.note(manager)).NotTo(HaveField("State", shootv1alpha1.RolloutUnproven))
			Expect(slices.ContainsFunc(s.controlPlane.last.Events, func(e desired.Event) bool { return e.Reason == "UnprovenImage" })).To(Equal(warns))
			w.tick()
			Expect(w.ledger.Trials).NotTo(HaveKey(s.namespace()))
		},
		Entry("a new shoot", func() *shoot { return w.newShoot("1.31.4").reconcile() }, ":v1.31.12", false),
		Entry("a new shoot of a minor without a proven image", func() *shoot { return w.newShoot("1.30.3").reconcile() }, "controller-manager:v1.30.15", true),
		Entry("a canary's restore", func() *shoot { return shoots[0].migrate() }, ":v1.31.12", false),
		Entry("a canary's minor upgrade", func() *shoot {
			shoots[0].input.Shoot.Spec.Kubernetes.Version = "1.33.4"
			return shoots[0].reconcile()
		}, ":"+imagestest.CCM("1.33"), true),
		Entry("a takeover", func() *shoot { shoots[0].runProviderAzure(); return shoots[0].reconcile() }, ":v1.31.12", false),
		Entry("a canary's pin", func() *shoot {
			return shoots[0].configure(`"cloudControllerManager": {"version": "v1.31.5"}`).reconcile()
		}, ":v1.31.5", false),
	)

	It("works for an add-on, and keeps each Windows image with its executable", func() {
		w = newWorld()
		w.operator.AddOn = true
		for range 2 {
			w.newShoot("1.31.4").configure(windows("HostProcess")).reconcile()
		}
		w.turnOnRollouts(configv1alpha1.Rollout{Canaries: new(int32(1))})
		checksum := func(i int) string {
			return w.shoots[i].resources[render.ShootWindows].Annotations[managedresource.AnnotationChecksum]
		}
		before := checksum(0)

		w.operator.Config.Windows.Executable = "other/program.exe"
		w.overwrite(bad, windowsManager)
		Expect(w.window(windowsManager, bad)).To(Equal([]int{0}))
		Expect(checksum(1)).To(Equal(before))
		w.wait(verdictTime)
		Expect(checksum(0)).To(Equal(before))
		Expect(w.ledger.StateOf(mirrored(windowsManager, bad))).To(Equal(rollout.Halted))
	})

	It("rolls back a Windows container whose command was removed from the ManagedResource by hand", func() {
		w, shoots = seedOf(1, "1.31.4", windows("HostProcess"))
		s := shoots[0]
		proven := s.controlPlane.status.Images[windowsManager].Image
		w.overwrite(bad, windowsManager)
		Expect(w.window(windowsManager, bad)).To(HaveLen(1))

		objects := s.held(render.ShootWindows)
		for _, object := range objects {
			if containers := containersOf(object); containers != nil {
				containers[0].Command = nil
			}
		}
		s.secrets[s.resources[render.ShootWindows].Spec.SecretRefs[0].Name].Data = managedresource.Secret(s.namespace(), render.ShootWindows, objects).Data

		w.wait(verdictTime)
		Expect(s.controlPlane.status.Images[windowsManager].Image).To(Equal(proven))
		Expect(w.ledger.StateOf(mirrored(windowsManager, bad))).To(Equal(rollout.Halted))
	})

	It("knows where each image of the vector runs", func() {
		s := newWorld().newShoot("1.34.3").configure(windows("HostProcess")).reconcile()
		found := map[string][]rollout.Container{}
		for resource := range s.resources {
			for _, object := range s.held(resource) {
				for _, container := range containersOf(object) {
					for name, image := range s.controlPlane.status.Images {
						if image.Image == container.Image {
							found[name] = append(found[name], rollout.Container{Workload: rollout.Workload{ManagedResource: resource, Name: object.GetName()}, Container: container.Name})
						}
					}
				}
			}
		}
		Expect(found).To(HaveLen(len(rollout.Containers)))
		for name, containers := range rollout.Containers {
			Expect(found[name]).To(ConsistOf(containers), name)
		}
	})
})
