package desired_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
)

var _ = Describe("A shoot with Cilium's overlay", func() {
	const off, on = `"cloudControllerManager": {"routes": false}`, `"cloudControllerManager": {"routes": true}`
	var s *shoot

	setOverlay := func(enabled bool) *shoot {
		s.input.Shoot.Spec.Networking.Type = new("cilium")
		s.input.Shoot.Spec.Networking.ProviderConfig = &runtime.RawExtension{Raw: fmt.Appendf(nil, `{"overlay": {"enabled": %t}}`, enabled)}
		return s
	}
	hasRoutes := func(s *shoot) bool { return ccm.CreatesRoutes(s.controllerManager()) }
	// asReleased leaves the shoot as the release did: without routes, and with neither a setting nor a state that says so.
	asReleased := func() *shoot {
		s.configure(off).reconcile().configure("")
		s.controlPlane.persisted = desired.Persisted{}
		return s
	}

	BeforeEach(func() {
		s = newWorld().newShoot("1.31.4")
		setOverlay(true)
	})

	It("has routes by default", func() {
		Expect(hasRoutes(s.reconcile())).To(BeTrue())
	})

	It("stays without them until its owner asks", func() {
		Expect(hasRoutes(asReleased().reconcile())).To(BeFalse())
		Expect(hasRoutes(s.configure(on).reconcile())).To(BeTrue())
		Expect(hasRoutes(s.configure("").reconcile())).To(BeTrue())
	})

	It("stays so in a migration that no reconcile has preceded", func() {
		asReleased().world.restart()
		s.world.tick()

		Expect(hasRoutes(s.migrate())).To(BeFalse())
	})

	It("keeps the routes that provider-azure has written after a hand-back", func() {
		asReleased().reconcile().runProviderAzure()

		Expect(hasRoutes(s.reconcile())).To(BeTrue())
	})

	It("gets them back with a warning once the overlay is gone", func() {
		asReleased().reconcile()

		Expect(hasRoutes(setOverlay(false).reconcile())).To(BeTrue())
		Expect(s.controlPlane.status.Warnings).To(ConsistOf(ContainSubstring("on again")))
		Expect(s.controlPlane.status.WarningReasons).To(ConsistOf("RoutesResumed"))
		Expect(s.reconcile().controlPlane.status.Warnings).To(BeEmpty())
	})

	It("is not refused for a setting that has lapsed in that way", func() {
		s.configure(off).reconcile()
		setOverlay(false).reconcile().reconcile()

		Expect(hasRoutes(s)).To(BeTrue())
		Expect(s.controlPlane.status).To(And(HaveField("Refusal", ""), HaveField("Warnings", ConsistOf(ContainSubstring("Remove the field")))))
		Expect(s.extension.status.Refusal).To(BeEmpty())
	})
})
