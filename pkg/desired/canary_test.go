package desired_test

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

func workload(s *shoot, name string) managedresource.ID {
	return rollout.Containers[name][0].ID(s.namespace())
}

func always() bool { return true }

func complainOf(resource string, id managedresource.ID, when func() bool) func(string) (string, string) {
	return func(name string) (string, string) {
		if name == resource && when() {
			return complaint(id, "unhealthy: no pod is available"), ""
		}
		return "", ""
	}
}

var _ = Describe("A canary", func() {
	var (
		w     *world
		s     *shoot
		begin time.Time
	)
	BeforeEach(func() {
		w, _ = seedOf(1, "1.32.3", "")
		s, begin = w.shoots[0], w.now
	})
	// cycling is true for the first part of every period.
	cycling := func(part, period time.Duration) func() bool {
		return func() bool { return w.now.Sub(begin)%period < part }
	}
	try := func(name string, complaints func(string) (string, string)) []string {
		w.overwrite("v1.32.90", name)
		s.reconcile().complaints = complaints
		w.wait(2 * soak)
		return w.events[1:]
	}
	egress := managedresource.ID{Kind: "Service", Namespace: "kube-system", Name: "allow-tcp-egress"}

	It("is not rolled back for a node that joins or goes now and then", func() {
		Expect(try(linux, complainOf(render.Shoot, workload(s, linux), cycling(3*time.Minute, 15*time.Minute)))).To(Equal([]string{"ImageProven"}))
	})
	It("is not rolled back for a restart of its cloud-controller-manager", func() {
		Expect(try(manager, complainOf(render.Seed, workload(s, manager), cycling(time.Minute, 40*time.Minute)))).To(Equal([]string{"ImageProven"}))
	})
	It("is not rolled back for a large DaemonSet that rolls slowly", func() {
		Expect(try(linux, func(resource string) (string, string) {
			if updated := int(w.now.Sub(begin) / (8 * time.Minute)); resource == render.Shoot && updated < 6 {
				return "", complaint(workload(s, linux), fmt.Sprintf("progressing: %d of 6 replica(s) have been updated", updated))
			}
			return "", ""
		})).To(Equal([]string{"ImageProven"}))
	})
	It("is not judged while an egress Service hides its DaemonSet", func() {
		Expect(try(linux, complainOf(render.Shoot, egress, always))).To(BeEmpty())
	})
	It("is not rolled back for a part whose image did not change", func() {
		Expect(try(manager, complainOf(render.Seed, workload(s, images.CSIDriverFile), always))).To(Equal([]string{"ImageProven"}))
	})

	It("is rolled back for a crash loop, however often it is ready for a moment", func() {
		crashing := func() bool {
			return s.image() == mirrored(manager, "v1.32.90") && cycling(2*time.Minute, 3*time.Minute)()
		}
		Expect(try(manager, complainOf(render.Seed, workload(s, manager), crashing))).To(Equal([]string{"ImageRolledBack", "ImageHalted"}))
	})
	It("is rolled back for a DaemonSet that is stuck behind an egress Service", func() {
		Expect(try(linux, func(resource string) (string, string) {
			if resource == render.Shoot && w.running(linux, "v1.32.90") != nil {
				return complaint(egress, "unhealthy: no address"), complaint(workload(s, linux), "progressing: 1 of 6 replica(s) have been updated")
			}
			return "", ""
		})).To(Equal([]string{"ImageRolledBack", "ImageHalted"}))
	})
})
