package desired_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

const firstMinor, lastMinor release.Minor = 22, 25

// generation is in the name of each image that offerGeneration makes, and of the executable in it.
var generation = regexp.MustCompile(`generation\d+`)

// offerGeneration gives each minor new images, and returns them. Those of the broken name never become healthy.
func (w *world) offerGeneration(number int, broken string) (offered []string) {
	text := "images:\n"
	for minor := firstMinor; minor <= lastMinor; minor++ {
		tag := release.Release{Minor: minor, Patch: 90}.String()
		tags := map[string]string{manager: tag, linux: tag, windowsManager: tag}
		if minor == firstMinor {
			tags[images.CloudControllerManagerInTree] = "v1.22.90"
		}
		for name, tag := range tags {
			if name == broken {
				tag += badTag
			}
			repository := fmt.Sprintf("mirror.example/generation%d/%s", number, name)
			text += fmt.Sprintf("- {name: %s, repository: %s, tag: %s, targetVersion: %s.x}\n", name, repository, tag, minor)
			offered = append(offered, repository+":"+tag)
		}
	}
	w.operator.Images, w.operator.Config.Windows.Executable = loadVector(text), fmt.Sprintf("generation%d/program.exe", number)
	w.restart()
	return offered
}

// expectRunnable checks that each image has the command that it needs.
func (s *shoot) expectRunnable() {
	if s.resources[render.Seed] != nil {
		container := s.controllerManager().Spec.Template.Spec.Containers[0]
		imageIsFork, commandIsForks := strings.Contains(container.Image, "in-tree"), container.Command[0] == "/azure-cloud-controller-manager"
		Expect(commandIsForks).To(Equal(imageIsFork), "%s runs %s as %s", s.namespace(), container.Image, container.Command[0])
	}
	for _, object := range s.held(render.ShootWindows) {
		if named := generation.FindAllString(string(must(json.Marshal(object))), -1); named != nil {
			Expect(named).To(Equal([]string{named[0], named[0]}), "the Windows image and executable of %s", s.namespace())
		}
	}
}

var _ = DescribeTable("Any rollout among upgrades, pins, Windows modes and the in-tree fork deploys only what can run", func(seed uint64) {
	w := newWorld()
	w.operator.Config.PinnableVersions = []string{"v1.23.5", "v1.24.5"}
	w.operator.Config.OutOfTreeSince = []string{"1.22", "1.23"}[seed%2]
	w.offerGeneration(0, "")
	w.newShoot("1.22.9").reconcile()
	for range 2 {
		w.newShoot("1.23.9").configure(windows("HostProcess")).reconcile()
	}
	w.proveAll(briskRollout(1))
	w.check = func() {
		for _, s := range w.shoots {
			s.expectRunnable()
		}
		w.expectNoWrongVerdict()
	}

	generations := 0
	offer := func(broken string) step {
		return step{"offer a generation with a broken " + broken, func(*shoot) {
			generations++
			w.offerGeneration(generations, broken)
		}}
	}
	upgrade := step{"upgrade", func(s *shoot) {
		minor := min(must(release.ParseKubernetes(s.input.Shoot.Spec.Kubernetes.Version)).Minor+1, lastMinor)
		s.input.Shoot.Spec.Kubernetes.Version = minor.String() + ".9"
		Expect(must(release.ParseTag(imageref.Tag(s.reconcile().image()))).Serves(minor)).To(BeTrue())
	}}
	getSibling := step{"get a sibling", func(s *shoot) {
		sibling := w.newShoot(s.input.Shoot.Spec.Kubernetes.Version)
		sibling.input.Shoot.Spec.Extensions = s.input.Shoot.Spec.Extensions
		sibling.reconcile()
	}}
	w.wander(seed, 25, append([]step{
		offer("nothing"), offer(manager), offer(windowsManager),
		configure(windows("HostProcess")), configure(windows("Service")), configure(windows("Wrong")),
		configure(`"cloudControllerManager": {"version": "v1.23.5"}`),
		upgrade, getSibling,
		{"switch outOfTreeSince", func(*shoot) {
			w.operator.Config.OutOfTreeSince = map[string]string{"1.22": "1.23", "1.23": "1.22"}[w.operator.Config.OutOfTreeSince]
			w.restart()
		}},
		withoutVerdicts(reconcileAll), withoutVerdicts(upgrade), withoutVerdicts(getSibling), withoutVerdicts(migrate),
		reconcileAll,
		{"wait", func(*shoot) { w.wait(8 * time.Minute) }},
	}, lifeSteps...))

	w.operator.Config.Rollout.Approved = w.offerGeneration(generations+1, "")
	w.restart()
	for _, s := range w.shoots {
		s.configure("").wakeUp()
	}
	w.wait(10 * time.Minute)
	for _, s := range w.shoots {
		want := must(desired.FromScratch(desired.State{Operator: w.operator, Input: s.input}, desired.Decide))
		Expect(withoutRollouts(s.controlPlane.status)).To(Equal(withoutRollouts(want.Status)))
	}
}, seeds(15))
