package desired_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	configv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/config/v1alpha1"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnmservice"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/seedsecret"
)

type step struct {
	name string
	take func(*shoot)
}

var (
	reconcileAll = step{"reconcile all", func(s *shoot) { s.world.reconcileAll() }}
	hibernate    = step{"hibernate", func(s *shoot) { s.hibernate() }}
	migrate      = step{"migrate", func(s *shoot) { s.migrate() }}
	restart      = step{"restart", func(s *shoot) { s.world.restart() }}

	lifeSteps = []step{{"reconcile", func(s *shoot) { s.reconcile() }}, hibernate, {"wake up", func(s *shoot) { s.wakeUp() }}, migrate, restart}
)

// withoutVerdicts takes a step while the verdicts can be neither read nor written.
func withoutVerdicts(inner step) step {
	return step{inner.name + " without the verdicts", func(s *shoot) {
		s.world.readOnly = true
		inner.take(s)
		s.world.wait(time.Minute)
		s.world.readOnly = false
		s.world.restart()
	}}
}

func configure(fields string) step {
	return step{"configure " + fields, func(s *shoot) { s.configure(fields).reconcile() }}
}

// briskRollout reaches its verdicts within a few steps.
func briskRollout(canaries int) configv1alpha1.Rollout {
	return configv1alpha1.Rollout{
		Canaries: new(int32(canaries)), Deadline: &metav1.Duration{Duration: 3 * time.Minute}, Soak: &metav1.Duration{Duration: 5 * time.Minute},
	}
}

// wander takes random steps. A failure lists them.
func (w *world) wander(seed uint64, count int, steps []step) {
	w.chance = rand.New(rand.NewPCG(seed, 0))
	for range count {
		s, step := w.shoots[w.chance.IntN(len(w.shoots))], steps[w.chance.IntN(len(steps))]
		GinkgoWriter.Println(s.namespace(), step.name)
		if step.take(s); w.happens(3) {
			w.tick()
		}
		for _, s := range w.shoots {
			if r := s.deploying(); r != nil && s.apiServers > 0 && s.input.Shoot.Spec.Hibernation == nil && r.status.Images[manager].Watch != nil {
				Expect(r.due).NotTo(BeZero(), "%s watches an image, and nothing will look at it", s.namespace())
			}
		}
	}
	w.chance = nil
}

// withoutRollouts returns a status with only the images and their reasons.
func withoutRollouts(status shootv1alpha1.Status) shootv1alpha1.Status {
	status = *status.DeepCopy()
	for name, image := range status.Images {
		status.Images[name] = shootv1alpha1.Image{Image: image.Image, Reason: image.Reason, Executable: image.Executable}
	}
	return status
}

func seeds(count uint64) (entries []TableEntry) {
	for seed := range count {
		entries = append(entries, Entry(fmt.Sprint("seed ", seed), seed))
	}
	return entries
}

