package desired_test

import (
	"encoding/json"
	"errors"
	"strings"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	configv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/config/v1alpha1"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/cloudconfig"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// Package rollout tests the rules. These specs test what follows from them for the stored objects.

const (
	manager        = images.CloudControllerManager
	linux          = images.CloudNodeManager
	windowsManager = images.CloudNodeManagerWindows

	good, bad = "v1.31.90", "v1.31.91" + badTag
	// verdictTime is enough for a rollback or a proof under a briskRollout.
	verdictTime = 10 * time.Minute
)

func mirrored(name, tag string) string { return "mirror.example/" + name + ":" + tag }

// seedOf returns shoots whose images are proven, on a seed with two canaries.
func seedOf(count int, version, settings string) (*world, []*shoot) {
	w := newWorld()
	for range count {
		w.newShoot(version).configure(settings).reconcile()
	}
	w.proveAll(briskRollout(2))
	return w, w.shoots
}

func (w *world) proveAll(config configv1alpha1.Rollout) {
	w.operator.Config.Rollout = &config
	w.restart()
	w.wait(verdictTime)
	w.events = nil
}

// outlastWatches lets more than a day pass, in long steps.
func (w *world) outlastWatches() {
	w.operator.Config.Rollout.Soak = &metav1.Duration{Duration: time.Minute}
	w.restart()
	for range 4 {
		w.tick()
		w.now = w.now.Add(9 * time.Hour)
	}
	w.tick()
}

func (w *world) reconcileAll() {
	for _, s := range w.shoots {
		s.reconcile()
	}
}

func (w *world) state(name, image string) rollout.State {
	return w.verdicts.StateOf(rollout.SlotOf(name, 31, false), image)
}

func (s *shoot) note(name string) shootv1alpha1.Rollout {
	return ptr.Deref(s.deploying().status.Images[name].Rollout, shootv1alpha1.Rollout{})
}

// checksums stands for all that the ManagedResources hold.
func (s *shoot) checksums() map[string]string {
	checksums := map[string]string{}
	for name, resource := range s.resources {
		checksums[name] = resource.Annotations[managedresource.AnnotationChecksum]
	}
	return checksums
}

var _ = Describe("A rollback", func() {
	DescribeTable("after two moves in one day returns to", func(firstSoak time.Duration, wantsFirst bool) {
		w, shoots := seedOf(1, "1.31.4", "")
		s, want := shoots[0], shoots[0].image()
		w.operator.Config.Rollout.Soak = &metav1.Duration{Duration: firstSoak}
		w.overwrite(good, manager)
		s.reconcile()
		w.wait(verdictTime)
		if wantsFirst {
			want = mirrored(manager, good)
		}

		w.overwrite(bad, manager)
		Expect(s.reconcile().image()).To(Equal(mirrored(manager, bad)))
		w.wait(verdictTime)
		Expect(s.image()).To(Equal(want))
	},
		Entry("the image of the first, if that is proven and was steady", time.Minute, true),
		Entry("the image before both, if that of the first is still on trial", time.Hour, false),
	)

	DescribeTable("replaces the image and nothing else", func(addOn bool, settings, name, tag string) {
		w := newWorld()
		w.operator.AddOn = addOn
		s := w.newShoot("1.34.3").configure(settings).reconcile()
		before, lastGood := s.checksums(), s.deploying().status.Images[name].Image
		if name == windowsManager {
			w.operator.Config.Windows.Executable = "other/program.exe"
		}
		w.operator.Config.Rollout = new(briskRollout(1))
		w.overwriteFor("1.34.x", tag+badTag, name)
		Expect(s.reconcile().checksums()).NotTo(Equal(before))

		By("telling that the old pod runs on, and leaving out a change that gardenlet has not asked for")
		s.configure(strings.Replace(settings, "{", `{"verbosity": 9, `, 1))
		w.wait(time.Minute)
		Expect(s.deploying().status.Images[name]).To(And(
			HaveField("Image", mirrored(name, tag+badTag)), HaveField("StillRunning", ConsistOf("the old pod's")), HaveField("Watch.LastGood", lastGood)))

		w.wait(3 * time.Minute)
		Expect(s.checksums()).To(Equal(before))
		Expect(s.deploying().status.Images[name]).To(And(HaveField("Image", lastGood), HaveField("Rollout.State", shootv1alpha1.RolloutRolledBack)))
		Expect(w.events).To(Equal([]string{"ImageOnTrial", "ImageRolledBack", "ImageHalted"}))
	},
		Entry("in a Deployment", false, windows("Service"), manager, "v1.34.90"),
		Entry("in the seed and in the shoot", false, windows("Service"), images.CSILivenessProbe, "v2.90.0"),
		Entry("with the executable, in hostProcess pods", false, windows("HostProcess"), windowsManager, "v1.34.90"),
		Entry("with the executable, in the agents' record", false, windows("Service"), windowsManager, "v1.34.90"),
		Entry("for an add-on", true, windows("HostProcess"), windowsManager, "v1.34.90"),
	)

	DescribeTable("happens", func(disturb func(*shoot)) {
		w, shoots := seedOf(1, "1.31.4", "")
		s, lastGood := shoots[0], shoots[0].image()
		w.overwrite(bad, manager)
		Expect(s.reconcile().image()).To(Equal(mirrored(manager, bad)))
		disturb(s)
		w.wait(4 * time.Minute)
		Expect(s.image()).To(Equal(lastGood))
	},
		Entry("while the shoot's settings are refused", func(s *shoot) { s.configure(`"unknown": 1`).reconcile() }),
		Entry("while the operator's files are refused", func(s *shoot) {
			s.world.operator.Images, s.world.operatorProblem, s.world.readOnly = nil, errors.New("wrong"), true
		}),
		Entry("without the verdicts", func(s *shoot) { s.world.verdicts, s.world.readOnly = rollout.New(s.world.verdicts.Policy), true }),
		Entry("although the status of the move was never written", func(s *shoot) {
			image := s.controlPlane.status.Images[manager]
			s.controlPlane.status.Images[manager] = shootv1alpha1.Image{Image: image.Watch.LastGood}
		}),
		Entry("when a canary hibernates", func(s *shoot) { s.hibernate() }),
		Entry("when a canary is deleted without a reconcile", func(s *shoot) {
			s.world.tick()
			s.input.Shoot.DeletionTimestamp = &metav1.Time{Time: s.world.now}
			s.request(s.controlPlane, lifecycle.Delete)
			s.controlPlane.due = time.Time{}
		}),
	)

	It("is finished if the process ends between the seed's objects and the shoot's", func() {
		w, shoots := seedOf(1, "1.34.3", "")
		s, before := shoots[0], shoots[0].checksums()
		w.overwriteFor("1.34.x", "v2.90.0"+badTag, images.CSILivenessProbe)
		s.reconcile()
		outcome := s.decide(s.controlPlane)
		for len(outcome.Write) == 0 {
			s.pass(s.controlPlane)
			w.now = w.now.Add(30 * time.Second)
			outcome = s.decide(s.controlPlane)
		}
		Expect(outcome.Write).To(HaveLen(2))
		s.write(outcome.Write[0])

		w.tick()
		Expect(s.checksums()).To(Equal(before))
		Expect(s.controlPlane.status.Images[images.CSILivenessProbe].Rollback).To(HaveField("Failures", int32(1)))
	})

	It("keeps the credentials that were rotated during the trial", func() {
		w, shoots := seedOf(1, "1.31.4", "")
		s, lastGood := shoots[0], shoots[0].image()
		w.overwrite(bad, manager)
		s.reconcile().input.Credentials.Data["clientSecret"] = []byte("rotated")
		s.reconcile()
		w.wait(4 * time.Minute)

		config := s.held(render.SeedConfiguration)[0].(*corev1.Secret)
		Expect(s.image()).To(Equal(lastGood))
		Expect(cloudconfig.Parse(config.Data[cloudconfig.SecretKey])).To(HaveField("ClientSecret", "rotated"))
		Expect(json.Marshal(s.controllerManager())).To(ContainSubstring(config.Name))
	})
})

var _ = Describe("A denied image", func() {
	It("is left without a request, but not for one that lacks a flag of the stored objects", func() {
		w := newWorld()
		w.overwrite("v1.34.13", manager)
		plain := w.newShoot("1.34.3").reconcile()
		demanding := w.newShoot("1.34.3").configure(`"cloudControllerManager": {"nodeNotFoundGracePeriod": "5m"}`).reconcile()
		w.proveAll(briskRollout(2))
		w.overwrite("v1.34.12", manager)
		w.operator.Config.DeniedImages = []string{mirrored(manager, "v1.34.13")}
		w.restart()
		w.tick()

		Expect(plain.image()).To(Equal(mirrored(manager, "v1.34.12")))
		Expect(demanding.image()).To(Equal(mirrored(manager, "v1.34.13")))
	})

	DescribeTable("is left by a refused shoot only for a later build of the same release line", func(addOn bool, name, denied, offered string, leaves bool) {
		w := newWorld()
		w.operator.AddOn = addOn
		w.overwriteFor("1.34.x", denied, name)
		s := w.newShoot("1.34.3").configure(windows("HostProcess")).reconcile()
		w.proveAll(briskRollout(2))
		Expect(s.configure(`"unknown": 1`).reconcile().deploying().last.Refusal).NotTo(BeEmpty())

		By("keeping the image while it is not denied")
		before := s.checksums()
		w.overwriteFor("1.34.x", offered, name)
		w.wait(verdictTime)
		Expect(s.checksums()).To(Equal(before))

		w.operator.Config.DeniedImages = []string{mirrored(name, denied)}
		w.restart()
		w.wait(verdictTime)
		if leaves {
			Expect(s.deploying().status.Images[name].Image).To(Equal(mirrored(name, offered)))
			Expect(s.checksums()).NotTo(Equal(before))
		} else {
			Expect(s.deploying().status.Images[name].Image).To(Equal(mirrored(name, denied)))
			Expect(s.checksums()).To(Equal(before))
		}
	},
		Entry("a later patch", false, manager, "v1.34.90", "v1.34.91", true),
		Entry("a rebuild", false, manager, "v1.34.90-1", "v1.34.90-2", true),
		Entry("a sidecar's later patch", false, images.CSILivenessProbe, "v2.90.0", "v2.90.1", true),
		Entry("a later patch for an add-on", true, windowsManager, "v1.34.90", "v1.34.91", true),
		Entry("not an earlier patch", false, manager, "v1.34.90", "v1.34.89", false),
		Entry("not another line", false, images.CSILivenessProbe, "v2.90.0", "v2.91.0", false),
	)

	It("is left only once by a refused shoot in which the later build fails", func() {
		w := newWorld()
		w.overwrite(good, manager)
		s := w.newShoot("1.31.4").reconcile()
		w.proveAll(briskRollout(2))
		s.configure(`"unknown": 1`).reconcile()
		w.events, w.broken = nil, mirrored(manager, "v1.31.91")
		w.operator.Config.DeniedImages = []string{s.image()}
		w.overwrite("v1.31.91", manager)
		w.wait(3 * verdictTime)

		Expect(s.image()).To(Equal(mirrored(manager, good)))
		Expect(w.events).To(Equal([]string{"ImageOnTrial", "ImageRolledBack"}))
	})

	It("refuses a new shoot that no other image can serve", func() {
		w := newWorld()
		w.operator.Config.DeniedImages = []string{w.newShoot("1.31.4").reconcile().image()}
		w.restart()
		Expect(w.newShoot("1.31.4").reconcile().controlPlane.last.Refusal).To(ConsistOf(And(
			HaveField("Reason", refusal.Image), HaveField("Detail", ContainSubstring("the operator has denied")))))
	})
})

var _ = Describe("The rollout", func() {
	It("takes a takeover for no move, even if the vector's image is proven", func() {
		w, _ := seedOf(1, "1.31.4", "")
		w.operator.Config.Rollout.Approved = []string{mirrored(manager, good)}
		w.overwrite(good, manager)
		s := w.newShoot("1.31.4")
		s.runProviderAzure()
		theirs := s.image()

		Expect(s.reconcile().image()).To(Equal(theirs))
		Expect(s.reconcile().image()).To(Equal(mirrored(manager, good)))
		Expect(s.controlPlane.status.Images[manager].Watch.LastGood).To(Equal(theirs))
	})

	It("takes a change of only the Windows executable for no move", func() {
		w, shoots := seedOf(3, "1.31.4", windows("HostProcess"))
		w.operator.Config.Windows.Executable = "other/program.exe"
		w.restart()
		for _, s := range shoots {
			Expect(s.reconcile().controlPlane.status.Images[windowsManager]).To(And(HaveField("Executable", "other/program.exe"), HaveField("Watch", BeNil())))
		}
	})

	It("moves no shoot in a retry of the extension's own", func() {
		w, shoots := seedOf(1, "1.31.4", "")
		w.overwrite(good, manager)
		s := shoots[0]
		s.controlPlane.operation = lifecycle.Reconcile
		s.pass(s.controlPlane)
		Expect(s.note(manager).Cause).To(Equal(shootv1alpha1.HoldNotRequested))
	})

	It("lets a canary take its last good image to another seed, and frees its place", func() {
		w := newWorld()
		w.overwrite(good, manager)
		s := w.newShoot("1.31.4").reconcile()
		w.proveAll(briskRollout(1))
		Expect(s.controlPlane.persisted).To(BeZero())
		const next = "v1.31.92"
		w.overwrite(next, manager)
		persisted := s.reconcile().controlPlane.persisted
		s.setLastOperation(gardencorev1beta1.LastOperationTypeMigrate)
		s.request(s.controlPlane, lifecycle.Migrate)
		Expect(w.verdicts.Standings(nil, w.now)).To(HaveEach(HaveField("Canaries", BeEmpty())))

		other := newWorld()
		other.operator.Config.DeniedImages = []string{mirrored(manager, next)}
		other.overwrite(next, manager)
		restored := other.newShoot("1.31.4")
		restored.controlPlane.persisted = persisted
		restored.deploy(lifecycle.Restore)
		Expect(restored.image()).To(Equal(mirrored(manager, good)))
	})

	It("gives a CSI driver only the flags that the last good one takes too", func() {
		w := newWorld()
		w.overwriteFor("1.34.x", "v1.34.3", images.CSIDriverDisk)
		s := w.newShoot("1.34.3").reconcile()
		w.operator.Config.Rollout = new(briskRollout(1))
		w.overwriteFor("1.34.x", "v1.34.90", images.CSIDriverDisk)
		driver := func() corev1.Container {
			return managedresource.Stored{Resources: s.reconcile().resources, Secrets: s.secrets}.Deployment(render.Seed, "csi-driver-controller-disk").Spec.Template.Spec.Containers[0]
		}

		Expect(driver()).To(And(HaveField("Image", HaveSuffix(":v1.34.90")), HaveField("Args", Not(ContainElement(HavePrefix("--kube-api-qps"))))))
		w.outlastWatches()
		Expect(driver().Args).To(ContainElement(HavePrefix("--kube-api-qps")))
	})

	It("writes nothing in a reconcile that changes nothing, while a shoot tries an image or is held from it", func() {
		w, shoots := seedOf(3, "1.31.4", "")
		w.overwrite(good, manager)
		w.reconcileAll()
		w.wait(4 * time.Minute)
		for _, s := range shoots {
			before := s.controlPlane.status
			Expect(s.reconcile().controlPlane.last.Verdicts).To(BeNil())
			Expect(json.Marshal(s.controlPlane.status)).To(MatchJSON(must(json.Marshal(before))))
		}
		Expect([]shootv1alpha1.RolloutState{shoots[0].note(manager).State, shoots[2].note(manager).State}).To(
			HaveExactElements(shootv1alpha1.RolloutCanary, shootv1alpha1.RolloutHeld))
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
