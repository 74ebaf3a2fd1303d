//go:build linux

package upgrade_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/isolation"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/program"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/upgrade"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var (
	fromFlag  = flag.String("from", "", "the image that builds up the shoots")
	toFlag    = flag.String("to", "", "the image that takes them over")
	plainHTTP = flag.Bool("plain-http", false, "accept registries without TLS")
	junitPath = flag.String("junit", "", "also write the report to this file, as JUnit XML")
	selfTest  = flag.Bool("self-test", false, "test the comparison itself, with the pinned cloud-controller-manager on both sides")
	// fetched is how the first run of the suite tells the isolated one what it has unpacked.
	fetched = flag.String("fetched", "", "set by the suite itself")

	report upgrade.Result
	sb     *sandbox.Sandbox
	runner *program.Runner
)

func TestMain(m *testing.M) { isolation.Main(m, prepare) }

func prepare(ctx context.Context, sb *sandbox.Sandbox) ([]string, error) {
	flag.Parse()
	if *selfTest {
		reference, stop, err := servePinnedProgram(ctx, sb)
		if err != nil {
			return nil, err
		}
		defer stop()
		*fromFlag, *toFlag = reference, reference
	}
	if *fromFlag == "" || *toFlag == "" {
		return nil, errors.New("name both images: make qualify-upgrade FROM=REFERENCE TO=REFERENCE")
	}

	var images upgrade.Result
	var err error
	if images.From, err = fetch(ctx, sb, "FROM", *fromFlag); err != nil {
		return nil, err
	}
	if images.To, err = fetch(ctx, sb, "TO", *toFlag); err != nil {
		return nil, err
	}
	for _, tool := range sandbox.APIServerTools() {
		if _, err := sb.Tool(ctx, tool); err != nil {
			return nil, err
		}
	}
	encoded, err := json.Marshal(images)
	return []string{"-fetched=" + string(encoded)}, err
}

func fetch(ctx context.Context, sb *sandbox.Sandbox, side, reference string) (upgrade.Candidate, error) {
	fmt.Fprintln(os.Stderr, "Pulling", reference)
	root := filepath.Join(sb.Dir, side)
	if err := os.Mkdir(root, 0o700); err != nil {
		return upgrade.Candidate{}, err
	}
	candidate, err := upgrade.Fetch(ctx, reference, *plainHTTP, root)
	if err != nil {
		return candidate, fmt.Errorf("%s=%s: %w", side, reference, err)
	}
	return candidate, nil
}

func TestUpgrade(t *testing.T) {
	if err := json.Unmarshal([]byte(*fetched), &report); err != nil {
		t.Fatal(err)
	}
	Run(t, "Upgrade of the cloud-controller-manager")

	fmt.Print("\n", report, "\n")
	if *junitPath != "" {
		if err := report.WriteJUnit(*junitPath); err != nil {
			t.Fatal(err)
		}
	}
	if !report.Passed() {
		t.Fail()
	}
}

var _ = BeforeSuite(func() {
	sb = New()
	runner = program.NewRunner(sb)
})

var _ = Describe("An upgrade", Ordered, func() {
	shoots := make([]*upgrade.Shoot, 2)
	// Most of each step is waiting, so the shoots take it together.
	each := func(step func(i int)) { Together(func() { step(0) }, func() { step(1) }) }

	BeforeAll(func(ctx context.Context) {
		minor := max(report.From.Release.Minor, report.To.Release.Minor)
		each(func(i int) { shoots[i] = upgrade.NewShoot(ctx, sb, runner, minor, i == 0) })
	})

	ReportAfterEach(func(spec SpecReport) {
		if spec.Failed() && report.Outcomes == nil {
			report.Aborted = spec.FailureMessage()
		}
	})

	Describe("runs", func() {
		LogFailures(&sb)
		program.LogTails(&runner)

		It("the first program, which builds up the shoots", func(ctx context.Context) {
			each(func(i int) { shoots[i].BuildUp(ctx, shoots[i].Deploy(ctx, report.From), report.From) })
		})

		It("the second program, which takes them over", func(ctx context.Context) {
			outcomes := make([]upgrade.Outcome, len(shoots))
			each(func(i int) { outcomes[i] = shoots[i].TakeOver(ctx, shoots[i].Deploy(ctx, report.To), report.To) })
			report.Outcomes = outcomes
		})
	})

	It("keeps every address, rule and route", func() {
		if !report.Passed() {
			Fail("See the report below.")
		}
	})

	if *selfTest {
		Describe("to the same program", func() { judgesTheSameProgram(func() *upgrade.Shoot { return shoots[0] }) })
	}
})
