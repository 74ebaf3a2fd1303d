package faults_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var (
	ctx = context.Background()

	sb   *sandbox.Sandbox
	seed *sandbox.Seed

	// undisturbed holds the state of a shoot after each step of life, when nothing went wrong.
	undisturbed = map[string]state{}
	// writesIn holds how many writes each step took then.
	writesIn = map[string]int{}

	fixtures int
)

func TestFaults(t *testing.T) { Run(t, "Faults") }

var _ = BeforeSuite(func() {
	sb = New()
	seed = Must(sb.StartSeed(ctx, sandbox.SeedOptions{}))

	proxy := Must(seed.StartProxy())
	extension := Must(seed.StartExtension(ctx, sandbox.ExtensionOptions{Kubeconfig: proxy.Kubeconfig}))
	defer extension.Stop()

	f := newFixtures(1)[0]
	for _, step := range life {
		proxy.Reset()
		step.finish(f, step.start(f))
		writes := slices.DeleteFunc(proxy.Writes(), func(write sandbox.Request) bool { return write.Namespace != f.Namespace || write.Look })
		undisturbed[step.name], writesIn[step.name] = snapshotOf(f).state(), len(writes)
	}
	AddReportEntry("writes in each step", writesIn)
})

var _ = LogFailures(&sb)

// startExtension runs the extension behind a proxy of its own until the spec or container ends.
func startExtension(proxy *sandbox.Proxy, options sandbox.ExtensionOptions) *sandbox.Extension {
	GinkgoHelper()
	options.Kubeconfig = proxy.Kubeconfig
	extension := Must(seed.StartExtension(ctx, options))
	DeferCleanup(extension.Kill)
	return extension
}

// newFixtures returns shoots with every component on.
func newFixtures(count int) (shoots []*sandbox.Fixture) {
	for range count {
		fixtures++
		f := seed.NewFixture(fmt.Sprintf("fixture%03d", fixtures), "1.33.4")
		f.SetWindowsMode(shootv1alpha1.WindowsModeService)
		shoots = append(shoots, f)
	}
	return shoots
}

type pending = sandbox.Pending[*extensionsv1alpha1.ControlPlane]

// step is one operation in a shoot's life.
type step struct {
	name      string
	prepare   func(*sandbox.Fixture)
	operation sandbox.Operation
}

var (
	creation  = step{"creation", func(*sandbox.Fixture) {}, sandbox.Reconcile}
	upgrade   = step{"upgrade", func(f *sandbox.Fixture) { f.Shoot.Spec.Kubernetes.Version = "1.34.3" }, sandbox.Reconcile}
	newSecret = step{"credential change", func(f *sandbox.Fixture) { f.Credentials.Data["clientSecret"] = []byte("another") }, sandbox.Reconcile}
	takeover  = step{"takeover", handBack, sandbox.Reconcile}
	deletion  = step{"deletion", (*sandbox.Fixture).MarkDeleted, sandbox.Delete}

	life = []step{creation, upgrade, newSecret, takeover, deletion}
)

func (s step) start(f *sandbox.Fixture) pending {
	GinkgoHelper()
	s.prepare(f)
	// The status counts in seconds, so not even gardenlet could tell a request from a success in the same one.
	if previous, err := f.ControlPlane().Get(ctx); err == nil {
		time.Sleep(time.Until(previous.Status.LastOperation.LastUpdateTime.Add(time.Second)))
	}
	Expect(f.Sync(ctx)).To(Succeed())
	return Must(f.ControlPlane().Request(ctx, s.operation))
}

// needsShoot is true for the tasks of a takeover that cannot end here, where the shoots have no API server.
func needsShoot(task shootv1alpha1.Task) bool {
	return task == shootv1alpha1.TaskAdoptWindows || task == shootv1alpha1.TaskRemoveClusterAdmin
}

// finish waits for the operation, for the tasks that an error has left to a follow-up, and for the seed's resource manager.
func (s step) finish(f *sandbox.Fixture, operation pending) {
	GinkgoHelper()
	Must(operation.WaitForSuccess(ctx))
	if s.operation == sandbox.Delete {
		Eventually(resourcesOf).WithArguments(f.Namespace).Should(BeEmpty())
	} else {
		Eventually(f.ControlPlane().Get).WithArguments(ctx).Should(WithTransform(
			func(controlPlane *extensionsv1alpha1.ControlPlane) []shootv1alpha1.Task {
				return slices.DeleteFunc(desired.StatusOf(controlPlane).Pending, needsShoot)
			}, BeEmpty()))
		Expect(seed.WaitApplied(ctx, f.Namespace, configResource, seedResource)).To(Succeed())
	}
}

// run takes the shoots through a step, with disturb between start and finish. Each must end as if undisturbed,
// and lose no object on the way.
func (s step) run(shoots []*sandbox.Fixture, disturb func(before []inventory)) {
	GinkgoHelper()
	var (
		operations []pending
		before     []inventory
	)
	for _, f := range shoots {
		before = append(before, snapshotOf(f).inventory())
		operations = append(operations, s.start(f))
	}
	disturb(before)

	for i, f := range shoots {
		s.finish(f, operations[i])
		after := snapshotOf(f)
		Expect(after.state()).To(BeComparableTo(undisturbed[s.name]), "%s after its %s", f.Namespace, s.name)
		if s.operation != sandbox.Delete {
			before[i].mustRemainIn(after)
		}
	}
}

// liveOn takes the shoots through steps with no further disturbance.
func liveOn(shoots []*sandbox.Fixture, steps ...step) {
	GinkgoHelper()
	for _, step := range steps {
		step.run(shoots, func([]inventory) {})
	}
}
