package store

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Executable is a program in the store. Its file is named after its content, so an upgrade never has to replace a
// file that is running, and the previous one is still there to go back to.
type Executable struct {
	Program string `json:"program"`
	SHA256  string `json:"sha256"`
}

// Locate returns the path of an executable.
func (s Store) Locate(executable Executable) string {
	return s.Path(executables, fmt.Sprintf("%s-%.12s.exe", executable.Program, executable.SHA256))
}

// Holds reports whether a path lies among the store's executables.
func (s Store) Holds(path string) bool {
	return strings.EqualFold(filepath.Dir(path), s.Path(executables))
}

// Intact reports whether the executable exists with its content unchanged.
func (s Store) Intact(executable Executable) bool {
	sum, err := Checksum(s.Locate(executable))
	return err == nil && sum == executable.SHA256
}

// Add stores what fill writes as an executable. If fill fails, nothing is stored.
func (s Store) Add(program string, fill func(io.Writer) error) (Executable, error) {
	hash := sha256.New()
	staged, err := s.stage(func(w io.Writer) error { return fill(io.MultiWriter(w, hash)) })
	if err != nil {
		return Executable{}, err
	}
	executable := Executable{Program: program, SHA256: hex.EncodeToString(hash.Sum(nil))}
	if s.Intact(executable) {
		return executable, s.files.Remove(staged)
	}
	return executable, s.files.Rename(staged, s.Locate(executable))
}

// Import copies a file into the store as the given executable, whose checksum it must have.
func (s Store) Import(path string, executable Executable) error {
	added, err := s.Add(executable.Program, func(w io.Writer) error { return copyFile(w, path) })
	if err == nil && added != executable {
		return fmt.Errorf("%s changed while it was copied", path)
	}
	return err
}

// Prune deletes unfinished files, and all executables but those at the given paths.
func (s Store) Prune(keep []string) error {
	var errs []error
	for _, dir := range []string{executables, unfinished} {
		entries, err := os.ReadDir(s.Path(dir))
		errs = append(errs, err)
		for _, entry := range entries {
			name := filepath.Join(dir, entry.Name())
			if !slices.ContainsFunc(keep, func(path string) bool { return strings.EqualFold(path, s.Path(name)) }) {
				errs = append(errs, s.Remove(name))
			}
		}
	}
	return errors.Join(errs...)
}

// Checksum returns a file's SHA-256 in hexadecimal.
func Checksum(path string) (string, error) {
	hash := sha256.New()
	if err := copyFile(hash, path); err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

func copyFile(to io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, file)
	return errors.Join(err, file.Close())
}
