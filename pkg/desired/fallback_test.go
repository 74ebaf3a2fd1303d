package desired_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

var _ = Describe("A rollout on a seed with the in-tree fork", func() {
	const (
		fork      = "eu.gcr.io/gardener-project/kubernetes/cloud-provider-azure:v1.21.12"
		successor = "mcr.microsoft.com/oss/kubernetes/azure-cloud-controller-manager:v1.0.5"
	)
	start := func(outOfTreeSince string) (*world, *shoot) {
		w := newWorld()
		w.operator.Config.OutOfTreeSince = outOfTreeSince
		s := w.newShoot("1.21.9").reconcile()
		w.proveAll(briskRollout(1))
		return w, s
	}

	DescribeTable("never gives one program the other's flags when outOfTreeSince changes", func(before, after, oldImage, newImage string) {
		w, s := start(before)
		Expect(s.image()).To(Equal(oldImage))

		w.operator.Config.OutOfTreeSince = after
		w.restart()
		Expect(w.newShoot("1.21.9").reconcile().image()).To(Equal(newImage))
		Expect(s.reconcile().image()).To(Equal(newImage))

		w.tick()
		w.operator.Config.OutOfTreeSince = before
		w.restart()
		Expect(s.reconcile().image()).To(Equal(oldImage))
	},
		Entry("from the fork", "1.22", "1.21", fork, successor),
		Entry("to the fork", "1.21", "1.22", successor, fork),
	)

	It("rolls a bad image of the fork back, and gives new shoots the proven one", func() {
		w, s := start("1.22")
		const tag = "v1.21.90" + badTag
		w.overwrite(tag, images.CloudControllerManagerInTree)
		Expect(s.reconcile().image()).To(Equal(mirrored(images.CloudControllerManagerInTree, tag)))
		Expect(w.newShoot("1.21.9").reconcile().image()).To(Equal(fork), "the only place is taken")

		w.wait(verdictTime)
		Expect(s.image()).To(Equal(fork))
		Expect(w.events).To(Equal([]string{"ImageOnTrial", "ImageRolledBack", "ImageHalted"}))
	})
})

var _ = Describe("A denial of the mirror's copy of the built-in image", func() {
	var (
		w       *world
		running *shoot
		flawed  string
	)
	BeforeEach(func() {
		tag := imageref.Tag(rollout.BuiltIn(rollout.SlotOf(manager, 31, false)).Reference)
		w, flawed = newWorld(), mirrored(manager, tag)
		w.overwrite(tag, manager)
		running = w.newShoot("1.31.4").reconcile()
		w.proveAll(briskRollout(1))
		w.operator.Config.DeniedImages = []string{flawed}
		w.restart()
		w.tick()
	})

	It("moves no shoot to the original, where the flaw would go unnoticed", func() {
		Expect(running.reconcile().image()).To(Equal(flawed))
	})

	It("gives no new shoot the original", func() {
		Expect(w.newShoot("1.31.4").reconcile().controlPlane.last.Refusal).To(ConsistOf(HaveField("Detail", ContainSubstring("the operator has denied"))))
	})
})

var _ = Describe("The proven Windows image that a new shoot gets", func() {
	var (
		w     *world
		first *shoot
	)
	containerOf := func(s *shoot) corev1.Container {
		var containers []corev1.Container
		for _, object := range s.held(render.ShootWindows) {
			containers = append(containers, containersOf(object)...)
		}
		Expect(containers).To(HaveLen(1))
		return containers[0]
	}
	newShoot := func(version string) *shoot { return w.newShoot(version).configure(windows("HostProcess")).reconcile() }
	offer := func(tag, executable string) {
		w.operator.Config.Windows.Executable = executable
		w.overwrite(tag, windowsManager)
	}
	BeforeEach(func() {
		var shoots []*shoot
		w, shoots = seedOf(1, "1.31.4", windows("HostProcess"))
		first = shoots[0]
	})

	DescribeTable("comes with its own executable", func(prepare func(), executable string) {
		prepare()
		proven := containerOf(first).Image
		offer(bad, "next/program.exe")

		Expect(containerOf(newShoot("1.31.4"))).To(And(HaveField("Image", proven), HaveField("Command", ContainElement(HaveSuffix(executable)))))
	},
		Entry("if it is the built-in one", func() {}, `%\cloud-node-manager.exe`),
		Entry("if a canary has proven it", func() {
			offer(good, "moved/program.exe")
			first.reconcile()
			w.wait(verdictTime)
		}, `\moved\program.exe`),
		Entry("if it is approved", func() {
			w.operator.Config.Rollout.Approved = []string{mirrored(windowsManager, good)}
			offer(good, "moved/program.exe")
			first.reconcile()
		}, `\moved\program.exe`),
	)

	It("is not one that a shoot has kept from its previous minor", func() {
		first.input.Shoot.Spec.Kubernetes.Version = "1.32.1"
		first.configure(windows("Wrong")).reconcile()
		w.tick()
		Expect(containerOf(first).Image).To(ContainSubstring(":v1.31."))
		w.restart()

		Expect(containerOf(newShoot("1.32.1")).Image).To(ContainSubstring(":v1.32."))
	})
})
