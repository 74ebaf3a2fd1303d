package faults_test

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imagestest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// tripwire stops each shoot's operation just after its own number of writes: the server has carried that write out,
// and the extension never hears of it. One kill then hits every shoot at another write.
type tripwire struct {
	mu        sync.Mutex
	remaining map[string]int
	released  chan struct{}
}

// newTripwire stops the first shoot after its write of the number first, the next one a write later, and so on.
func newTripwire(proxy *sandbox.Proxy, shoots []*sandbox.Fixture, first int) *tripwire {
	t := &tripwire{remaining: map[string]int{}, released: make(chan struct{})}
	for i, f := range shoots {
		t.remaining[f.Namespace] = first + i
	}
	proxy.SetHooks(sandbox.Hooks{After: func(request sandbox.Request) {
		if request.IsWrite() && t.trips(request.Namespace) {
			<-t.released
		}
	}})
	return t
}

func (t *tripwire) trips(namespace string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	left, watched := t.remaining[namespace]
	if left == 1 {
		delete(t.remaining, namespace)
	} else if watched {
		t.remaining[namespace]--
	}
	return left == 1
}

// ahead lists the shoots that have not reached their write yet.
func (t *tripwire) ahead() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Collect(maps.Keys(t.remaining))
}

var _ = Describe("A process that is killed after each write in turn", Ordered, func() {
	var (
		shoots  []*sandbox.Fixture
		options sandbox.ExtensionOptions
	)

	BeforeAll(func() {
		shoots = newFixtures(slices.Max(slices.Collect(maps.Values(writesIn))))
		options.Args = []string{fmt.Sprint("--controlplane-max-concurrent-reconciles=", len(shoots))}
	})

	for _, step := range life {
		It("ends its "+step.name+" like an undisturbed one", func() {
			proxy := Must(seed.StartProxy())
			wire := newTripwire(proxy, shoots[:writesIn[step.name]], 1)

			step.run(shoots, func(before []inventory) {
				doomed := startExtension(proxy, options)
				Eventually(wire.ahead).WithTimeout(5 * time.Minute).Should(BeEmpty())
				doomed.Kill()
				close(wire.released)

				for i, f := range shoots[:writesIn[step.name]] {
					if step.operation != sandbox.Delete {
						before[i].mustRemainIn(snapshotOf(f))
					}
				}
				startExtension(proxy, options)
			})

			if step.name == upgrade.name {
				for _, f := range shoots {
					Expect(desired.StatusOf(Must(f.ControlPlane().Get(ctx))).Images[images.CloudControllerManager].Watch).To(
						HaveField("LastGood", HaveSuffix(imagestest.CCM("1.33"))), "the way back of %s", f.Namespace)
				}
			}
		})
	}
})
