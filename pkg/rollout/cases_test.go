package rollout_test

import (
	"slices"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	configv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/config/v1alpha1"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

// provenSeed returns a seed on which the built-in images are proven. Every spec that uses it also keeps the six promises.
func provenSeed(config configv1alpha1.ControllerConfiguration, developments, productions int, minors ...release.Minor) *world {
	w := newWorld(config, manager, linux, sidecar)
	referee := w.addReferee()
	DeferCleanup(func() { Expect(referee.broken).To(BeEmpty()) })
	for _, minor := range minors {
		w.addShoots(developments, development, minor)
		w.addShoots(productions, production, minor)
	}
	w.wait(w.verdicts.Policy.Soak + 15*time.Minute)
	w.events = nil
	return w
}

func (w *world) addShoots(count int, purpose gardencorev1beta1.ShootPurpose, minor release.Minor) {
	for range count {
		w.newShoot(purpose, minor)
	}
}

// hurt counts the shoots that an image has failed in.
func (w *world) hurt(image string) int { return len(w.referee.history(image).hurt) }

func (s *shoot) note(name string) shootv1alpha1.Rollout {
	if note := s.status.Images[name].Rollout; note != nil {
		return *note
	}
	return shootv1alpha1.Rollout{}
}

func beHeld(cause shootv1alpha1.HoldCause) OmegaMatcher {
	return And(HaveField("State", shootv1alpha1.RolloutHeld), HaveField("Cause", cause))
}

var builtIn = reference(manager, 34, 0)

var _ = Describe("A bad image", func() {
	It("reaches three shoots of a seed without a rollout block, which return", func() {
		w := provenSeed(withoutBlock(), 0, 10, 34)
		bad := w.offer(manager, 1, atOnce, 34)
		w.reconcileAll()
		Expect(w.running(bad)).To(HaveLen(3))
		Expect(w.shoots[0].note(manager).State).To(Equal(shootv1alpha1.RolloutCanary))
		Expect(w.shoots[0].status.Images[manager].Watch.Health).To(Equal(shootv1alpha1.HealthUnknown))

		w.wait(10 * time.Minute)
		Expect(w.running(builtIn)).To(HaveLen(10))
		Expect(w.shoots[0].note(manager)).To(And(HaveField("State", shootv1alpha1.RolloutRolledBack), HaveField("Reason", ContainSubstring("cannot be pulled"))))
		w.wait(3 * time.Hour)
		Expect(w.hurt(bad)).To(Equal(3))
		Expect(w.shoots[9].note(manager)).To(beHeld(shootv1alpha1.HoldHalted))
		Expect(w.events).To(Equal(slices.Concat(slices.Repeat([]string{"ImageOnTrial"}, 3), slices.Repeat([]string{"ImageRolledBack"}, 3), []string{"ImageHalted"})))
	})

	It("never reaches a new shoot once it is halted", func() {
		w := provenSeed(withBlock(), 3, 0, 34)
		bad := w.offer(manager, 1, atOnce, 34)
		w.wait(2 * time.Hour)
		Expect(w.state(manager, 34, bad)).To(Equal(rollout.Halted))

		Expect(w.newShoot(production, 34).deployed[manager]).To(Equal(builtIn))
		Expect(w.newShoot(development, 34).deployed[manager]).To(Equal(builtIn))
		w.offer(manager, 0, nil, 34)
		w.reconcileAll()
		Expect(w.shoots).To(HaveEach(WithTransform(func(s *shoot) shootv1alpha1.Rollout { return s.note(manager) }, BeZero())))
	})

	It("that is halted does not come with an upgrade to a minor that is new to the seed", func() {
		w := provenSeed(withoutBlock(), 0, 6, 34)
		own := w.offer(sidecar, 1, nil, 34, 35)
		w.wait(2 * day)
		w.offer(sidecar, 2, atOnce, 34, 35)
		w.wait(2 * time.Hour)

		for _, s := range w.shoots {
			Expect(s.upgrade().deployed[sidecar]).To(Equal(own))
		}
	})

	It("stops at three shoots and is halted, although its harm outlasts the rollback", func() {
		w := provenSeed(withoutBlock(), 0, 12, 34)
		bad := w.offer(manager, 1, func(s *shoot, _ time.Duration) bool { s.broken = true; return true }, 34)
		w.wait(2 * day)
		Expect(w.hurt(bad)).To(Equal(3))
		Expect(w.state(manager, 34, bad)).To(Equal(rollout.Halted))
	})

	DescribeTable("is left by its canaries", func(disturb func(*world)) {
		w := provenSeed(withBlock(), 6, 0, 34)
		bad := w.offer(manager, 1, atOnce, 34)
		w.reconcileAll()
		w.wait(4 * time.Minute)
		disturb(w)
		w.reconcileAll()
		w.wait(7 * time.Minute)
		Expect(w.running(builtIn)).To(HaveLen(6))

		w.setUnusable(false)
		w.wait(2 * time.Hour)
		Expect(w.state(manager, 34, bad)).To(Equal(rollout.Halted))
		Expect(w.hurt(bad)).To(Equal(3))
	},
		Entry("after a restart", (*world).restart),
		Entry("when the verdicts are deleted", (*world).loseVerdicts),
		Entry("while the verdicts cannot be written", func(w *world) { w.setUnusable(true) }),
		Entry("when the rollout block is removed and added again", func(w *world) {
			w.config = withoutBlock()
			w.restart()
			w.step()
			w.config = withBlock()
			w.restart()
		}),
	)

	It("for one minor is not proven by another", func() {
		w := provenSeed(withoutBlock(), 0, 8, 33, 34)
		for _, s := range w.shoots[:8] {
			s.reconciles = false
		}
		image := w.offer(sidecar, 1, func(s *shoot, _ time.Duration) bool { return s.minor == 33 }, 33, 34)
		w.wait(3 * time.Hour)
		Expect([]rollout.State{w.state(sidecar, 33, image), w.state(sidecar, 34, image)}).To(HaveExactElements(rollout.OnTrial, rollout.Proven))

		w.reconcileAll()
		w.wait(time.Hour)
		Expect(w.hurt(image)).To(Equal(3))
	})

	It("for Windows is not proven by Linux", func() {
		w := provenSeed(withoutBlock(), 0, 3, 34)
		s := w.newShoot(production, 34, windows)
		s.unused = []string{windows}
		both := w.offer(linux, 1, nil, 34)
		w.entry(windows, 34).offered = both
		w.wait(3 * time.Hour)

		Expect(s.deployed[linux]).To(Equal(both))
		Expect(s.note(windows)).To(beHeld(shootv1alpha1.HoldUnused))
	})

	It("that is approved is rolled back and halted, and its withdrawn approval keeps no fix away", func() {
		w := provenSeed(withBlock(), 3, 7, 34)
		bad := w.offer(manager, 1, atOnce, 34)
		w.approve(bad)
		w.reconcileAll()
		Expect(w.running(bad)).To(HaveLen(10))
		w.wait(11 * time.Minute)
		Expect(w.running(builtIn)).To(HaveLen(10))
		Expect(w.state(manager, 34, bad)).To(Equal(rollout.Halted))

		w.approve()
		Expect(w.state(manager, 34, bad)).To(Equal(rollout.Halted))
		fix := w.offer(manager, 2, nil, 34)
		w.wait(27 * time.Hour)
		Expect(w.running(fix)).To(HaveLen(10))
	})

	It("is halted alone when all images move to a mirror that lacks it", func() {
		w := provenSeed(withoutBlock(), 0, 6, 34)
		others := []string{w.offer(manager, 1, nil, 34), w.offer(linux, 1, nil, 34)}
		missing := w.offer(sidecar, 1, atOnce, 34)
		w.wait(4 * time.Hour)

		Expect(w.count("ImageHalted")).To(Equal(1))
		Expect(w.verdicts.Standings(nil, w.now)).To(ContainElement(And(
			HaveField("Image", missing), HaveField("State", rollout.Halted), HaveField("Reason", "it cannot be pulled"))))
		Expect([][]*shoot{w.running(others[0]), w.running(others[1])}).To(HaveEach(HaveLen(6)))
	})

	DescribeTable("is not proven by a canary", func(prepare func(*shoot), events []string) {
		w := provenSeed(withoutBlock(), 1, 0, 34)
		prepare(w.shoots[0])
		bad := w.offer(linux, 1, atOnce, 34)
		w.wait(20 * time.Hour)
		Expect(w.state(linux, 34, bad)).To(Equal(rollout.OnTrial))
		Expect(w.running(bad)).To(BeEmpty())
		Expect(w.events).To(HaveExactElements(events))
	},
		Entry("with no pod", func(s *shoot) { s.unused = []string{linux} }, nil),
		Entry("whose ManagedResource is ignored", func(s *shoot) { s.blind = []string{linux} }, []string{"ImageOnTrial", "ImageCleared"}),
	)

	It("is rolled back although it is down only 5 minutes in every 13", func() {
		w := provenSeed(withoutBlock(), 3, 0, 34)
		flaky := w.offer(manager, 1, func(_ *shoot, age time.Duration) bool { return age%(13*time.Minute) >= 8*time.Minute }, 34)
		w.reconcileAll()
		w.wait(90 * time.Minute)
		Expect(w.state(manager, 34, flaky)).To(Equal(rollout.Halted))
		Expect(w.count("ImageProven")).To(BeZero())
	})

	It("that was proven long ago is replaced at once in the shoots that it breaks, and in all when it is denied", func() {
		w := provenSeed(withBlock(), 3, 12, 34)
		bad := w.offer(manager, 1, nil, 34)
		w.wait(3 * day)
		w.flaws[bad] = func(s *shoot, _ time.Duration) bool { return s.number >= 10 }
		fix := w.offer(manager, 2, nil, 34)
		w.wait(time.Hour)
		Expect(w.running(fix)).To(ConsistOf(slices.Concat(w.shoots[:3], w.shoots[10:])))

		for _, s := range w.shoots {
			s.reconciles = false
		}
		w.deny(bad)
		w.wait(time.Minute)
		Expect(w.running(bad)).To(HaveLen(4), "three at a time")
		Expect(w.newShoot(production, 34).deployed[manager]).To(Equal(builtIn))
		w.wait(25 * time.Minute)
		Expect(w.running(bad)).To(BeEmpty())
		Expect(w.running(fix)).To(HaveLen(15))
	})

	It("that fails every load balancer call is rolled back, unless those failed before", func() {
		w := provenSeed(withoutBlock(), 2, 0, 34)
		healthy, expired := w.shoots[0], w.shoots[1]
		expired.expired = true
		image := w.offer(manager, 1, nil, 34)
		w.reconcileAll()
		healthy.expired = true
		w.wait(11 * time.Minute)

		Expect(w.running(image)).To(ConsistOf(expired))
		Expect(healthy.note(manager).Reason).To(ContainSubstring("SyncLoadBalancerFailed"))
	})

	It("in a tenth of the shoots is not halted, and each of those tries it twice", func() {
		w := provenSeed(withoutBlock(), 0, 30, 34)
		image := w.offer(manager, 1, func(s *shoot, age time.Duration) bool { return s.number >= 27 && age > 3*time.Hour }, 34)
		w.wait(4 * day)
		Expect(w.state(manager, 34, image)).To(Equal(rollout.Proven))
		Expect(w.running(image)).To(Equal(w.shoots[:27]))
		Expect(w.count("ImageRolledBack")).To(Equal(6))
		Expect(w.shoots[29].note(manager).Reason).To(ContainSubstring("waits for another image or a new approval"))

		delete(w.flaws, image)
		w.approve(image)
		w.reconcileAll()
		Expect(w.running(image)).To(HaveLen(30))
	})

	It("that comes with a minor upgrade is left for the previous minor's", func() {
		w := provenSeed(withBlock(), 0, 1, 34)
		w.offer(manager, 1, atOnce, 35)
		s := w.shoots[0].upgrade()
		w.wait(11 * time.Minute)
		Expect(s.deployed[manager]).To(Equal(builtIn))
	})

	It("that a new shoot got while it was proven is left once it is halted, if it fails there", func() {
		w := provenSeed(withoutBlock(), 0, 6, 34)
		spared := 7
		late := w.offer(manager, 1, func(s *shoot, age time.Duration) bool { return age >= 3*time.Hour && s.number != spared }, 34)
		w.wait(150 * time.Minute)
		failing, working := w.newShoot(production, 34), w.newShoot(production, 34)
		w.wait(5 * time.Hour)

		Expect(w.state(manager, 34, late)).To(Equal(rollout.Halted))
		Expect(w.running(late)).To(ConsistOf(working))
		Expect(failing.note(manager).State).To(Equal(shootv1alpha1.RolloutRolledBack))
	})

	It("stays if it is pinned", func() {
		w := provenSeed(withBlock(), 1, 0, 34)
		s := w.shoots[0]
		s.pin = reference(manager, 34, 7)
		w.flaws[s.pin] = atOnce
		w.wait(2 * time.Hour)
		Expect(s.deployed[manager]).To(Equal(s.pin))
	})
})

var _ = Describe("A good image", func() {
	It("is proven after the soak on a fresh seed, and for a minor that is new to it", func() {
		w := newWorld(withBlock(), manager)
		s := w.newShoot(production, 34)
		Expect(s.note(manager).State).To(Equal(shootv1alpha1.RolloutUnproven))
		for _, minor := range []release.Minor{34, 35} {
			w.wait(day)
			Expect(w.state(manager, minor, s.deployed[manager])).To(Equal(rollout.OnTrial))
			w.wait(11 * time.Minute)
			Expect(w.state(manager, minor, s.deployed[manager])).To(Equal(rollout.Proven))
			Expect(s.status.Images[manager]).To(Equal(shootv1alpha1.Image{Image: reference(manager, minor, 0)}))
			Expect(s.due).To(BeZero())
			s.upgrade()
		}
	})

	It("goes to the canary purposes first, and to the others in a request after the proof", func() {
		w := provenSeed(withBlock(), 4, 4, 34)
		good := w.offer(manager, 1, nil, 34)
		Expect(w.verdicts.Standings([]shootv1alpha1.Status{w.shoots[0].status}, w.now)).To(ContainElement(And(
			HaveField("Image", good), HaveField("State", rollout.OnTrial), HaveField("Waiting", 1))), "before any reconcile")
		slices.Reverse(w.shoots)
		w.reconcileAll()
		Expect(w.running(good)).To(Equal(w.shoots[4:7]))

		for _, s := range w.shoots {
			s.reconciles = false
		}
		w.wait(day + 15*time.Minute)
		w.restart()
		w.step()
		Expect(w.shoots[0].note(manager)).To(beHeld(shootv1alpha1.HoldNotRequested))
		w.reconcileAll()
		Expect(w.running(good)).To(HaveLen(8))
	})

	It("is not harmed by a node outage in its canaries", func() {
		w := provenSeed(withoutBlock(), 3, 0, 34)
		w.offer(linux, 1, nil, 34)
		w.reconcileAll()
		for _, outage := range []time.Duration{11 * time.Minute, 20 * time.Minute} {
			for _, blind := range [][]string{{linux}, nil} {
				for _, s := range w.shoots {
					s.blind = blind
				}
				w.wait(outage)
			}
		}
		w.wait(time.Hour)
		Expect(w.events).To(Equal([]string{"ImageOnTrial", "ImageOnTrial", "ImageOnTrial", "ImageProven"}))
	})

	It("is not proven at once when the rollout block is removed and added again", func() {
		w := provenSeed(withBlock(), 3, 0, 34)
		good := w.offer(manager, 1, nil, 34)
		w.reconcileAll()
		for _, config := range []configv1alpha1.ControllerConfiguration{withoutBlock(), withBlock()} {
			w.config = config
			w.restart()
			w.wait(20 * time.Minute)
		}
		Expect(w.state(manager, 34, good)).To(Equal(rollout.OnTrial))
		w.wait(day)
		Expect(w.state(manager, 34, good)).To(Equal(rollout.Proven))
	})

	It("is proven by test shoots that each live shorter than the soak", func() {
		w := provenSeed(withBlock(), 0, 3, 34)
		good := w.offer(manager, 1, nil, 34)
		for range 13 {
			test := w.newShoot(development, 34)
			Expect(w.running(good)).To(ConsistOf(test))
			w.wait(2 * time.Hour)
			test.remove()
		}
		Expect(w.state(manager, 34, good)).To(Equal(rollout.Proven))
	})

	It("is proven in three days by shoots that are awake for ten hours of each", func() {
		w := provenSeed(withBlock(), 30, 0, 34)
		good := w.offer(manager, 1, nil, 34)
		for range 3 {
			Expect(w.state(manager, 34, good)).To(Equal(rollout.OnTrial))
			w.wait(10 * time.Hour)
			for _, s := range w.shoots {
				s.hibernate()
			}
			w.wait(14 * time.Hour)
			for _, s := range w.shoots {
				s.wakeUp()
			}
		}
		Expect(w.state(manager, 34, good)).To(Equal(rollout.Proven))
	})

	DescribeTable("arrives although the only development shoot", func(name string, within time.Duration, prepare func(*shoot)) {
		w := provenSeed(withBlock(), 1, 5, 34)
		prepare(w.shoots[0])
		good := w.offer(name, 1, nil, 34)
		w.wait(23 * time.Hour)
		Expect(w.running(good)).NotTo(ContainElement(BeElementOf(w.shoots[1:])))
		w.wait(within - 23*time.Hour)
		Expect(w.running(good)).To(ContainElements(w.shoots[1:]))
	},
		Entry("has an egress Service that stays pending", manager, 27*time.Hour, func(s *shoot) { s.expired = true }),
		Entry("is silent", linux, 51*time.Hour, func(s *shoot) { s.blind = []string{linux} }),
		Entry("is no longer reconciled", manager, 51*time.Hour, func(s *shoot) { s.reconciles = false }),
	)

	DescribeTable("does not become proven, and reaches no new shoot", func(withdraw func(*world) string) {
		w := provenSeed(withoutBlock(), 3, 0, 34)
		image := withdraw(w)
		for _, s := range w.shoots {
			s.reconciles = false
		}
		w.restart()
		w.wait(3 * time.Hour)
		Expect(w.running(image)).NotTo(BeEmpty())
		Expect(w.state(manager, 34, image)).To(Equal(rollout.OnTrial))
		Expect(w.newShoot(production, 34).deployed[manager]).To(Equal(builtIn))
	},
		Entry("from a pin that is withdrawn", func(w *world) string {
			pinned := reference(manager, 34, 7)
			w.shoots[0].pin = pinned
			w.wait(3 * time.Hour)
			w.shoots[0].pin = ""
			return pinned
		}),
		Entry("if it is withdrawn during its soak", func(w *world) string {
			image := w.offer(manager, 1, nil, 34)
			w.reconcileAll()
			w.wait(30 * time.Minute)
			w.offer(manager, 0, nil, 34)
			return image
		}),
		Entry("from an approval that is withdrawn", func(w *world) string {
			image := w.offer(manager, 1, nil, 34)
			w.approve(image)
			w.reconcileAll()
			w.approve()
			w.offer(manager, 0, nil, 34)
			return image
		}),
	)

	It("moves only once it is approved on a seed without canaries", func() {
		w := newWorld(configv1alpha1.ControllerConfiguration{Rollout: &configv1alpha1.Rollout{Canaries: new(int32(0))}}, manager)
		s := w.newShoot(development, 34)
		good := w.offer(manager, 1, nil, 34)
		w.newShoot(development, 34)
		w.wait(2 * day)
		Expect(w.state(manager, 34, good)).To(Equal(rollout.Proven))
		Expect(s.note(manager)).To(beHeld(shootv1alpha1.HoldNeedsApproval))

		w.approve(good)
		Expect(s.reconcile().deployed[manager]).To(Equal(good))
	})

	It("is watched from its first pod on in a shoot that took it while it hibernated", func() {
		w := provenSeed(withoutBlock(), 2, 0, 34)
		s := w.shoots[0].hibernate()
		image := w.offer(manager, 1, func(other *shoot, _ time.Duration) bool { return other == s }, 34)
		w.wait(3 * day)
		Expect(s.deployed[manager]).To(Equal(image))

		s.wakeUp()
		w.wait(11 * time.Minute)
		Expect(s.deployed[manager]).To(Equal(builtIn))
	})
})

var _ = Describe("A shoot that cannot wait", func() {
	It("gets a halted image as the last resort, with a warning, and never a denied one", func() {
		w := provenSeed(withoutBlock(), 3, 0, 34)
		bad := w.offer(manager, 1, atOnce, 34)
		w.wait(2 * time.Hour)
		decide := func() rollout.Decision {
			s := &shoot{world: w, minor: 34}
			return rollout.Decide(rollout.Seed{Verdicts: w.verdicts}, rollout.Shoot{Occasion: rollout.Request, Now: w.now}, s.subject(manager))
		}

		w.deny(builtIn)
		Expect(decide()).To(And(HaveField("Status.Image", bad), HaveField("Warning", ContainSubstring("is halted on this seed"))))
		w.deny(builtIn, bad)
		Expect(decide().Status.Image).To(BeEmpty())
	})

	It("keeps its own image after a restore if the vector's is halted", func() {
		w := newWorld(withoutBlock(), manager)
		w.addShoots(3, production, 34)
		w.offer(manager, 1, atOnce, 34)
		w.wait(2 * time.Hour)

		own := reference(manager, 34, 9)
		Expect(w.restore(production, 34, map[string]string{manager: own}).deployed[manager]).To(Equal(own))
	})
})

var _ = It("The verdicts do not grow with the seed, and a held shoot does not write them", func() {
	sizeWith := func(shoots int) int {
		w := newWorld(withBlock(), manager)
		w.addShoots(shoots, development, 34)
		w.offer(manager, 1, nil, 34)
		w.writes = 0
		w.reconcileAll()
		Expect(w.writes).To(Equal(3))
		return len(w.verdicts.ConfigMap("").Data["ledger.json"])
	}
	Expect(sizeWith(2500)).To(BeNumerically("~", sizeWith(25), 4), "only the digits of a count")
})
