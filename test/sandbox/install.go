package sandbox

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
)

const setupEnvtestPackage = "sigs.k8s.io/controller-runtime/tools/setup-envtest@v0.25.2"

// serverSource is a place to download etcd and Kubernetes from.
type serverSource struct {
	name     string
	versions func(context.Context) ([]*version.Version, error)
	// install puts the programs in dir/bin.
	install func(ctx context.Context, v *version.Version, dir string) error
}

func (s *Sandbox) serverSource() serverSource {
	// conda-forge builds the Kubernetes servers for Linux only.
	if runtime.GOOS == "linux" && onPath("micromamba") {
		return serverSource{"micromamba", s.condaVersions, func(ctx context.Context, v *version.Version, dir string) error {
			return s.condaInstall(ctx, dir, "kubernetes-server="+v.String(), "etcd")
		}}
	}
	return serverSource{"setup-envtest", s.envtestVersions, s.envtestInstall}
}

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

func (s *Sandbox) micromamba(ctx context.Context, args ...string) (printed string, err error) {
	turn, err := cachePath("micromamba")
	if err != nil {
		return "", err
	}
	// Two micromambas that unpack the same package get in each other's way.
	err = locked(ctx, turn, func() error {
		printed, err = s.output(ctx, nil, "micromamba", append(args, "--override-channels", "--channel=conda-forge")...)
		return err
	})
	return printed, err
}

func (s *Sandbox) condaInstall(ctx context.Context, dir string, packages ...string) error {
	_, err := s.micromamba(ctx, append([]string{"create", "--yes", "--quiet", "--prefix", dir}, packages...)...)
	return err
}

func (s *Sandbox) condaVersions(ctx context.Context) ([]*version.Version, error) {
	printed, err := s.micromamba(ctx, "search", "--json", "kubernetes-server")
	if err != nil {
		return nil, err
	}
	var answer struct {
		Result struct {
			Pkgs []struct{ Version string }
		}
	}
	if err := json.Unmarshal([]byte(printed), &answer); err != nil {
		return nil, fmt.Errorf("reading the answer of micromamba search: %w", err)
	}
	var words []string
	for _, pkg := range answer.Result.Pkgs {
		words = append(words, pkg.Version)
	}
	return releasesAmong(words), nil
}

func releasesAmong(words []string) []*version.Version {
	var releases []*version.Version
	for _, word := range words {
		if v, err := version.ParseSemantic(word); err == nil && v.PreRelease() == "" {
			releases = append(releases, v)
		}
	}
	return releases
}

func (s *Sandbox) setupEnvtest(ctx context.Context, args ...string) (string, error) {
	program, err := s.Tool(ctx, Tool{Name: "setup-envtest", GoPackage: setupEnvtestPackage})
	if err != nil {
		return "", err
	}
	store, err := cachePath("envtest")
	if err != nil {
		return "", err
	}
	return s.output(ctx, nil, program, append(args, "--bin-dir", store)...)
}

func (s *Sandbox) envtestVersions(ctx context.Context) ([]*version.Version, error) {
	printed, err := s.setupEnvtest(ctx, "list")
	return releasesAmong(strings.Fields(printed)), err
}

func (s *Sandbox) envtestInstall(ctx context.Context, v *version.Version, dir string) error {
	assets, err := s.setupEnvtest(ctx, "use", v.String(), "--print", "path")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return os.Symlink(assets, filepath.Join(dir, "bin"))
}

// Tool is a program and the ways to install it.
type Tool struct {
	Name string
	// CondaPackage is installed from conda-forge where micromamba is on PATH, such as "kubernetes-helm=3".
	CondaPackage string
	// GoPackage is given to `go install` otherwise. It ends in a version.
	GoPackage string
}

// Tools that tests need. Without micromamba, kubectl comes with the servers, so start one first.
var (
	Helm    = Tool{Name: "helm", CondaPackage: "kubernetes-helm=3", GoPackage: "helm.sh/helm/v3/cmd/helm@v3.19.0"}
	Kubectl = Tool{Name: "kubectl", CondaPackage: "kubernetes-client=1.34"}
)

// Tool returns the path of a program, from KUBEBUILDER_ASSETS, the cache or PATH. Otherwise it installs it.
func (s *Sandbox) Tool(ctx context.Context, tool Tool) (string, error) {
	local, err := s.localBinaries(ctx)
	if err != nil {
		return "", err
	}
	dir, err := cachePath("tools", tool.Name)
	if err != nil {
		return "", err
	}
	cached := filepath.Join(dir, "bin", tool.Name)

	var places []string
	for _, binaries := range local {
		places = append(places, binaries.path(tool.Name))
	}
	for _, place := range append(places, cached, tool.Name) {
		if path, err := exec.LookPath(place); err == nil {
			return path, nil
		}
	}

	return cached, fillOnce(ctx, dir, func(partial string) error {
		switch {
		case tool.CondaPackage != "" && onPath("micromamba"):
			s.say("Installing %s with micromamba", tool.Name)
			return s.condaInstall(ctx, partial, tool.CondaPackage)
		case tool.GoPackage != "":
			s.say("Installing %s with go install", tool.Name)
			_, err := s.output(ctx, []string{"CGO_ENABLED=0", "GOBIN=" + filepath.Join(partial, "bin")}, "go", "install", tool.GoPackage)
			return err
		default:
			return fmt.Errorf("%s is missing; put it or micromamba on PATH", tool.Name)
		}
	})
}
