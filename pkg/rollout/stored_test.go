package rollout_test

import (
	"maps"
	"os"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	configv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/config/v1alpha1"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

func readFixture[T any](name string) (content T) {
	GinkgoHelper()
	data, err := os.ReadFile("testdata/released-trial/" + name)
	Expect(err).NotTo(HaveOccurred())
	Expect(yaml.UnmarshalStrict(data, &content)).To(Succeed())
	return content
}

func read(configMap *corev1.ConfigMap) *rollout.Verdicts {
	GinkgoHelper()
	verdicts, err := rollout.Read(configMap)
	Expect(err).NotTo(HaveOccurred())
	return verdicts
}

// The fixture is what the last release with format 1 stored for a seed with two canaries. Four shoots run 1.31, where
// a controller manager is proven, the next has been failing for four minutes, a node manager is halted, and a Windows
// image has soaked for ten hours. Two run 1.30, and have just been rolled back.
var _ = Describe("A seed that the release left in the middle of a trial", func() {
	const (
		proven, failing = "mirror.example/cloud-controller-manager:v1.31.90", "mirror.example/cloud-controller-manager:v1.31.92-bad"
		suspect         = "mirror.example/cloud-controller-manager:v1.30.92-bad"
		halted, soaking = "mirror.example/cloud-node-manager:v1.31.91-bad", "mirror.example/cloud-node-manager-windows:v1.31.93"
	)
	var w *world
	BeforeEach(func() {
		w = newWorld(configv1alpha1.ControllerConfiguration{Rollout: &configv1alpha1.Rollout{Canaries: new(int32(2))}}, manager, linux)
		w.now, w.stored = time.Date(2030, 1, 2, 13, 13, 0, 0, time.UTC), read(new(readFixture[corev1.ConfigMap]("verdicts.yaml")))
		statuses := readFixture[map[string]shootv1alpha1.Status]("statuses.yaml")
		for number, namespace := range slices.Sorted(maps.Keys(statuses)) {
			status := statuses[namespace]
			kubernetes, err := release.ParseKubernetes(status.Kubernetes)
			Expect(err).NotTo(HaveOccurred())
			s := &shoot{world: w, number: number, name: namespace, purpose: development, minor: kubernetes.Minor, status: status, reconciles: true}
			s.names, s.deployed, s.started = slices.Sorted(maps.Keys(status.Images)), map[string]string{}, map[string]time.Time{}
			for name, image := range status.Images {
				s.deployed[name], w.entry(name, s.minor).offered = image.Image, image.Image
				if image.Rollout != nil {
					w.entry(name, s.minor).offered = image.Rollout.Image
				}
			}
			w.shoots = append(w.shoots, s)
		}
		w.flaws = map[string]flaw{failing: atOnce, suspect: atOnce, halted: atOnce}
		w.restart()
	})

	It("has its canaries return when their deadline is up, and lets no other shoot take their places", func() {
		slices.Reverse(w.shoots)
		w.reconcileAll()
		w.stored = read(w.stored.ConfigMap("extension"))
		w.restart()
		w.wait(5 * time.Minute)
		Expect(w.running(failing)).To(HaveLen(2))
		w.wait(time.Minute)
		Expect(w.running(proven)).To(HaveLen(4))
		Expect(w.state(manager, 31, failing)).To(Equal(rollout.Halted))
		Expect(w.count("ImageOnTrial")).To(BeZero())
	})

	It("keeps its proofs and halts, and counts the rollbacks that awaited their verdict", func() {
		Expect(w.state(manager, 31, proven)).To(Equal(rollout.Proven))
		Expect(w.state(linux, 31, halted)).To(Equal(rollout.Halted))
		Expect(w.state(manager, 30, suspect)).To(Equal(rollout.Halted))
		Expect(w.newShoot(production, 31).deployed).To(Equal(map[string]string{
			manager: proven, linux: "mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager:v1.31.12",
		}))
	})

	It("goes on with a soak, and keeps the executable of the last good Windows image", func() {
		w.step()
		Expect(w.shoots[0].status.Images[windows].Watch).To(And(
			HaveField("LastGood", HaveSuffix("v1.31.12-windows-hpc")), HaveField("LastGoodExecutable", "cloud-node-manager.exe")))
		w.wait(13 * time.Hour)
		Expect(w.state(windows, 31, soaking)).To(Equal(rollout.OnTrial))
		w.wait(time.Hour)
		Expect(w.state(windows, 31, soaking)).To(Equal(rollout.Proven))

		w.restart()
		Expect(w.verdicts.Inherited).To(BeEmpty())
	})
})

var _ = Describe("Stored verdicts", func() {
	It("are read as they were written", func() {
		w := provenSeed(withBlock(), 4, 0, 34)
		w.offer(manager, 1, atOnce, 34)
		w.approve(w.offer(sidecar, 1, nil, 34))
		w.offer(linux, 1, nil, 34)
		w.wait(2 * time.Hour)

		stored := read(w.verdicts.ConfigMap("extension"))
		Expect(stored.Standings(nil, w.now)).To(And(HaveLen(3), Equal(w.verdicts.Standings(nil, w.now))))
	})

	DescribeTable("are refused with a remedy", func(text string) {
		_, err := rollout.Read(&corev1.ConfigMap{Data: map[string]string{"ledger.json": text}})
		Expect(err).To(MatchError(ContainSubstring("Delete it to start afresh")))
	},
		Entry("if they are empty", ""),
		Entry("if they have no format", "{}"),
		Entry("if they come from a later release", `{"formatVersion": 3}`),
		Entry("if a field has the wrong type", `{"formatVersion": 2, "trials": []}`),
	)

	DescribeTable("work with the holes that an edit by hand leaves", func(text string) {
		w := newWorld(withBlock(), manager)
		w.stored = read(&corev1.ConfigMap{Data: map[string]string{"ledger.json": text}})
		w.restart()
		Expect(w.newShoot(development, 34).deployed[manager]).To(Equal(builtIn))
	},
		Entry("in format 1", `{"formatVersion": 1, "images": {"a": null}, "trials": {"shoot--0000": {"changes": {"cloud-controller-manager": null}}, "b": null}}`),
		Entry("in format 2", `{"formatVersion": 2, "trials": {"cloud-controller-manager 1.34": null, "x": {"a": null}}, "records": {"a": null}}`),
	)

	It("forget an image half a year after it was last offered or run", func() {
		w := provenSeed(withoutBlock(), 1, 0, 34)
		w.offer(manager, 1, nil, 34)
		w.wait(2 * day)
		w.restart()
		Expect(w.state(manager, 34, builtIn)).To(Equal(rollout.Proven))

		w.now = w.now.Add(180 * day)
		w.restart()
		Expect(w.verdicts.ConfigMap("").Data["ledger.json"]).NotTo(ContainSubstring(builtIn))
	})
})
