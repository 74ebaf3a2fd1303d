package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
)

// ErrVersionUnavailable is returned when an exact minor was asked for and only others can be had.
var ErrVersionUnavailable = errors.New("this version of Kubernetes is not available")

// Binaries is a folder with etcd, kube-apiserver and perhaps kube-controller-manager.
type Binaries struct {
	Dir string
	// Version is that of the kube-apiserver, such as 1.34.3.
	Version *version.Version
}

func (b Binaries) path(program string) string { return filepath.Join(b.Dir, program) }

// Binaries finds the servers for a Kubernetes minor such as "1.34"; a patch number is ignored. It looks in
// KUBEBUILDER_ASSETS, then in its cache, then installs them. Where that minor cannot be had it takes the nearest one
// and says so, unless exact is set.
func (s *Sandbox) Binaries(ctx context.Context, minor string, exact bool) (Binaries, error) {
	wanted, err := version.ParseGeneric(minor)
	if err != nil {
		return Binaries{}, fmt.Errorf("reading the Kubernetes version: %w", err)
	}
	distance := func(b Binaries) int {
		difference := int(b.Version.Minor()) - int(wanted.Minor())
		return max(difference, -difference)
	}

	candidates, err := s.localBinaries(ctx)
	if err != nil {
		return Binaries{}, err
	}
	if i := slices.IndexFunc(candidates, func(b Binaries) bool { return distance(b) == 0 }); i >= 0 {
		return candidates[i], nil
	}

	source := s.serverSource()
	offered, reason := s.offeredBy(ctx, source)
	if ctx.Err() != nil {
		return Binaries{}, ctx.Err()
	}
	if reason == nil {
		reason = fmt.Errorf("%s does not offer it", source.name)
	}
	slices.SortFunc(offered, newestFirst)
	for _, v := range offered {
		candidates = append(candidates, Binaries{Version: v})
	}
	if len(candidates) == 0 {
		return Binaries{}, fmt.Errorf("found no kube-apiserver; set KUBEBUILDER_ASSETS to a folder with etcd and kube-apiserver: %w", reason)
	}

	nearest := slices.MinFunc(candidates, func(a, b Binaries) int { return cmp.Compare(distance(a), distance(b)) })
	if distance(nearest) != 0 {
		if exact {
			return Binaries{}, fmt.Errorf("%s: %w: %w", minor, ErrVersionUnavailable, reason)
		}
		s.say("Using Kubernetes %s in place of %s: %v", nearest.Version, minor, reason)
	}
	if nearest.Dir != "" {
		return nearest, nil
	}

	dir, err := cachePath("servers", nearest.Version.String())
	if err != nil {
		return Binaries{}, err
	}
	nearest.Dir = filepath.Join(dir, "bin")
	return nearest, fillOnce(ctx, dir, func(partial string) error {
		s.say("Installing etcd and Kubernetes %s with %s", nearest.Version, source.name)
		return source.install(ctx, nearest.Version, partial)
	})
}

// offeredBy asks the source only once, however many missing minors are looked for.
func (s *Sandbox) offeredBy(ctx context.Context, source serverSource) ([]*version.Version, error) {
	if offered := s.offered.Load(); offered != nil {
		return slices.Clone(*offered), nil
	}
	offered, err := source.versions(ctx)
	if err == nil {
		s.offered.Store(&offered)
	}
	return slices.Clone(offered), err
}

// localBinaries lists what needs no download, in the order of preference.
func (s *Sandbox) localBinaries(ctx context.Context) ([]Binaries, error) {
	servers, err := cachePath("servers")
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(servers)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	var cached []Binaries
	for _, entry := range entries {
		if v, err := version.ParseSemantic(entry.Name()); err == nil {
			cached = append(cached, Binaries{Dir: filepath.Join(servers, entry.Name(), "bin"), Version: v})
		}
	}
	slices.SortFunc(cached, func(a, b Binaries) int { return newestFirst(a.Version, b.Version) })

	assets := Binaries{Dir: os.Getenv("KUBEBUILDER_ASSETS")}
	if assets.Dir == "" {
		return cached, nil
	}
	printed, err := s.output(ctx, nil, assets.path("kube-apiserver"), "--version")
	if err == nil {
		assets.Version, err = version.ParseGeneric(strings.TrimPrefix(printed, "Kubernetes "))
	}
	if err != nil {
		return nil, fmt.Errorf("KUBEBUILDER_ASSETS must name a folder with etcd and kube-apiserver, or be unset: %w", err)
	}
	return append([]Binaries{assets}, cached...), nil
}

func newestFirst(a, b *version.Version) int {
	return slices.Compare(b.Components(), a.Components())
}
