//go:build linux

package upgrade_test

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	ccmcomponent "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/layers"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/layers/imagetest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/azure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/isolation"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/program"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/upgrade"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const platform = "linux/" + runtime.GOARCH

// varRun is a link that upstream's base images have, and that the pod's mounts lie behind.
var varRun = imagetest.Symlink("var/run", "/run")

// servePinnedProgram packs the cloud-controller-manager of make e2e, and serves it from a registry on loopback. Its
// tag names no release, so that the release is taken from the program.
func servePinnedProgram(ctx context.Context, sb *sandbox.Sandbox) (reference string, stop func(), err error) {
	path, err := sb.Tool(ctx, ccm.PinnedIn("test/e2e"))
	if err != nil {
		return "", nil, err
	}
	executable, err := os.ReadFile(path)
	if err != nil {
		return "", nil, err
	}
	image, err := imagetest.Image(platform, v1.Config{},
		imagetest.Layer{varRun},
		imagetest.Layer{imagetest.Executable("usr/bin/ccm", executable), imagetest.Symlink(ccmcomponent.Executable, "/usr/bin/ccm")})
	if err != nil {
		return "", nil, err
	}
	registry := imagetest.StartRegistry()
	reference = registry.Listener.Addr().String() + "/ccm:pinned"
	return reference, registry.Close, imagetest.Push(reference, image)
}

// selfTestOf adds specs that only make test-qualify-upgrade runs.
func selfTestOf(subject string, specs func()) bool {
	return Describe(subject, Offset(1), func() {
		if *selfTest {
			specs()
		}
	})
}

func judgesTheSameProgram(shootWithZones func() *upgrade.Shoot) {
	program.LogTails(&runner)

	It("has served each kind of Service, and shows no change", func() {
		Expect(report.Outcomes).To(HaveEach(And(
			HaveField("Services", 11), HaveField("Changes", BeEmpty()), HaveField("Failing", BeEmpty()), HaveField("FailedBefore", BeEmpty()),
		)))
		built := shootWithZones().Cloud.History()[0]
		Expect(built.Vital).To(ContainElements(
			HavePrefix("DNS name qualify-upgrade."),
			MatchRegexp(`^frontend \S+-internal/\S+: 10\.250\.`),
			MatchRegexp(`^security rule \S+: Deny \* 203\.0\.113\.1:`),
			MatchRegexp(`^security rule \S+: Deny \* 10\.250\.`),
			MatchRegexp(`^load-balancing rule \S+: Tcp 203\.0\.113\.1:53$`),
			MatchRegexp(`^load-balancing rule \S+: Udp 203\.0\.113\.1:53$`),
			HaveSuffix("100.96.2.0/24 via 10.250.0.12"),
			MatchRegexp(`^member of pool \S+: 10\.250\.0\.12$`),
		))
		Expect(built.Resources).To(ContainElement(ContainSubstring(`"protocol":"Https"`)))
	})

	It("catches a planted change", func(ctx context.Context) {
		s := shootWithZones()
		pod := s.Deploy(ctx, report.To)
		// The program now looks for its load balancers and addresses under other names, and cannot make an internal one.
		command := pod.Spec.Containers[0].Command
		command[slices.IndexFunc(command, func(arg string) bool { return strings.HasPrefix(arg, "--cluster-name=") })] = "--cluster-name=planted"
		s.Cloud.Refuse(azure.Fault{Path: "/subnets/", Status: http.StatusForbidden, Code: "AuthorizationFailed"})

		planted := upgrade.Result{From: report.From, To: report.To, Outcomes: []upgrade.Outcome{s.TakeOver(ctx, pod, report.To)}}
		GinkgoWriter.Println(planted)
		Expect(planted.Passed()).To(BeFalse())
		Expect(planted.Outcomes[0]).To(And(
			HaveField("Changes", ContainElements(
				And(HaveField("Resource", "publicIPAddresses/planted-{public}"), HaveField("Kind", "created")),
				And(HaveField("Resource", HavePrefix("networkSecurityGroups/")), HaveField("Kind", "changed")),
			)),
			HaveField("Losses", ContainElements(
				HavePrefix("address of Service default/public: 203.0.113."),
				MatchRegexp(`^security rule \S+: Allow `),
			)),
			HaveField("Failing", ContainElement(And(HavePrefix("default/internal: "), ContainSubstring("AuthorizationFailed")))),
			HaveField("Faults", BeEmpty()),
		))
	})
}

var _ = selfTestOf("An image", func() {
	// shellLayer holds this machine's shell, which is not static, with its loader and libraries.
	shellLayer := func(ctx context.Context, path string) imagetest.Layer {
		GinkgoHelper()
		layer := imagetest.Layer{imagetest.Executable(path, Must(os.ReadFile("/bin/sh")))}
		libraries := regexp.MustCompile(`/\S+`).FindAllString(string(Must(exec.CommandContext(ctx, "ldd", "/bin/sh").Output())), -1)
		Expect(libraries).NotTo(BeEmpty())
		for _, library := range libraries {
			layer = append(layer, imagetest.Executable(library, Must(os.ReadFile(library))))
		}
		return layer
	}

	It("is not unpacked if it holds another program", func(ctx context.Context) {
		registry := imagetest.StartRegistry()
		DeferCleanup(registry.Close)
		reference, root := registry.Listener.Addr().String()+"/ccm:v1.37.6", GinkgoT().TempDir()
		Expect(imagetest.Push(reference, Must(imagetest.Image(platform, v1.Config{}, shellLayer(ctx, ccmcomponent.Executable))))).To(Succeed())

		Expect(upgrade.Fetch(ctx, reference, false, root)).Error().To(MatchError(ContainSubstring("is not cloud-controller-manager")))
		Expect(os.ReadDir(root)).To(BeEmpty())
	})

	It("is the root of its container, with its own libraries, and its links lead nowhere else", func(ctx context.Context) {
		outside, root, volume := GinkgoT().TempDir(), GinkgoT().TempDir(), GinkgoT().TempDir()
		files := Must(layers.Open(Must(imagetest.Image(platform, v1.Config{},
			imagetest.Layer{imagetest.Symlink("var/run", outside)}, shellLayer(ctx, "shell"))), layers.MaxFileSize))
		DeferCleanup(files.Close)
		Expect(upgrade.Unpack(files, root)).To(Succeed())
		Expect(os.WriteFile(filepath.Join(volume, "token"), []byte("mounted\n"), 0o600)).To(Succeed())

		log := Must(os.Create(filepath.Join(GinkgoT().TempDir(), "log")))
		DeferCleanup(log.Close)
		container := Must(isolation.Start(isolation.Spec{
			Root:    root,
			Command: []string{"/shell", "-c", `read line </var/run/secrets/token; echo "$line"; test -e /etc/passwd || echo alone`},
			Mounts:  []isolation.Mount{{Source: volume, Target: "/var/run/secrets"}},
			Log:     log,
		}))
		Eventually(container.Exited()).Should(BeClosed())
		Expect(os.ReadFile(log.Name())).To(BeEquivalentTo("mounted\nalone\n"))
		Expect(os.ReadDir(outside)).To(BeEmpty())
	})
})
