package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"k8s.io/apimachinery/pkg/util/version"
)

// condaRelease returns conda-forge's servers for a minor, from the cache if they are there.
func (s *Sandbox) condaRelease(ctx context.Context, minor *version.Version) (Binaries, error) {
	servers, err := cachePath("servers")
	if err != nil {
		return Binaries{}, err
	}
	entries, err := os.ReadDir(servers)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return Binaries{}, err
	}
	var cached []string
	for _, entry := range entries {
		cached = append(cached, entry.Name())
	}

	release := newestPatch(minor, cached)
	if release == nil {
		// conda-forge builds the Kubernetes servers for Linux only.
		if _, err := exec.LookPath("micromamba"); err != nil || runtime.GOOS != "linux" {
			return Binaries{}, fmt.Errorf("%s: %w: it takes Linux, and micromamba on PATH", minorOf(minor), ErrVersionUnavailable)
		}
		offered, err := s.condaVersions(ctx)
		if err != nil {
			return Binaries{}, err
		}
		if release = newestPatch(minor, offered); release == nil {
			return Binaries{}, fmt.Errorf("%s: %w: conda-forge does not offer it", minorOf(minor), ErrVersionUnavailable)
		}
	}

	dir := filepath.Join(servers, release.String())
	return Binaries{Version: release, dir: filepath.Join(dir, "bin")}, fillOnce(ctx, dir, func(partial string) error {
		s.say("Installing etcd and Kubernetes %s with micromamba", release)
		_, err := s.micromamba(ctx, "create", "--yes", "--quiet", "--prefix", partial, "kubernetes-server="+release.String(), "etcd")
		return err
	})
}

// newestPatch returns the minor's newest release among the words, or nil.
func newestPatch(minor *version.Version, words []string) (newest *version.Version) {
	for _, word := range words {
		v, err := version.ParseSemantic(word)
		if err == nil && v.PreRelease() == "" && minorOf(v) == minorOf(minor) && (newest == nil || v.GreaterThan(newest)) {
			newest = v
		}
	}
	return newest
}

// condaVersions asks conda-forge only once, however many minors are looked for.
func (s *Sandbox) condaVersions(ctx context.Context) ([]string, error) {
	if offered := s.offered.Load(); offered != nil {
		return *offered, nil
	}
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
	var offered []string
	for _, pkg := range answer.Result.Pkgs {
		offered = append(offered, pkg.Version)
	}
	s.offered.Store(&offered)
	return offered, nil
}

func (s *Sandbox) micromamba(ctx context.Context, args ...string) (printed string, err error) {
	turn, err := cachePath("micromamba")
	if err != nil {
		return "", err
	}
	// Two micromambas that unpack the same package get in each other's way.
	err = locked(ctx, turn, func() error {
		printed, err = s.output(ctx, nil, io.Discard, "micromamba", append(args, "--override-channels", "--channel=conda-forge")...)
		return err
	})
	return printed, err
}
