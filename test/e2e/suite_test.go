//go:build linux

// Package e2e_test follows a Shoot from the garden to a simulated Azure, with Gardener's and upstream's real code
// wherever that can run on one machine. docs/development/e2e.md says what is real and what is not.
package e2e_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/klog/v2"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/isolation"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/program"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/garden"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const admissionProgram = sandbox.ExtensionProgram + "-admission"

// release is a minor of Kubernetes, with the cloud-controller-manager that is built for it.
type release struct {
	kubernetes string
	// tagPrefix is how the tag of the image that the extension chooses must begin.
	tagPrefix string
	program   sandbox.Tool
}

var (
	oldest = release{"1.21.14", "v1.0.5", ccm.PinnedIn("test/e2e/ccm-v1.0")}
	newest = release{"1.37.0", "v1.37.", ccm.PinnedIn("test/e2e")}
	// withOldest is off where the minutes that compile and run v1.0.5 cannot be spared.
	withOldest = os.Getenv("NEWEST_ONLY") != "1"

	sb     *sandbox.Sandbox
	runner *program.Runner
)

func TestMain(m *testing.M) {
	isolation.Main(m, func(ctx context.Context, sb *sandbox.Sandbox) ([]string, error) { return nil, prepare(ctx, sb) })
}

func prepare(ctx context.Context, sb *sandbox.Sandbox) error {
	root, err := sandbox.Root()
	if err != nil {
		return err
	}
	if printed, err := exec.CommandContext(ctx, "go", "-C", root, "mod", "download").CombinedOutput(); err != nil {
		return errors.Join(err, errors.New(string(printed)))
	}
	tools := append(sandbox.Servers(), garden.APIServer, sandbox.Prometheus, newest.program)
	if withOldest {
		if _, err := sb.Binaries(ctx, oldest.kubernetes, true); err != nil {
			return err
		}
		tools = append(tools, oldest.program)
	} else {
		fmt.Fprintln(os.Stderr, "NEWEST_ONLY=1 leaves out the 1.21 shoot and cloud-controller-manager", oldest.tagPrefix)
	}
	for _, tool := range tools {
		if _, err := sb.Tool(ctx, tool); err != nil {
			return err
		}
	}
	for _, name := range []string{sandbox.ExtensionProgram, admissionProgram, "ccmctl"} {
		if _, err := sb.Build(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

func TestE2E(t *testing.T) {
	klog.SetLogger(GinkgoLogr)
	Run(t, "End to end")
}

var _ = BeforeSuite(func() {
	sb = New()
	runner = program.NewRunner(sb)
	Expect(isolation.ResolveToLoopback(Must(sb.WriteFile("hosts", nil)), admissionHost)).To(Succeed())
})

var _ = LogFailures(&sb)

var _ = program.LogTails(&runner)

// The steps share one landscape. The faults come while the other shoots wait for their routes, which upstream
// writes only every 30 seconds.
var _ = Describe("The whole path", Ordered, func() {
	l := &landscape{}
	BeforeAll(l.start)
	JustAfterEach(l.logWarnings)

	Describe("in the garden", l.admitsShoots)
	Describe("on the seed", l.installsTheExtension)
	Describe("on new nodes", l.initialisesNodes)
	Describe("at first", l.servesLoadBalancers)
	Describe("with a planted fault", l.catchesFaults)
	Describe("for the owner", l.servesTheOwner)
	Describe("later", l.followsMachines)
	Describe("at the end", l.releasesEverything)
})
