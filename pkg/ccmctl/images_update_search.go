package ccmctl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/registry"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// maxCandidates is how many newer tags of an image are tried, newest first.
const maxCandidates = 20

// updateSearch looks for newer tags of the vector's images.
type updateSearch struct {
	operator plan.Operator
	options  verifyOptions
	upstream bool
}

// currentImage is an image of the vector, with the Kubernetes versions that get it.
type currentImage struct {
	name     string
	choice   images.Choice
	versions []release.Kubernetes
	// asked is the repository in which newer tags are looked for.
	asked string
}

// listBuilds returns the releases in a repository, newest first.
type listBuilds func() ([]imageref.Build, error)

func (s updateSearch) run(ctx context.Context, needed []neededImage) imageUpdates {
	current := s.currentImages(needed)
	lists := map[string]listBuilds{}
	found := make([]imageUpdates, len(current))

	var group errgroup.Group
	group.SetLimit(parallelLookups)
	for i, image := range current {
		if lists[image.asked] == nil {
			lists[image.asked] = sync.OnceValues(func() ([]imageref.Build, error) { return s.list(ctx, image.asked) })
		}
		list := lists[image.asked]
		group.Go(func() error {
			var err error
			if found[i], err = s.search(ctx, image, list); err != nil {
				found[i].Failed = []imageProblem{{image.name, image.choice.Image, err.Error()}}
			}
			return nil
		})
	}
	_ = group.Wait() // A failure is part of the result.

	all := imageUpdates{Updates: []imageUpdate{}, NewLines: []newLine{}, Skipped: []imageProblem{}, Failed: []imageProblem{}}
	for _, one := range found {
		all.Updates = append(all.Updates, one.Updates...)
		all.Skipped = append(all.Skipped, one.Skipped...)
		all.Failed = append(all.Failed, one.Failed...)
		// The images of several minors share a repository.
		for _, line := range one.NewLines {
			if !slices.Contains(all.NewLines, line) {
				all.NewLines = append(all.NewLines, line)
			}
		}
	}
	return all
}

// currentImages lists each image once, in the order of the vector. It leaves out pins, which shoots choose by their
// tag, and the releases that are kept on purpose.
func (s updateSearch) currentImages(needed []neededImage) (current []currentImage) {
	order := func(a, b neededImage) int {
		return cmp.Or(cmp.Compare(slices.Index(images.Names(), a.name), slices.Index(images.Names(), b.name)), a.version.Semver().Compare(b.version.Semver()))
	}
	for _, n := range slices.Compact(slices.SortedFunc(slices.Values(needed), order)) {
		choice, err := s.operator.Images.Resolve(n.name, n.version)
		if err != nil || choice.Image != n.image || (choice.Release.IsFrozen() && !choice.ReleaseAssumed) {
			continue
		}
		i := slices.IndexFunc(current, func(known currentImage) bool { return known.name == n.name && known.choice.Image == n.image })
		if i < 0 {
			asked, _ := imageref.Split(n.image)
			if s.upstream {
				asked = images.UpstreamRepository(n.name, n.image, n.version.Minor)
			}
			i, current = len(current), append(current, currentImage{name: n.name, choice: choice, asked: asked})
		}
		current[i].versions = slices.Compact(append(current[i].versions, n.version))
	}
	return current
}

func (s updateSearch) list(ctx context.Context, repository string) ([]imageref.Build, error) {
	ctx, cancel := context.WithTimeout(ctx, s.options.timeout)
	defer cancel()

	tags, err := registry.Tags(ctx, repository, s.options.plainHTTP)
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, fmt.Errorf("cannot list the tags of %s within %s. Check the proxy settings, or raise --timeout", repository, s.options.timeout)
	case err != nil:
		return nil, fmt.Errorf("cannot list the tags of %s: %s", repository, strings.Join(strings.Fields(err.Error()), " "))
	}
	return imageref.Builds(tags), nil
}

