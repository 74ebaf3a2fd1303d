package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
)

const (
	projectName    = "gardener-extension-azure-cloud-provider"
	gardenerModule = "github.com/gardener/gardener"
)

// Root returns the top folder of the checkout that holds the working directory.
func Root() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for !exists(filepath.Join(dir, "test", "sandbox", "build.go")) {
		if dir == filepath.Dir(dir) {
			return "", errors.New("the sandbox builds from source; run this inside a checkout of " + projectName)
		}
		dir = filepath.Dir(dir)
	}
	return dir, nil
}

var built sync.Map

// Build compiles the program in cmd/<name> into bin/, once for each process, and returns its path.
func (s *Sandbox) Build(ctx context.Context, name string) (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	path := filepath.Join(root, "bin", name)
	return path, locked(ctx, path, func() error {
		if _, done := built.Load(path); done {
			return nil
		}
		if err := s.goBuild(ctx, "./cmd/"+name, path); err != nil {
			return err
		}
		built.Store(path, true)
		return nil
	})
}

func (s *Sandbox) goBuild(ctx context.Context, pkg, path string) error {
	s.say("Building %s", filepath.Base(path))
	_, err := s.goCommand(ctx, "build", "-ldflags=-s -w", "-o", path, pkg)
	return err
}

// goCommand runs go in the main module, also when the caller lives in a nested one.
func (s *Sandbox) goCommand(ctx context.Context, args ...string) (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	return s.output(ctx, []string{"CGO_ENABLED=0"}, "go", append([]string{"-C", root}, args...)...)
}

type module struct{ Version, Dir string }

func (s *Sandbox) gardener(ctx context.Context) (module, error) {
	var gardener module
	printed, err := s.goCommand(ctx, "mod", "download", "-json", gardenerModule)
	if err != nil {
		return gardener, err
	}
	if err := json.Unmarshal([]byte(printed), &gardener); err != nil {
		return gardener, fmt.Errorf("locating %s: %w", gardenerModule, err)
	}
	return gardener, nil
}

// GardenerDir returns the folder with the source of the Gardener version in go.mod.
func (s *Sandbox) GardenerDir(ctx context.Context) (string, error) {
	gardener, err := s.gardener(ctx)
	return gardener.Dir, err
}

func (s *Sandbox) resourceManagerPath(ctx context.Context) (string, error) {
	const name = "gardener-resource-manager"
	gardener, err := s.gardener(ctx)
	if err != nil {
		return "", err
	}
	dir, err := cachePath("gardener", gardener.Version)
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, name), fillOnce(ctx, dir, func(partial string) error {
		return s.goBuild(ctx, gardenerModule+"/cmd/"+name, filepath.Join(partial, name))
	})
}