var _ = DescribeTable("Any life of a shoot ends in what its last input asks for, and leaves no orphan", func(seed uint64) {
	w := newWorld()
	w.operator.AddOn = seed%2 == 0
	// Most shoots are too old for storage, whose many objects make each step slow.
	version, withStorage := "1.31.4", seed%10 < 2
	if withStorage {
		version = "1.34.3"
	}
	s := w.newShoot(version).reconcile()
	w.wander(seed, 4+int(seed%12), append([]step{
		configure(windows("HostProcess")), configure(windows("Service")), configure(""), configure(`"cloudNodeManager": {}`),
		configure(windows("HostProcess")), configure(windows("Service")),
		{"lose the entry and migrate", func(s *shoot) { s.configure("").migrate() }},
		{"switch the mode", func(s *shoot) {
			if w.operator.AddOn = !w.operator.AddOn; w.operator.AddOn {
				s.runProviderAzure()
			}
			w.restart()
			s.reconcile()
		}},
	}, lifeSteps...))

	if w.wait(2 * time.Minute); s.apiServers == 0 {
		if !w.operator.AddOn {
			Expect(s.controllerManager().Spec.Replicas).To(HaveValue(BeZero()))
		}
		s.wakeUp()
		w.wait(3 * time.Minute)
	}

	want := must(desired.FromScratch(desired.State{Operator: w.operator, Input: s.input}, desired.Decide))
	wanted, serviceWanted := managedresource.Index{}, want.Status.WindowsMode == "Service"
	for _, write := range want.Write {
		if write.Name == render.ShootWindows {
			wanted = managedresource.NewIndex(write.Objects)
			Expect(s.resources[write.Name].Annotations).To(HaveKeyWithValue(managedresource.AnnotationChecksum, write.Checksum))
		}
	}
	if len(wanted) == 0 {
		Expect(s.resources).NotTo(HaveKey(render.ShootWindows))
	}
	offRecord := managedresource.NewIndex(render.WindowsServiceOff().Objects)
	for id, object := range s.objects {
		// The admissions of Service mode lie outside the ManagedResource.
		admissions := serviceWanted && id.Name == cnmservice.AdmittedHosts
		if wanted[id] == nil && offRecord[id] == nil && !admissions {
			Expect(path.Base(object.origin)).To(BeElementOf(render.SharedNames()), "%s is an orphan", id)
		}
	}
	_, hasSnapshots := s.objects[managedresource.ID{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition", Name: "volumesnapshots.snapshot.storage.k8s.io"}]
	Expect(hasSnapshots).To(Equal(withStorage), "the snapshots' CRD")
	for id := range wanted {
		Expect(s.objects).To(HaveKey(id))
	}
	Expect(s.serviceRuns).To(Equal(serviceWanted), "what the agents have last read")
	Expect(s.secrets[seedsecret.AccessName(agentapi.AgentAccount)] != nil).To(Equal(serviceWanted), "the agents' access")
	Expect(s.extension != nil).To(Equal(s.input.Shoot.Spec.Extensions != nil), "the Extension")

	if r := s.deploying(); r != nil {
		Expect(json.Marshal(withoutRollouts(r.status))).To(MatchJSON(must(json.Marshal(withoutRollouts(want.Status)))))
		Expect(r.last.FollowUp).To(BeZero(), "nothing is left to do")
	}
	if !w.operator.AddOn {
		Expect(s.controllerManager().Spec.Replicas).To(HaveValue(BeEquivalentTo(1)))
		if s.extension != nil {
			Expect(s.extension.status.Images).To(BeEmpty())
		}
	}
}, seeds(200))

var _ = DescribeTable("Any rollout keeps unproven images to the canaries, and ends with every shoot on the last good one", func(seed uint64) {
	const canaries = 2
	w := newWorld()
	for range 5 {
		w.newShoot("1.31.4").reconcile()
	}
	w.proveAll(briskRollout(canaries))
	w.check = func() {
		trying := map[string]int{}
		for _, s := range w.shoots {
			if s.resources[render.Seed] != nil && s.resources[render.Seed].DeletionTimestamp == nil && !w.state(manager, s.image()).Trusted() {
				trying[s.image()]++
			}
		}
		for image, count := range trying {
			// A shoot that is failing needs no place to leave its image.
			Expect(count).To(BeNumerically("<=", 2*canaries), image)
		}
		w.expectNoWrongVerdict()
	}

	offer := func(tag string) step {
		return step{"offer " + tag, func(*shoot) { w.overwrite(tag, images.CloudControllerManager) }}
	}
	w.wander(seed, 20, append([]step{
		offer("v1.31.90"), offer("v1.31.91"), offer("v1.31.92" + badTag), reconcileAll, reconcileAll,
		withoutVerdicts(reconcileAll), withoutVerdicts(hibernate), withoutVerdicts(restart),
		{"wait a little", func(*shoot) { w.wait(2 * time.Minute) }},
		{"wait long", func(*shoot) { w.wait(8 * time.Minute) }},
	}, lifeSteps...))

	const last = "mirror.example/cloud-controller-manager:v1.31.99"
	w.overwrite("v1.31.99", images.CloudControllerManager)
	for range 3 {
		for _, s := range w.shoots {
			s.wakeUp().reconcile()
		}
		w.wait(10 * time.Minute)
	}
	for _, s := range w.shoots {
		Expect(s.image()).To(Equal(last))
		Expect(s.controlPlane.status.Images[images.CloudControllerManager]).To(And(HaveField("Image", last), HaveField("Rollout", BeNil())))
	}
}, seeds(10))

func (w *world) expectNoWrongVerdict() {
	GinkgoHelper()
	for _, standing := range w.verdicts.Standings(nil, w.now) {
		wrong := rollout.Halted
		if strings.HasSuffix(standing.Image, badTag) {
			wrong = rollout.Proven
		}
		Expect(standing.State).NotTo(Equal(wrong), standing.Image)
	}
}
