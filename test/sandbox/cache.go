package sandbox

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/internal/platform"
)

// cachePath returns a path in the cache that all checkouts share. SANDBOX_CACHE moves it.
func cachePath(elements ...string) (string, error) {
	root := os.Getenv("SANDBOX_CACHE")
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		root = filepath.Join(user, projectName)
	}
	return filepath.Abs(filepath.Join(append([]string{root}, elements...)...))
}

// fillOnce makes the folder dir with fill, unless it exists. The folder appears complete or not at all.
func fillOnce(ctx context.Context, dir string, fill func(partial string) error) error {
	if exists(dir) {
		return nil
	}
	return locked(ctx, dir, func() error {
		if exists(dir) {
			return nil
		}
		partial := hiddenSibling(dir, ".partial")
		if err := os.RemoveAll(partial); err != nil {
			return err
		}
		if err := fill(partial); err != nil {
			return errors.Join(err, os.RemoveAll(partial))
		}
		return os.Rename(partial, dir)
	})
}

// locked runs do while no other process or goroutine does so for the same path.
func locked(ctx context.Context, path string, do func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	lock, err := os.Create(hiddenSibling(path, ".lock"))
	if err != nil {
		return err
	}
	defer lock.Close()

	// The holder may be at a first build, so the usual limit on waits does not apply.
	for platform.TryLock(lock) != nil {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollInterval):
		}
	}
	return do()
}

func hiddenSibling(path, suffix string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+suffix)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
