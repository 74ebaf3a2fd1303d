// Package store keeps the agent's files. A file is always replaced in one step, so that a reader, or the agent after
// a power cut, finds the old content or the new.
package store

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/host"
)

// The files and directories in the agent's directory.
const (
	// Kubeconfig is the service's kubeconfig. It holds the CAs and refers to Token.
	Kubeconfig = "kubeconfig"
	// Token is the service's token.
	Token = "token"
	// Logs is the directory of all logs.
	Logs = "logs"

	configFile  = "config.json"
	stateFile   = "state.json"
	executables = "bin"
	unfinished  = "tmp"
)

// Store is the agent's directory.
type Store struct {
	files host.Files
}

// New returns the host's store, without touching it.
func New(files host.Files) Store {
	return Store{files: files}
}

// Path returns the full path of a file in the store.
func (s Store) Path(name ...string) string {
	return filepath.Join(s.files.Dir(), filepath.Join(name...))
}

// Log returns the path of a service's log.
func (s Store) Log(service string) string {
	return s.Path(Logs, service+".log")
}

// Prepare creates the directories. The top one is protected first, so that nothing in it is ever open to others.
func (s Store) Prepare() error {
	if err := os.MkdirAll(s.Path(), 0o700); err != nil {
		return err
	}
	if err := s.files.Protect(s.Path()); err != nil {
		return fmt.Errorf("restricting access to %s: %w", s.Path(), err)
	}
	for _, dir := range []string{executables, Logs, unfinished} {
		if err := os.MkdirAll(s.Path(dir), 0o700); err != nil {
			return err
		}
	}
	return nil
}

// Read returns a file's content, which is empty if the file does not exist.
func (s Store) Read(name string) ([]byte, error) {
	data, err := os.ReadFile(s.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// Write replaces a file, unless it has that content already.
func (s Store) Write(name string, data []byte) error {
	if old, err := s.Read(name); err == nil && bytes.Equal(old, data) {
		return nil
	}
	staged, err := s.stage(func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
	if err != nil {
		return err
	}
	return s.files.Rename(staged, s.Path(name))
}

// Remove deletes files, and ignores those that do not exist.
func (s Store) Remove(names ...string) error {
	var errs []error
	for _, name := range names {
		if _, err := os.Lstat(s.Path(name)); !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, s.files.Remove(s.Path(name)))
		}
	}
	return errors.Join(errs...)
}

// Destroy deletes the store. It goes on after a failure, so that a file in use does not keep the token on disk.
func (s Store) Destroy() error {
	return s.removeTree(".")
}

func (s Store) removeTree(dir string) error {
	entries, err := os.ReadDir(s.Path(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if name := filepath.Join(dir, entry.Name()); entry.IsDir() {
			err = errors.Join(err, s.removeTree(name))
		} else {
			err = errors.Join(err, s.Remove(name))
		}
	}
	if err != nil {
		return err
	}
	return s.Remove(dir)
}

// stage writes a temporary file, syncs it to the disk, and returns its path.
func (s Store) stage(fill func(io.Writer) error) (string, error) {
	file, err := os.CreateTemp(s.Path(unfinished), "")
	if err != nil {
		return "", err
	}
	if err := errors.Join(fill(file), file.Sync(), file.Close()); err != nil {
		_ = s.files.Remove(file.Name()) // If this fails, Prune deletes the file later.
		return "", err
	}
	return file.Name(), nil
}
