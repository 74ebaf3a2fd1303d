package sandbox

import (
	"bytes"
	"context"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"
)

const (
	serversModule    = "test/servers"
	progressInterval = 20 * time.Second
)

// Tool is a program that a tool directive in a go.mod pins.
type Tool struct {
	Name string
	// Module is the folder of that go.mod within the checkout. Empty means the main module.
	Module  string
	Package string
	// Tags are build tags, separated by commas.
	Tags string
}

// Tools that tests run.
var (
	Helm    = Tool{Name: "helm", Module: serversModule, Package: "helm.sh/helm/v4/cmd/helm"}
	Kubectl = kubernetesTool("kubectl")
	// Prometheus is built with static targets only, because its other kinds of discovery bring in every cloud's SDK.
	Prometheus = Tool{Name: "prometheus", Module: serversModule, Package: "github.com/prometheus/prometheus/cmd/prometheus", Tags: "remove_all_sd"}
)

var (
	etcd              = Tool{Name: "etcd", Module: serversModule, Package: "go.etcd.io/etcd/server/v3"}
	apiServer         = kubernetesTool("kube-apiserver")
	controllerManager = kubernetesTool("kube-controller-manager")
	scheduler         = kubernetesTool("kube-scheduler")
	resourceManager   = Tool{Name: "gardener-resource-manager", Package: gardenerModule + "/cmd/gardener-resource-manager"}
)

func kubernetesTool(name string) Tool {
	return Tool{Name: name, Module: serversModule, Package: "k8s.io/kubernetes/cmd/" + name}
}

// APIServerTools returns the tools that a bare API server consists of.
func APIServerTools() []Tool { return []Tool{etcd, apiServer} }

// Servers returns the tools that seeds and shoots consist of.
func Servers() []Tool { return []Tool{etcd, apiServer, controllerManager, scheduler, resourceManager} }

// BuildTools builds every tool of this package that the cache lacks.
func (s *Sandbox) BuildTools(ctx context.Context) error {
	for _, tool := range append(Servers(), Kubectl, Helm, Prometheus) {
		if _, err := s.Tool(ctx, tool); err != nil {
			return err
		}
	}
	return nil
}

// Tool returns the path of a tool in the cache that all checkouts share. It builds each version once.
func (s *Sandbox) Tool(ctx context.Context, tool Tool) (string, error) {
	version, err := s.pinnedVersion(ctx, tool)
	if err != nil {
		return "", err
	}
	dir, err := cachePath("tools", tool.Name+"@"+version)
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, tool.Name), fillOnce(ctx, dir, func(partial string) error {
		s.say("Building %s %s, which is needed only once", tool.Name, version)
		// Kubernetes' programs learn their version from the linker. The others ignore this.
		stamp := "-X k8s.io/component-base/version.gitVersion=" + version
		progress := &buildProgress{sandbox: s, name: tool.Name}
		defer progress.report()()
		_, err := s.goCommand(ctx, tool.Module, progress,
			"build", "-v", "-tags="+tool.Tags, "-ldflags=-s -w "+stamp, "-o", filepath.Join(partial, tool.Name), tool.Package)
		return err
	})
}

var pinnedVersions sync.Map

// pinnedVersion returns the version of the module that holds the tool.
func (s *Sandbox) pinnedVersion(ctx context.Context, tool Tool) (string, error) {
	if version, ok := pinnedVersions.Load(tool); ok {
		return version.(string), nil
	}
	progress := &buildProgress{sandbox: s, name: tool.Name}
	defer progress.report()()
	version, err := s.goCommand(ctx, tool.Module, progress, "list", "-find", "-f", "{{.Module.Version}}", tool.Package)
	if err == nil {
		pinnedVersions.Store(tool, version)
	}
	return version, err
}

// buildProgress counts the lines of go build -v: one for each module that it downloads and each package that it compiles.
type buildProgress struct {
	sandbox *Sandbox
	name    string
	lines   atomic.Int64
}

func (p *buildProgress) Write(printed []byte) (int, error) {
	p.lines.Add(int64(bytes.Count(printed, []byte("\n"))))
	return len(printed), nil
}

// report says the count from time to time, until stop is called.
func (p *buildProgress) report() (stop func()) {
	ticker, done := time.NewTicker(progressInterval), make(chan struct{})
	go func() {
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				p.sandbox.say("Still building %s: %d downloads and packages so far", p.name, p.lines.Load())
			case <-done:
				return
			}
		}
	}()
	return func() { close(done) }
}
