package desired_test

import (
	"errors"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// gardenlet waits for the stale Extension in these operations, and the Extension waits for the Windows objects to go.
var _ = DescribeTable("A sleeping shoot that loses its entry gets rid of the Windows service, and is not trapped", func(refusal string, operate func(*shoot)) {
	w := newWorld()
	s := w.newShoot("1.31.4").configure(windows("Service")).reconcile()
	w.tick()
	Expect(s.serviceRuns).To(BeTrue())

	operate(s.hibernate().configure(""))
	Expect(s.controlPlane.status.Refusal).To(Equal(refusal))
	Expect(s.extension).To(BeNil())
	w.wait(time.Minute)
	Expect(s.serviceRuns).To(BeFalse())
	Expect(s.resources).NotTo(HaveKey(render.ShootWindows))
	Expect(s.controlPlane.status.WindowsMode).To(BeEmpty())
},
	Entry("in a migration", "", func(s *shoot) { s.migrate() }),
	Entry("in a migration, after a reconcile in its sleep", "", func(s *shoot) { s.reconcile().migrate() }),
	Entry("when it wakes up with wrong credentials", "InvalidCredentials", func(s *shoot) {
		delete(s.input.Credentials.Data, "clientID")
		s.wakeUp()
	}),
	Entry("when it wakes up while the operator's files are wrong", "InvalidOperatorConfig", func(s *shoot) {
		s.world.operatorProblem = errors.New("wrong")
		s.wakeUp()
	}),
	Entry("when it wakes up on a new seed that has refused it from the start", "InvalidCredentials", func(s *shoot) {
		delete(s.input.Credentials.Data, "clientID")
		s.configure(windows("Service")).migrate().configure("").wakeUp()
	}),
	Entry("when it wakes up refused, with another controller's objects", "InvalidCredentials", func(s *shoot) {
		s.runProviderAzure()
		delete(s.input.Credentials.Data, "clientID")
		s.wakeUp()
	}),
)
