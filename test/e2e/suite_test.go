//go:build linux

// Package e2e_test follows a Shoot from the garden to a simulated Azure, with Gardener's and upstream's real code
// wherever that can run on one machine. docs/e2e.md says what is real and what is not.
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

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/isolation"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/garden"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const (
	admissionProgram = sandbox.ExtensionProgram + "-admission"
	// probeOnly makes the second run end as soon as its isolation stands.
	probeOnly = "probe"
)

// release is a minor of Kubernetes, with the cloud-controller-manager that is built for it.
type release struct {
	kubernetes string
	// tagPrefix is how the tag of the image that the extension chooses must begin.
	tagPrefix string
	program   sandbox.Tool
}

var (
	oldest = release{"1.21.14", "v1.0.5", controllerManagerIn("test/e2e/ccm-v1.0")}
	newest = release{"1.37.0", "v1.37.", controllerManagerIn("test/e2e")}
	// withOldest is off where the minutes that compile and run v1.0.5 cannot be spared.
	withOldest = os.Getenv("NEWEST_ONLY") != "1"

	sb *sandbox.Sandbox
)

func controllerManagerIn(module string) sandbox.Tool {
	return sandbox.Tool{Name: "cloud-controller-manager", Module: module, Package: "sigs.k8s.io/cloud-provider-azure/cmd/cloud-controller-manager"}
}

// TestMain runs twice. The first run has a network, and fetches and builds everything. The second is isolated, and tests.
func TestMain(m *testing.M) {
	if !isolation.Inside() {
		sandbox.Main(prepareAndRerun)
	}
	if err := isolation.Enter(); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
	if len(os.Args) != 2 || os.Args[1] != probeOnly {
		m.Run()
	}
}

func prepareAndRerun(ctx context.Context) error {
	if err := isolation.Rerun(ctx, probeOnly); err != nil {
		return fmt.Errorf("the isolation cannot be set up, so no cloud-controller-manager was started. See docs/e2e.md for what it needs: %w", err)
	}
	if err := sandbox.With(os.Stderr, func(sb *sandbox.Sandbox) error { return prepare(ctx, sb) }); err != nil {
		return err
	}
	if err := os.Setenv("GOPROXY", "off"); err != nil {
		return err
	}
	return isolation.Rerun(ctx, os.Args[1:]...)
}

func prepare(ctx context.Context, sb *sandbox.Sandbox) error {
	root, err := sandbox.Root()
	if err != nil {
		return err
	}
	if printed, err := exec.CommandContext(ctx, "go", "-C", root, "mod", "download").CombinedOutput(); err != nil {
		return errors.Join(err, errors.New(string(printed)))
	}
	tools := append(sandbox.Servers(), garden.APIServer, newest.program)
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
	for _, name := range []string{sandbox.ExtensionProgram, admissionProgram} {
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
	DeferCleanup(func() {
		for _, p := range programs {
			p.kill()
		}
	})
	Expect(isolation.ResolveToLoopback(Must(sb.WriteFile("hosts", nil)), admissionHost)).To(Succeed())
})

var _ = LogFailures(&sb)

var _ = JustAfterEach(func() {
	if CurrentSpecReport().Failed() {
		for _, p := range programs {
			GinkgoWriter.Println(p.tail())
		}
	}
})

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
	Describe("later", l.followsMachines)
	Describe("at the end", l.releasesEverything)
})
