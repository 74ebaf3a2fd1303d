package rollout_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	configv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/config/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

// story is a seed on which things happen by chance.
type story struct {
	*world
	chance *rand.Rand
	minors []release.Minor
	// releaseEvery is the mean time between two changes of the vector. The operator's other acts follow from it.
	releaseEvery time.Duration
	// meddles lets the operator approve and deny images, and lose the verdicts.
	meddles bool
	builds  int
	// kinds names the flaw of each image, or "good".
	kinds map[string]string
	// later holds what is to happen, by the tick.
	later map[int64][]func()
}

func withBlock() configv1alpha1.ControllerConfiguration {
	return configv1alpha1.ControllerConfiguration{Rollout: &configv1alpha1.Rollout{}}
}

func withoutBlock() configv1alpha1.ControllerConfiguration {
	return configv1alpha1.ControllerConfiguration{}
}

func newStory(seed uint64, w *world, shoots int, minors ...release.Minor) *story {
	st := &story{world: w, chance: rand.New(rand.NewPCG(seed, 0)), minors: minors, kinds: map[string]string{}, later: map[int64][]func(){}}
	w.crashes = rand.New(rand.NewPCG(seed, 1))
	w.addReferee()
	for range shoots {
		st.addShoot()
	}
	return st
}

func pick[T any](chance *rand.Rand, from []T) T { return from[chance.IntN(len(from))] }

// happens is true about once in a period.
func (st *story) happens(period time.Duration) bool { return st.chance.Int64N(int64(period/tick)) == 0 }

// within lets something happen after a time of up to the limit.
func (st *story) within(limit time.Duration, act func()) {
	at := st.now.Unix()/int64(tick.Seconds()) + 1 + st.chance.Int64N(int64(limit/tick))
	st.later[at] = append(st.later[at], act)
}

// addShoot makes three in ten for development, and one in five with Windows, half of those without a Windows node.
func (st *story) addShoot() *shoot {
	purpose, minor := production, pick(st.chance, st.minors)
	if st.chance.IntN(10) < 3 {
		purpose = development
	}
	if st.chance.IntN(5) != 0 {
		return st.newShoot(purpose, minor)
	}
	s := st.newShoot(purpose, minor, windows)
	if st.chance.IntN(2) == 0 {
		s.unused = []string{windows}
	}
	return s
}

func (st *story) release() {
	name, minors := pick(st.chance, append(slices.Clip(st.names), windows)), st.minors
	if st.chance.IntN(2) == 0 {
		minors = []release.Minor{pick(st.chance, st.minors)}
	}
	kind := pick(st.chance, []string{"good", "good", "good", "good", "bad", "bad", "late", "partly bad"})
	flaws := map[string]flaw{"bad": atOnce, "late": after(3 * time.Hour), "partly bad": func(s *shoot, _ time.Duration) bool { return s.number%4 == 0 }}
	st.builds++
	for _, minor := range minors {
		st.kinds[reference(name, minor, st.builds)] = kind
	}
	st.offer(name, st.builds, flaws[kind], minors...)
}

// anyRelease returns an image other than a built-in one that is offered, or that a shoot runs.
func (st *story) anyRelease() []string {
	s := pick(st.chance, st.shoots)
	name := pick(st.chance, s.names)
	if image := pick(st.chance, []string{s.deployed[name], st.offered(name, s.minor)}); st.kinds[image] != "" {
		return []string{image}
	}
	return nil
}

func (st *story) operate() {
	if st.happens(st.releaseEvery) {
		st.release()
	}
	if st.happens(day) {
		st.restart()
	}
	if !st.meddles {
		return
	}
	switch {
	case st.happens(2*st.releaseEvery) && st.config.Rollout != nil:
		st.approve(st.anyRelease()...)
	case st.happens(2 * st.releaseEvery):
		st.deny(st.anyRelease()...)
	case st.happens(12 * st.releaseEvery):
		st.loseVerdicts()
	case st.happens(8 * st.releaseEvery):
		st.setUnusable(true)
		st.within(2*time.Hour, func() { st.setUnusable(false) })
	}
}

// disturb picks one shoot in each tick, so that each thing happens to a shoot once in its period.
func (st *story) disturb() {
	s := pick(st.chance, st.shoots)
	happens := func(period time.Duration) bool { return st.happens(period / time.Duration(len(st.shoots))) }
	switch {
	case happens(10 * day):
		s.blind = []string{linux, windows} // its nodes are out
		st.within(90*time.Minute, func() { s.blind = nil })
	case happens(50 * day):
		s.expired = true
		st.within(2*day, func() { s.expired = false })
	case happens(30*day) && s.minor < slices.Max(st.minors):
		s.upgrade()
	case happens(60*day) && st.meddles:
		s.pin = reference(manager, s.minor, 0)
		s.reconcile()
		st.within(day, func() { s.pin = "" })
	case happens(30 * day):
		s.remove()
		st.restore(s.purpose, s.minor, s.deployed).unused = s.unused
	case happens(10 * day):
		test := st.newShoot(development, pick(st.chance, st.minors))
		st.within(4*time.Hour, func() {
			if test.phase != rollout.Removed {
				test.remove()
			}
		})
	}
}

