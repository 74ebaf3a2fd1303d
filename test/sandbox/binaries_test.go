package sandbox_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("Finding binaries", func() {
	var (
		sb          *sandbox.Sandbox
		said        *gbytes.Buffer
		cache, path string
	)
	script := func(dir, name, body string) {
		GinkgoHelper()
		Expect(os.MkdirAll(dir, 0o755)).To(Succeed())
		Expect(os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\nPATH=/usr/bin:/bin\n"+body+"\n"), 0o755)).To(Succeed())
	}
	assets := func(version string) string {
		dir := GinkgoT().TempDir()
		script(dir, "kube-apiserver", "echo Kubernetes v"+version)
		GinkgoT().Setenv("KUBEBUILDER_ASSETS", dir)
		return dir
	}
	cached := func(version string) string {
		dir := filepath.Join(cache, "servers", version, "bin")
		script(dir, "kube-apiserver", "")
		return dir
	}
	// The installers are played by scripts, which leave their arguments in place of a kube-apiserver.
	micromamba := func() {
		script(path, "micromamba", `case $1 in
search) echo '{"result": {"pkgs": [{"version": "1.25.3"}, {"version": "1.34.1"}, {"version": "1.34.3"}]}}' ;;
create) mkdir -p "$5/bin" && echo "$@" > "$5/bin/kube-apiserver" ;;
esac`)
	}
	installedWith := func(binaries sandbox.Binaries) string {
		return string(Must(os.ReadFile(filepath.Join(binaries.Dir, "kube-apiserver"))))
	}

	BeforeEach(func() {
		sb, said = newSandbox()
		cache, path = GinkgoT().TempDir(), GinkgoT().TempDir()
		GinkgoT().Setenv("SANDBOX_CACHE", cache)
		GinkgoT().Setenv("PATH", path)
		GinkgoT().Setenv("KUBEBUILDER_ASSETS", "")
		script(path, "setup-envtest", `case $1 in
list) echo '(available)  v1.24.2  linux/amd64'; echo '(available)  v1.34.1  linux/amd64' ;;
use) mkdir -p "$6/$2" && echo "$@" > "$6/$2/kube-apiserver" && echo "$6/$2" ;;
esac`)
	})

	It("prefers KUBEBUILDER_ASSETS to the cache", func(ctx context.Context) {
		dir := assets("1.34.0")
		cached("1.34.3")
		binaries := Must(sb.Binaries(ctx, "1.34", false))
		Expect(binaries.Dir).To(Equal(dir))
		Expect(binaries.Version.String()).To(Equal("1.34.0"))
		Expect(said.Contents()).To(BeEmpty())
	})

	It("takes the cache when KUBEBUILDER_ASSETS holds another minor, and installs nothing", func(ctx context.Context) {
		assets("1.33.0")
		micromamba()
		dir := cached("1.34.1")
		Expect(sb.Binaries(ctx, "1.34", false)).To(HaveField("Dir", dir))
		Expect(said.Contents()).To(BeEmpty())
	})

	It("uses setup-envtest without micromamba, and only once", func(ctx context.Context) {
		binaries := Must(sb.Binaries(ctx, "1.34", false))
		Expect(installedWith(binaries)).To(HavePrefix("use 1.34.1 "))
		Expect(sb.Binaries(ctx, "1.34", false)).To(HaveField("Dir", binaries.Dir))
		Expect(string(said.Contents())).To(Equal("Installing etcd and Kubernetes 1.34.1 with setup-envtest\n"))
	})

	if runtime.GOOS == "linux" {
		It("prefers micromamba, with the newest patch from conda-forge alone", func(ctx context.Context) {
			micromamba()
			Expect(installedWith(Must(sb.Binaries(ctx, "1.34", false)))).
				To(HaveSuffix("kubernetes-server=1.34.3 etcd --override-channels --channel=conda-forge\n"))
		})
	}

	It("says so when it takes the nearest minor", func(ctx context.Context) {
		assets("1.34.0")
		Expect(Must(sb.Binaries(ctx, "1.21", false)).Version.String()).To(Equal("1.24.2"))
		Expect(said).To(gbytes.Say("Using Kubernetes 1.24.2 in place of 1.21: setup-envtest does not offer it"))
	})

	It("makes do with what is there when nothing can be downloaded", func(ctx context.Context) {
		dir := assets("1.34.0")
		script(path, "setup-envtest", "echo no network >&2; exit 1")
		Expect(sb.Binaries(ctx, "1.21", false)).To(HaveField("Dir", dir))
		Expect(said).To(gbytes.Say(`(?s)Using Kubernetes 1.34.0 in place of 1.21: .*no network`))
	})

	It("refuses another minor when asked for an exact one", func(ctx context.Context) {
		Expect(sb.Binaries(ctx, "1.21", true)).Error().To(MatchError(sandbox.ErrVersionUnavailable))
	})

	It("names the remedy when there are no binaries at all", func(ctx context.Context) {
		script(path, "setup-envtest", "exit 1")
		Expect(sb.Binaries(ctx, "1.34", false)).Error().To(MatchError(ContainSubstring("set KUBEBUILDER_ASSETS")))
	})

	It("keeps nothing of an installation that failed", func(ctx context.Context) {
		script(path, "micromamba", `mkdir -p "$5/bin"; exit 1`)
		Expect(errorOf(sb.Tool(ctx, sandbox.Helm))).To(MatchError(ContainSubstring("exit status 1")))
		Expect(filepath.Join(cache, "tools", "helm")).NotTo(BeADirectory())
	})
})
