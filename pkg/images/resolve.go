package images

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// Choice is the image for a Kubernetes version.
type Choice struct {
	// Image is the full reference.
	Image string
	// Tag is empty if the reference has a digest alone.
	Tag string
	// Release is set for the cloud-controller-managers and cloud-node-managers. Where an overwrite does not tell
	// it, it is that of the built-in entry.
	Release release.Release
	// ReleaseAssumed is set where the overwrite does not tell the release.
	ReleaseAssumed bool
	// Lacks is set for the CSI images. It holds what their release cannot do, so that they get no flag for it.
	Lacks release.CSIFeatures
	// Version is the overwrite's key of that name, which tells the release behind a digest or a free-form tag.
	Version string
	// OwnRepository is set where the overwrite names the repository.
	OwnRepository bool
	// Pinned is set if the shoot has chosen the tag.
	Pinned bool
	Reason string
	// Warning is set if the image works but needs attention.
	Warning string
}

// decision holds the entries that make up an image. The repository and the content may come from different ones.
type decision struct {
	repository, content *entry
	// builtIn is nil for a version that only the overwrite serves.
	builtIn *entry
}

func (v *Vector) decide(name string, kubernetes release.Kubernetes) (decision, bool) {
	var d decision
	for _, e := range v.overwrite[name] {
		if !e.matches(kubernetes) {
			continue
		}
		if d.repository == nil && e.repository != "" {
			d.repository = e
		}
		if d.content == nil && e.pinsContent() {
			d.content = e
		}
	}

	entries := v.builtIn[name]
	if i := slices.IndexFunc(entries, func(e *entry) bool { return e.matches(kubernetes) }); i >= 0 {
		d.builtIn = entries[i]
	}
	if d.content = cmp.Or(d.content, d.builtIn); d.content == nil {
		return decision{}, false
	}
	switch {
	case d.repository != nil:
	case d.content != d.builtIn && d.content.release != nil:
		// A tag is published only in the repository of its own line.
		d.repository = nearest(entries, d.content.release.Minor)
	default:
		d.repository = cmp.Or(d.builtIn, nearest(entries, kubernetes.Minor))
	}
	return d, true
}

// nearest returns the entry whose repository the images for a minor are most likely published in.
func nearest(entries []*entry, minor release.Minor) *entry {
	distance := func(e *entry) release.Minor { return max(e.minors[0]-minor, minor-e.minors[len(e.minors)-1]) }
	return slices.MinFunc(entries, func(a, b *entry) int { return cmp.Compare(distance(a), distance(b)) })
}

// Resolve returns the image of a name for a Kubernetes version.
func (v *Vector) Resolve(name string, kubernetes release.Kubernetes) (Choice, error) {
	d, ok := v.decide(name, kubernetes)
	if !ok {
		return Choice{}, v.notServed(name, kubernetes)
	}
	choice := Choice{
		Image:  location{repository: d.repository.repository, tag: d.content.tag, digest: d.content.digest}.String(),
		Tag:    d.content.tag,
		Reason: v.reason(d),

		Version:       d.content.version,
		OwnRepository: !slices.Contains(v.builtIn[name], d.repository),
	}
	if !boundBySkew(name) {
		choice.Lacks = d.lacks()
		return choice, nil
	}

	told := d.content
	if told.release == nil {
		told, choice.ReleaseAssumed = d.builtIn, true // Clipping keeps an entry without a release to the minors that have a built-in one.
	}
	choice.Release = *told.release
	// Up to the newest known minor, the built-in vector lags only where upstream has published nothing better.
	if told != d.builtIn || kubernetes.Minor > release.Newest {
		choice.Warning = lagWarning(name, choice, kubernetes)
	}
	return choice, nil
}

// Pin returns the cloud-controller-manager at a tag, from the operator's mirror or else from the repository of the tag's line.
func (v *Vector) Pin(kubernetes release.Kubernetes, tag string) (Choice, error) {
	pinned, err := release.ParseTag(tag)
	if err != nil {
		return Choice{}, err
	}
	if parsed, ok := parseTag(tag); !ok || parsed.tag != tag {
		return Choice{}, fmt.Errorf("%q is not an image tag such as v1.34.13", tag)
	}
	if !pinned.Serves(kubernetes.Minor) {
		return Choice{}, fmt.Errorf("%s may serve only Kubernetes %s, not %s", tag, describeMinors(servedBy(pinned)), kubernetes.Minor)
	}
	d, ok := v.decide(CloudControllerManager, kubernetes)
	if !ok {
		return Choice{}, v.notServed(CloudControllerManager, kubernetes)
	}
	builtIn := v.builtIn[CloudControllerManager]
	own := !slices.Contains(builtIn, d.repository)
	if !own {
		if imageref.IsForkVersion(tag) {
			return Choice{}, errors.New(noSuchLine(tag))
		}
		d.repository = nearest(builtIn, pinned.Minor)
	}
	choice := Choice{
		Image:   location{repository: d.repository.repository, tag: tag}.String(),
		Tag:     tag,
		Release: pinned,
		Reason:  "pinned by the shoot; repository from " + v.describe(d.repository),

		OwnRepository: own,
	}
	choice.Warning = lagWarning(CloudControllerManager, choice, kubernetes)
	return choice, nil
}

func lagWarning(name string, choice Choice, kubernetes release.Kubernetes) string {
	if choice.Release.Minor == kubernetes.Minor {
		return ""
	}
	return fmt.Sprintf("%s %s was built for Kubernetes %s. The skew policy lets it serve %s, but no later minor",
		name, cmp.Or(choice.Tag, choice.Release.String()), choice.Release.Minor, kubernetes.Minor)
}

func (v *Vector) reason(d decision) string {
	if d.repository == d.content {
		return v.describe(d.content)
	}
	content := "tag"
	if d.content.tag == "" {
		content = "digest"
	}
	return fmt.Sprintf("%s from %s; repository from %s", content, v.describe(d.content), v.describe(d.repository))
}

// describe leaves the file and line out, because reasons reach shoot owners and should outlast a reformatting.
func (v *Vector) describe(e *entry) string {
	if slices.Contains(v.builtIn[e.name], e) {
		return "built-in entry for " + e.span.String()
	}
	return fmt.Sprintf("overwrite entry %d for %s", e.number, e.span)
}

func (v *Vector) notServed(name string, kubernetes release.Kubernetes) error {
	if len(v.builtIn[name]) == 0 {
		return fmt.Errorf("the image vector has no image named %q", name)
	}
	pinning := keep(slices.Concat(v.builtIn[name], v.overwrite[name]), (*entry).pinsContent)
	return fmt.Errorf("no %s image for Kubernetes %s: the image vector serves %s. Use one of those versions, or have the operator add an entry to %s",
		name, kubernetes, describeMinors(minorsOf(pinning)), OverwriteEnv)
}

func minorsOf(entries []*entry) []release.Minor {
	var minors []release.Minor
	for _, e := range entries {
		minors = append(minors, e.minors...)
	}
	slices.Sort(minors)
	return slices.Compact(minors)
}

func servedBy(r release.Release) []release.Minor {
	var minors []release.Minor
	for minor := r.Minor; r.Serves(minor); minor++ {
		minors = append(minors, minor)
	}
	return minors
}
