package sandbox_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("Choosing servers", func() {
	var (
		sb          *sandbox.Sandbox
		said        *gbytes.Buffer
		cache, path string
	)
	// A script plays micromamba, and leaves its arguments in place of a kube-apiserver.
	micromamba := func(create string) {
		GinkgoHelper()
		Expect(os.WriteFile(filepath.Join(path, "micromamba"), []byte(`#!/bin/sh
PATH=/usr/bin:/bin
case $1 in
search) echo '{"result": {"pkgs": [{"version": "1.25.3"}, {"version": "1.34.3"}, {"version": "1.34.1"}]}}' ;;
create) mkdir -p "$5/bin" && echo "$@" > "$5/bin/kube-apiserver" && `+create+` ;;
esac
`), 0o755)).To(Succeed())
	}
	chosen := func(ctx context.Context, minor string, exact bool) string {
		GinkgoHelper()
		return Must(sb.Binaries(ctx, minor, exact)).Describe()
	}

	BeforeEach(func() {
		sb, said = newSandbox()
		cache, path = GinkgoT().TempDir(), GinkgoT().TempDir()
		Expect(os.Symlink(Must(exec.LookPath("go")), filepath.Join(path, "go"))).To(Succeed())
		GinkgoT().Setenv("SANDBOX_CACHE", cache)
		GinkgoT().Setenv("PATH", path)
	})

	DescribeTable("serves four minors with Go alone", func(ctx context.Context, minor, served string) {
		Expect(chosen(ctx, minor, false)).To(MatchRegexp(served))
		Expect(chosen(ctx, minor, true)).To(MatchRegexp(served))
		Expect(said.Contents()).To(BeEmpty())
	},
		Entry(nil, "1.37", `^1\.37\.\d+$`),
		Entry(nil, "1.36.4", `^1\.36 \(emulated by 1\.37\.\d+\)$`),
		Entry(nil, "1.34", `^1\.34 \(emulated by 1\.37\.\d+\)$`),
	)

	It("says so when it takes the nearest minor, and installs nothing unasked", func(ctx context.Context) {
		micromamba("true")
		Expect(chosen(ctx, "1.25", false)).To(HavePrefix("1.34 (emulated"))
		Expect(said).To(gbytes.Say(`^Using Kubernetes 1.34 \(emulated by .*\) in place of 1.25\n$`))
		Expect(chosen(ctx, "1.38", false)).To(HavePrefix("1.37."))
	})

	It("names micromamba when an exact minor takes it", func(ctx context.Context) {
		Expect(sb.Binaries(ctx, "1.21", true)).Error().To(And(MatchError(sandbox.ErrVersionUnavailable), MatchError(ContainSubstring("micromamba on PATH"))))
	})

	if runtime.GOOS == "linux" {
		It("installs an exact minor's newest patch from conda-forge alone, and only once", func(ctx context.Context) {
			micromamba("true")
			Expect(chosen(ctx, "1.34", true)).To(Equal("1.34.3"))
			Expect(os.ReadFile(filepath.Join(cache, "servers", "1.34.3", "bin", "kube-apiserver"))).
				To(HaveSuffix("kubernetes-server=1.34.3 etcd --override-channels --channel=conda-forge\n"))

			Expect(os.Remove(filepath.Join(path, "micromamba"))).To(Succeed())
			Expect(chosen(ctx, "1.34", true)).To(Equal("1.34.3"))
			Expect(string(said.Contents())).To(Equal("Installing etcd and Kubernetes 1.34.3 with micromamba\n"))
		})

		It("emulates an exact minor that conda-forge lacks, but takes no other in its place", func(ctx context.Context) {
			micromamba("true")
			Expect(chosen(ctx, "1.35", true)).To(HavePrefix("1.35 (emulated"))
			Expect(sb.Binaries(ctx, "1.24", true)).Error().To(MatchError(sandbox.ErrVersionUnavailable))
		})

		It("keeps nothing of an installation that failed", func(ctx context.Context) {
			micromamba("false")
			Expect(errorOf(sb.Binaries(ctx, "1.25", true))).To(MatchError(ContainSubstring("exit status 1")))
			Expect(filepath.Join(cache, "servers", "1.25.3")).NotTo(BeADirectory())
		})
	}
})
