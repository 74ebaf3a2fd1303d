package desired_test

import (
	"strings"
	"time"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

var _ = DescribeTableSubtree("A shoot that arrives from another seed with Windows objects that it no longer wants", func(addOn bool, mode string) {
	var s *shoot

	windowsObjects := func() (names []string) {
		for id, object := range s.objects {
			if strings.HasSuffix(object.origin, "/"+render.ShootWindows) && object.GetAnnotations()[resourcesv1alpha1.KeepObject] == "" {
				names = append(names, id.String())
			}
		}
		return names
	}

	BeforeEach(func() {
		w := newWorld()
		w.operator.AddOn = addOn
		s = w.newShoot("1.31.4").configure(windows(mode)).reconcile()
		w.tick()
		Expect(windowsObjects()).NotTo(BeEmpty())
		s.configure(`"cloudNodeManager": {}`)
	})

	It("loses them although gardenlet writes its access to the shoot late", func() {
		s.withoutAccess = true
		s.migrate().world.wait(time.Minute)
		Expect(s.deploying().status.Pending).To(ContainElement(shootv1alpha1.TaskAdoptWindows))

		s.withoutAccess = false
		s.world.wait(2 * time.Minute)

		Expect(windowsObjects()).To(BeEmpty())
		Expect(s.serviceRuns).To(BeFalse())
	})

	It("loses them, and its Extension, although their mode can no longer be planned", func() {
		s.silent = true
		s.migrate()
		// This minor has no image for Windows.
		s.input.Shoot.Spec.Kubernetes.Version, s.silent = (release.Newest+1).String()+".0", false

		s.configure("").reconcile().world.wait(time.Minute)

		Expect(s.extension).To(BeNil())
		Expect(windowsObjects()).To(BeEmpty())
	})
},
	Entry("as owner, from HostProcess", false, "HostProcess"),
	Entry("as owner, from Service", false, "Service"),
	Entry("as an add-on, from HostProcess", true, "HostProcess"),
	Entry("as an add-on, from Service", true, "Service"),
)