// sleepAtNight hibernates every second development shoot from 19 to 7 o'clock.
func (st *story) sleepAtNight() {
	night := st.now.Hour() >= 19 || st.now.Hour() < 7
	for _, s := range st.shoots {
		switch {
		case s.purpose != development || s.number%2 == 0 || night != s.awake():
		case night:
			s.hibernate()
		default:
			s.wakeUp()
		}
	}
}

// run ends early once the promise that a sabotage aims at is broken.
func (st *story) run(duration time.Duration, eventful bool) {
	for end := st.now.Add(duration); st.now.Before(end) && st.referee.broken[st.aim] == ""; {
		st.step()
		at := st.now.Unix() / int64(tick.Seconds())
		for _, act := range st.later[at] {
			act()
		}
		delete(st.later, at)
		if st.now.Minute() == 0 {
			st.sleepAtNight()
		}
		if eventful {
			st.operate()
			st.disturb()
		}
	}
}

// shortStory returns the promises that were broken in two hectic days on a small seed, and in the calm after them.
func shortStory(seed uint64, sabotage func(*world)) map[int]string {
	config := withoutBlock()
	if seed%2 == 0 {
		config.Rollout = &configv1alpha1.Rollout{Soak: &metav1.Duration{Duration: 4 * time.Hour}}
	}
	w := newWorld(config, manager, linux, sidecar)
	sabotage(w)
	st := newStory(seed, w, 20, 33, 34)
	st.releaseEvery, st.meddles = 3*time.Hour, true
	st.run(2*day, true)

	// In the end a good image must arrive everywhere, whatever came before.
	st.setUnusable(false)
	for _, s := range st.shoots {
		s.pin, s.blind, s.expired = "", nil, false
	}
	for _, name := range st.names {
		st.offer(name, 1000, nil, st.minors...)
	}
	st.run(16*time.Hour, false)
	for _, s := range st.shoots {
		for _, name := range st.names {
			st.referee.require(5, s.deployed[name] == st.offered(name, s.minor) || !s.awake(), s, s.deployed[name], "the good image has not arrived")
		}
	}
	return st.referee.broken
}

// editing changes each decision after it is made.
func editing(edit func(rollout.Subject, *rollout.Decision)) func(*world) {
	return func(w *world) {
		w.decide = func(seed rollout.Seed, shoot rollout.Shoot, subject rollout.Subject) rollout.Decision {
			decision := rollout.Decide(seed, shoot, subject)
			if edit(subject, &decision); seed.ReadOnly {
				decision.Verdicts = seed.Verdicts
			}
			return decision
		}
	}
}

// editingTrial changes the trial of the offered image after each decision. It may, because it is the only user of the verdicts.
func editingTrial(edit func(*rollout.Trial)) func(*world) {
	return editing(func(subject rollout.Subject, decision *rollout.Decision) {
		if trial, ok := decision.Verdicts.Trials[subject.Slot][subject.Offered.Reference]; ok {
			edit(&trial)
			decision.Verdicts.Trials[subject.Slot][subject.Offered.Reference] = trial
		}
	})
}

var _ = Describe("A simulated seed", func() {
	const stories = 8

	It("keeps all six promises after every step", func() {
		for seed := range uint64(stories) {
			Expect(shortStory(seed, func(*world) {})).To(BeEmpty(), "in story %d", seed)
		}
	})

	DescribeTable("notices when the decision code", func(promise int, sabotage func(*world)) {
		var broken []int
		for seed := uint64(0); seed < stories && !slices.Contains(broken, promise); seed++ {
			broken = slices.AppendSeq(broken, maps.Keys(shortStory(seed, func(w *world) { w.aim = promise; sabotage(w) })))
		}
		Expect(broken).To(ContainElement(promise))
	},
		Entry("does not add up an image's failures", 1, editing(func(_ rollout.Subject, decision *rollout.Decision) {
			if watch := decision.Status.Watch; watch != nil {
				watch.Failed.Duration = 0
			}
		})),
		Entry("forgets who holds a place", 2, editingTrial(func(trial *rollout.Trial) { trial.Places = nil })),
		Entry("forgets the rollbacks", 3, editing(func(_ rollout.Subject, decision *rollout.Decision) {
			for _, record := range decision.Verdicts.Records {
				clear(record.RolledBack)
			}
		})),
		Entry("ignores denials", 4, func(w *world) {
			w.policy = func(policy rollout.Policy) rollout.Policy { policy.Denied = nil; return policy }
		}),
		Entry("holds a failing shoot", 4, func(w *world) {
			w.decide = func(seed rollout.Seed, shoot rollout.Shoot, subject rollout.Subject) rollout.Decision {
				if shoot.Occasion == rollout.Request {
					shoot.Observe = func(rollout.Question) rollout.Observation { return rollout.Observation{} }
				}
				return rollout.Decide(seed, shoot, subject)
			}
		}),
		Entry("stops the clock", 5, editingTrial(func(trial *rollout.Trial) { trial.Soaked = 0 })),
		Entry("runs the clock too fast", 5, editingTrial(func(trial *rollout.Trial) { trial.Soaked *= 2 })),
		Entry("keeps an approval that was withdrawn", 6, func(w *world) {
			var ever []string
			w.policy = func(policy rollout.Policy) rollout.Policy {
				ever = slices.Compact(append(ever, policy.Approved...))
				policy.Approved = slices.Clone(ever)
				return policy
			}
		}),
	)
})
