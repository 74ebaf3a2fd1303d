package manual_test

import (
	"context"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// terminal runs commands as a reader would. It has only ccmctl and kubectl, and none of the user's settings.
type terminal struct {
	registry    registry
	kubeconfigs kubeconfigs
	env         []string
}

// kubeconfigs holds the paths of the files that give access to the sandbox.
type kubeconfigs struct {
	// contexts make up $KUBECONFIG.
	contexts []string
	// files are copied into each example's folder, under the name that is their key.
	files map[string]string
}

func newTerminal(ctx context.Context, registry registry, access kubeconfigs) *terminal {
	GinkgoHelper()
	programs, proxy := GinkgoT().TempDir(), startRefusingProxy()
	Expect(os.Symlink(Must(sb.Build(ctx, "ccmctl")), filepath.Join(programs, "ccmctl"))).To(Succeed())
	Expect(os.Symlink(Must(sb.Tool(ctx, sandbox.Kubectl)), filepath.Join(programs, "kubectl"))).To(Succeed())
	return &terminal{registry: registry, kubeconfigs: access, env: []string{
		"PATH=" + programs,
		"HOME=" + GinkgoT().TempDir(),
		"KUBECONFIG=" + strings.Join(access.contexts, string(os.PathListSeparator)),
		"HTTP_PROXY=" + proxy,
		"HTTPS_PROXY=" + proxy,
	}}
}

// startRefusingProxy returns the URL of a proxy that fails the spec. Go's programs send it every request that is not
// for loopback, so no example can reach a real registry.
func startRefusingProxy() string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		defer GinkgoRecover()
		w.WriteHeader(http.StatusForbidden)
		Fail("The example has asked for " + request.Host + ". Give it an overwrite that takes its images from " + shownRegistry)
	}))
	DeferCleanup(server.Close)
	return server.URL
}

// newFolder returns a folder with the files that examples name.
func (t *terminal) newFolder() string {
	GinkgoHelper()
	folder := GinkgoT().TempDir()
	t.copyFiles(os.DirFS(filepath.Join(Must(sandbox.Root()), "example")), filepath.Join(folder, "example"))
	t.copyFiles(os.DirFS("testdata"), folder)
	for name, path := range t.kubeconfigs.files {
		Expect(os.WriteFile(filepath.Join(folder, name), Must(os.ReadFile(path)), 0o600)).To(Succeed())
	}
	return folder
}

func (t *terminal) copyFiles(from fs.FS, to string) {
	GinkgoHelper()
	Expect(fs.WalkDir(from, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, path), 0o700)
		default:
			return os.WriteFile(filepath.Join(to, path), []byte(t.registry.toLoopback(string(Must(fs.ReadFile(from, path))))), 0o600)
		}
	})).To(Succeed())
}

// run returns stdout and stderr together, as a terminal shows them.
func (t *terminal) run(ctx context.Context, folder, command string) (output string, exitCode int) {
	GinkgoHelper()
	shell := exec.CommandContext(ctx, "bash", "-o", "pipefail", "-c", t.registry.toLoopback(command))
	shell.Dir, shell.Env = folder, t.env
	printed, err := shell.CombinedOutput()
	Expect(shell.ProcessState).NotTo(BeNil(), "starting bash: %v", err)
	return t.registry.toShown(string(printed)), shell.ProcessState.ExitCode()
}
