package rollout_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

var _ = Describe("Totals", func() {
	hour := func(n int) time.Time { return time.Date(2030, 1, 1, n, 0, 0, 0, time.UTC) }

	It("sums the slots of an image by its state, and takes the progress from those in which shoots wait", func() {
		Expect(rollout.Totals([]rollout.Standing{
			{Image: "a", State: rollout.OnTrial, Running: 1, Progress: hour(1), Canaries: []string{"x"}},
			{Image: "a", State: rollout.Proven, Running: 7},
			{Image: "a", State: rollout.OnTrial, Running: 2, Held: 3, Waiting: 4, Progress: hour(3), Canaries: []string{"x", "y"}},
			{Image: "a", State: rollout.OnTrial, Waiting: 1, Progress: hour(2)},
			{Image: "a", State: rollout.OnTrial, Progress: hour(0)},
			{Image: "b", State: rollout.OnTrial, Running: 9},
		})).To(HaveExactElements(
			And(HaveField("Running", 3), HaveField("Held", 3), HaveField("Waiting", 5), HaveField("Canaries", []string{"x", "y"}), HaveField("Progress", hour(2))),
			And(HaveField("State", rollout.Proven), HaveField("Running", 7)),
			And(HaveField("Image", "b"), HaveField("Running", 9)),
		))
	})
})