// search finds at most one update. A lookup without an answer ends it, because an older tag would pass for the newest.
func (s updateSearch) search(ctx context.Context, image currentImage, list listBuilds) (found imageUpdates, err error) {
	skip := func(reference, reason string) {
		found.Skipped = append(found.Skipped, imageProblem{image.name, reference, reason})
	}

	running, ok := imageref.ParseBuild(image.choice.Tag)
	if told, isTold := release.ParseVersion(image.choice.Version); !ok || (isTold && told != running.Version) {
		skip(image.choice.Image, "its tag is not that of an upstream release, so a newer one cannot be told. Update it by hand")
		return found, nil
	}
	builds, err := list()
	if err != nil {
		return found, err
	}
	found.NewLines = s.newLines(image, builds)

	for tried, candidate := range running.Updates(builds) {
		if tried == maxCandidates {
			skip(image.choice.Image, fmt.Sprintf("none of its %d newest updates can be taken, and older ones were not tried", maxCandidates))
			break
		}
		digest, reason, err := s.judge(ctx, image, candidate, builds)
		if err != nil {
			return found, fmt.Errorf("cannot look up %s: %w", image.withTag(candidate.Tag), err)
		}
		if reason == "" {
			found.Updates = []imageUpdate{image.updateTo(candidate, digest)}
			break
		}
		skip(image.withTag(candidate.Tag), reason)
	}
	return found, nil
}

// newLines returns the lines that are later than all that the vector has of an image.
func (s updateSearch) newLines(image currentImage, builds []imageref.Build) (lines []newLine) {
	// The in-tree fork went on, but is used here only for its two minors.
	if image.name == images.CloudControllerManagerInTree {
		return nil
	}
	for _, build := range s.operator.Images.NewestBuild(image.name).LaterLines(builds) {
		lines = append(lines, newLine{image.name, image.withTag(build.Tag), images.ReleaseNotes(image.name, build.Version)})
	}
	return lines
}

// judge returns the digest of a candidate, or the reason why it cannot be taken.
func (s updateSearch) judge(ctx context.Context, image currentImage, candidate imageref.Build, builds []imageref.Build) (digest, reason string, err error) {
	const denied = "it is among the deniedImages"

	if s.denies(image, candidate.Tag, "") {
		return "", denied, nil
	}
	var uses []neededImage
	for _, version := range image.versions {
		uses = append(uses, neededImage{image.name, image.withTag(candidate.Tag), version})
	}
	result, _ := s.options.verify(ctx, s.operator, uses)
	verified := result.Images[0]
	switch {
	case verified.Status == imageUnknown:
		return "", "", errors.New(verified.Problem)
	case verified.Status != imageOK:
		return "", verified.Problem, nil
	case s.denies(image, candidate.Tag, verified.Digest):
		return "", denied, nil
	}

	// A bare tag is another name of one of its rebuilds, so a denial of either holds for both.
	for _, other := range builds {
		if other.Version != candidate.Version || !s.denies(image, other.Tag, "") {
			continue
		}
		otherDigest, err := s.digestOf(ctx, image.withTag(other.Tag))
		if err != nil {
			return "", "", err
		}
		if otherDigest == verified.Digest {
			return "", "it is the same image as " + other.Tag + ", which is among the deniedImages", nil
		}
	}
	return verified.Digest, "", nil
}

// digestOf returns "" for an image that is not in the registry.
func (s updateSearch) digestOf(ctx context.Context, image string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, s.options.timeout)
	defer cancel()

	found, err := registry.Inspect(ctx, image, nil, s.options.plainHTTP)
	if errors.Is(err, registry.ErrNotFound) {
		return "", nil
	}
	return found.Digest, err
}

// denies looks at the repository that is asked, and at the one that shoots would pull from.
func (s updateSearch) denies(image currentImage, tag, digest string) bool {
	pulledFrom, _ := imageref.Split(image.choice.Image)
	return slices.ContainsFunc([]string{image.asked, pulledFrom}, func(repository string) bool {
		return imageref.Listed(s.operator.Config.DeniedImages, imageref.Reference{Repository: repository, Tag: tag, Digest: digest}.String())
	})
}

func (i currentImage) withTag(tag string) string {
	return imageref.Reference{Repository: i.asked, Tag: tag}.String()
}

func (i currentImage) updateTo(build imageref.Build, digest string) imageUpdate {
	update := imageUpdate{
		Name: i.name, From: i.choice.Image, To: i.withTag(build.Tag), Digest: digest,
		ReleaseNotes: images.ReleaseNotes(i.name, build.Version), versions: i.versions,
	}
	for _, version := range i.versions {
		update.Kubernetes = append(update.Kubernetes, version.String())
	}
	return update
}
