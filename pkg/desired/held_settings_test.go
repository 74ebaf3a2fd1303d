package desired_test

import (
	"encoding/json"
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	configv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/config/v1alpha1"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/cloudconfig"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// overwriteFor is overwrite for a tag that need not be built for the shoots' version.
func (w *world) overwriteFor(targetVersion, tag, name string) {
	w.operator.Images = loadVector(fmt.Sprintf("images: [{name: %s, repository: mirror.example/%[1]s, tag: %s, targetVersion: %s}]", name, tag, targetVersion))
	w.restart()
}

func withBetaLabels(s *shoot) { s.configure(`"cloudNodeManager": {"betaTopologyLabels": true}`) }

var _ = Describe("A rollout that keeps a shoot on its image", func() {
	It("gives a held shoot its credentials and settings, apart from one that its image lacks", func() {
		w := newWorld()
		w.overwrite("v1.34.12", manager)
		s := w.newShoot("1.34.3").reconcile()
		w.tick()
		w.operator.Config.Rollout = &configv1alpha1.Rollout{Canaries: new(int32(0))}
		w.overwrite("v1.34.13", manager)

		s.input.Credentials.Data["clientSecret"] = []byte("new")
		s.configure(`"cloudControllerManager": {"verbosity": 7, "nodeNotFoundGracePeriod": "5m"}`).reconcile()

		Expect(s.image()).To(HaveSuffix(":v1.34.12"))
		Expect(s.controllerManager().Spec.Template.Spec.Containers[0].Command).To(ContainElement("--v=7"))
		Expect(cloudconfig.Parse(s.held(render.SeedConfiguration)[0].(*corev1.Secret).Data[cloudconfig.SecretKey])).To(
			And(HaveField("ClientSecret", "new"), HaveField("NodeNotFoundGraceSeconds", 0)))
		Expect(s.controlPlane.status.Warnings).To(ConsistOf(ContainSubstring("nodeNotFoundGracePeriod: waits until")))
	})

	DescribeTable("lets a flag wait that would stop the held image, or the one to return to", func(name, version, held, next, flag string, configure func(*shoot)) {
		w := newWorld()
		w.overwriteFor(version, held, name)
		s := w.newShoot(version).reconcile()
		w.tick()
		w.operator.Config.Rollout = &configv1alpha1.Rollout{Canaries: new(int32(0))}
		w.overwriteFor(version, next, name)
		deployed := func() string {
			return string(must(json.Marshal(slices.Concat(s.reconcile().held(render.Seed), s.held(render.Shoot)))))
		}

		configure(s)
		Expect(deployed()).To(And(ContainSubstring(mirrored(name, held)), Not(ContainSubstring(flag))))
		Expect(s.controlPlane.status.Warnings).To(ContainElement(ContainSubstring("waits until " + mirrored(name, next))))

		w.operator.Config.Rollout.Approved = []string{mirrored(name, next)}
		w.restart()
		Expect(deployed()).To(And(ContainSubstring(mirrored(name, next)), Not(ContainSubstring(flag))))
		Expect(s.controlPlane.status.Warnings).To(ContainElement(ContainSubstring("may return to " + mirrored(name, held))))

		w.outlastWatches()
		Expect(deployed()).To(And(ContainSubstring(mirrored(name, next)), ContainSubstring(flag)))
	},
		Entry("a feature gate", manager, "1.31.4", "v1.30.15", "v1.31.12", "CoordinatedLeaderElection", func(s *shoot) {
			s.input.ControlPlane.Spec.ProviderConfig = &runtime.RawExtension{Raw: []byte(`{"apiVersion": "azure.provider.extensions.gardener.cloud/v1alpha1",
				"kind": "ControlPlaneConfig", "cloudControllerManager": {"featureGates": {"CoordinatedLeaderElection": false}}}`)}
		}),
		Entry("the beta topology labels", linux, "1.26.4", "v1.25.24", "v1.26.22", "beta-topology-labels", withBetaLabels),
		Entry("the same, if the tag is no semantic version", linux, "1.26.4", "v1.25.24_fips", "v1.26.22", "beta-topology-labels", withBetaLabels),
	)

	It("says that a setting waits for the Windows image, where only that one is held", func() {
		w := newWorld()
		w.overwriteFor("1.26.x", "v1.25.24", windowsManager)
		s := w.newShoot("1.26.4").configure(windows("HostProcess")).reconcile()
		w.operator.Config.Rollout = &configv1alpha1.Rollout{Canaries: new(int32(0))}
		w.overwriteFor("1.26.x", "v1.26.22", windowsManager)
		deployed := func() string { return string(must(json.Marshal(s.reconcile().held(render.ShootWindows)))) }

		s.configure(`"cloudNodeManager": {"betaTopologyLabels": true, "windows": {"mode": "HostProcess"}}`)
		Expect(deployed()).To(And(ContainSubstring(mirrored(windowsManager, "v1.25.24")), Not(ContainSubstring("beta-topology-labels"))))
		Expect(s.controlPlane.status.Warnings).To(ContainElement(ContainSubstring("betaTopologyLabels: waits until " + mirrored(windowsManager, "v1.26.22"))))

		w.operator.Config.Rollout.Approved = []string{mirrored(windowsManager, "v1.26.22")}
		w.restart()
		s.reconcile()
		w.outlastWatches()
		Expect(deployed()).To(And(ContainSubstring(mirrored(windowsManager, "v1.26.22")), ContainSubstring("beta-topology-labels")))
		Expect(s.controlPlane.status.Warnings).To(BeEmpty())
	})

	It("holds an own build whose tag names a line that upstream never had, with its settings", func() {
		w := newWorld()
		offer := func(tag string) {
			entry := "{name: %s, repository: mirror.example/%[1]s, tag: %s, version: v1.31.12, targetVersion: 1.31.x}"
			w.operator.Images = loadVector("images: [" + fmt.Sprintf(entry, linux, tag) + ", " + fmt.Sprintf(entry, windowsManager, tag) + "]")
			w.restart()
		}
		offer("v1.22.8")
		s := w.newShoot("1.31.4").configure(`"cloudNodeManager": {"betaTopologyLabels": true, "windows": {"mode": "Service"}}`).reconcile()
		w.operator.Config.Rollout = &configv1alpha1.Rollout{Canaries: new(int32(0))}
		before := slices.Concat(s.held(render.Shoot), s.held(render.ShootWindows))

		offer("v1.22.9")
		s.reconcile()

		Expect(s.controlPlane.status.Warnings).To(BeEmpty())
		Expect(slices.Concat(s.held(render.Shoot), s.held(render.ShootWindows))).To(Equal(before))
		Expect(s.note(windowsManager)).To(HaveField("State", shootv1alpha1.RolloutHeld))
	})
})
