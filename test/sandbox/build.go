package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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
		s.say("Building %s", name)
		if _, err := s.goCommand(ctx, ".", io.Discard, "build", "-ldflags=-s -w", "-o", path, "./cmd/"+name); err != nil {
			return err
		}
		built.Store(path, true)
		return nil
	})
}

// goCommand runs go in a module of the checkout, whichever module the caller lives in.
func (s *Sandbox) goCommand(ctx context.Context, module string, progress io.Writer, args ...string) (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	return s.output(ctx, []string{"CGO_ENABLED=0"}, progress, "go", append([]string{"-C", filepath.Join(root, module)}, args...)...)
}

// GardenerDir returns the folder with the source of the Gardener version in go.mod.
func (s *Sandbox) GardenerDir(ctx context.Context) (string, error) {
	printed, err := s.goCommand(ctx, ".", io.Discard, "mod", "download", "-json", gardenerModule)
	if err != nil {
		return "", err
	}
	var gardener struct{ Dir string }
	if err := json.Unmarshal([]byte(printed), &gardener); err != nil {
		return "", fmt.Errorf("locating %s: %w", gardenerModule, err)
	}
	return gardener.Dir, nil
}
