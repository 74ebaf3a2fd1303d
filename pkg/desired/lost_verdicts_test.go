package desired_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	configv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/config/v1alpha1"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

var _ = Describe("While the verdicts cannot be read or written", func() {
	var (
		w      *world
		shoots []*shoot
	)
	reconcileWithout := func(s *shoot) *shoot {
		w.ledgerLost = true
		return s.reconcile()
	}
	BeforeEach(func() { w, shoots = seedOf(3, "1.31.4", "") })

	It("a new shoot gets the proven image, and not the halted one", func() {
		w.overwrite(bad, manager)
		shoots[0].reconcile()
		w.wait(verdictTime)
		Expect(w.ledger.StateOf(mirrored(manager, bad))).To(Equal(rollout.Halted))

		Expect(reconcileWithout(w.newShoot("1.31.4")).image()).To(HaveSuffix(":v1.31.12"))
	})

	It("a held shoot takes an image that was proven before", func() {
		w.overwrite(good, manager)
		Expect(w.window(manager, good)).To(Equal([]int{0, 1}))
		w.wait(soak + verdictTime)

		Expect(reconcileWithout(shoots[2]).image()).To(Equal(mirrored(manager, good)))
	})

	It("a canary that is reconciled stays one, and is rolled back afterwards", func() {
		w.overwrite(bad, manager)
		canary := reconcileWithout(shoots[0].reconcile())
		Expect(canary.note(manager)).To(HaveField("State", shootv1alpha1.RolloutCanary))
		w.wait(time.Minute)

		w.ledgerLost = false
		w.wait(verdictTime)
		Expect(canary.image()).To(HaveSuffix(":v1.31.12"))
	})

	It("a canary that the process knows nothing of still says that it is one", func() {
		w.overwrite(bad, manager)
		shoots[0].reconcile()
		w.ledger = nil

		Expect(reconcileWithout(shoots[0]).note(manager)).To(HaveField("State", shootv1alpha1.RolloutCanary))
	})

	It("a canary gets no setting that its previous image lacks", func() {
		w = newWorld()
		w.overwrite("v1.34.12", manager)
		s := w.newShoot("1.34.3").reconcile()
		w.turnOnRollouts(configv1alpha1.Rollout{})
		w.overwrite("v1.34.13", manager)
		Expect(s.configure(`"cloudControllerManager": {"nodeNotFoundGracePeriod": "5m"}`).reconcile().image()).To(HaveSuffix(":v1.34.13"))

		Expect(reconcileWithout(s).controlPlane.status.Warnings).To(ConsistOf(ContainSubstring("nodeNotFoundGracePeriod: waits until")))
	})

	It("a canary that hibernates returns to its previous image, and frees its place afterwards", func() {
		w.overwrite(bad, manager)
		shoots[0].reconcile()
		w.ledgerLost = true
		shoots[0].hibernate()
		w.wait(verdictTime)
		Expect(shoots[0].image()).To(HaveSuffix(":v1.31.12"))

		w.ledgerLost = false
		w.wait(2 * time.Minute)
		Expect(w.ledger.Trials).To(BeEmpty())
	})

	DescribeTable("an image does not become proven because a new shoot has got it", func(next func(*shoot)) {
		s := reconcileWithout(w.newShoot("1.30.3"))
		image := s.image()
		w.wait(time.Minute)
		Expect(s.reconcile().note(manager)).To(HaveField("State", shootv1alpha1.RolloutUnproven))

		w.ledgerLost = false
		next(s)
		w.wait(2 * time.Minute)
		w.restart()
		Expect(w.ledger.StateOf(image)).To(Equal(rollout.OnTrial))
		Expect(s.note(manager)).NotTo(HaveField("State", shootv1alpha1.RolloutUnproven))
	},
		Entry("if the same process reaches them again", func(*shoot) {}),
		Entry("if the next one does", func(*shoot) { w.restart() }),
		Entry("if the shoot is held from another image by then", func(s *shoot) {
			w.operator.Config.Rollout.Canaries = new(int32(0))
			w.overwrite("v1.30.90", manager)
			s.reconcile()
		}),
	)

	It("a shoot does not act on a place that it had before", func() {
		w.overwrite(good, manager)
		w.ledger.Images[mirrored(manager, good)] = &rollout.Image{State: rollout.OnTrial}
		w.ledger.Trials[shoots[0].namespace()] = &rollout.Trial{Changes: map[string]*rollout.Change{manager: {From: shoots[0].image(), To: mirrored(manager, good)}}}

		Expect(reconcileWithout(shoots[0]).image()).To(HaveSuffix(":v1.31.12"))
	})
})
