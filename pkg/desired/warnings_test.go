package desired_test

import (
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("The reason of a warning and of its event", func(prepare func(*shoot), reason string) {
	s := newWorld().newShoot("1.31.4")
	prepare(s)

	Expect(s.reconcile().controlPlane.status.WarningReasons).To(ConsistOf(reason))
	Expect(s.world.events).To(ConsistOf(reason))
},
	Entry("for a misspelt extension type", func(s *shoot) {
		s.input.Shoot.Spec.Extensions = append(s.input.Shoot.Spec.Extensions, gardencorev1beta1.Extension{Type: "azure-cloudprovider"})
	}, "IneffectiveSetting"),
	Entry("for an empty windows block", func(s *shoot) { s.configure(`"cloudNodeManager": {"windows": null}`) }, "IneffectiveSetting"),
	Entry("for a pin that the operator does not allow", func(s *shoot) { s.configure(`"cloudControllerManager": {"version": "v1.31.1"}`) }, "ImageWarning"),
)
