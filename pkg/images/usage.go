package images

import (
	"slices"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// Versions returns one Kubernetes version for each case that the vector tells apart, oldest first: the first
// patch of every minor up to the last one that has a release, and each patch at which an image changes.
func (v *Vector) Versions() []release.Kubernetes {
	return slices.Clone(v.versions())
}

func (v *Vector) findVersions() []release.Kubernetes {
	var (
		versions []release.Kubernetes
		previous []decision
	)
	for _, version := range v.probes(v.lastMinor()) {
		var current []decision
		for _, name := range Names() {
			d, _ := v.decide(name, version)
			current = append(current, d)
		}
		if version.Patch == 0 || !slices.Equal(previous, current) {
			versions = append(versions, version)
		}
		previous = current
	}
	return versions
}

func (v *Vector) lastMinor() release.Minor {
	last := slices.Max(release.Minors())
	for _, e := range inFileOrder(v.overwrite) {
		if e.release != nil {
			last = max(last, slices.Max(e.minors))
		}
	}
	return last
}

// probes returns the versions up to a minor at which any range may begin or end.
func (v *Vector) probes(last release.Minor) []release.Kubernetes {
	var points []point
	for minor := release.Oldest; minor <= last; minor++ {
		points = append(points, pointOf(release.Kubernetes{Minor: minor}))
	}
	for _, e := range v.allEntries() {
		points = append(points, e.span.bounds...)
	}
	slices.Sort(points)

	var versions []release.Kubernetes
	for _, p := range slices.Compact(points) {
		if version := p.version(); version.Minor <= last {
			versions = append(versions, version)
		}
	}
	return versions
}

// usage says where each entry applies, and where another takes precedence, over all versions.
type usage struct {
	// decided holds the minors in which an entry gives the repository or the content.
	decided map[*entry][]release.Minor
	// content holds those in which it gives the content.
	content map[*entry][]release.Minor
	// overridden holds the first version at which another entry takes precedence.
	overridden map[*entry]override
	// overlapped holds the first at which that other entry is no plain exception to it.
	overlapped map[*entry]override
}

// override is an entry that takes precedence over another at a version.
type override struct {
	winner  *entry
	version release.Kubernetes
}

func (v *Vector) findUsage() usage {
	u := usage{
		decided: map[*entry][]release.Minor{}, content: map[*entry][]release.Minor{},
		overridden: map[*entry]override{}, overlapped: map[*entry]override{},
	}
	add := func(minors map[*entry][]release.Minor, e *entry, minor release.Minor) {
		if !slices.Contains(minors[e], minor) {
			minors[e] = append(minors[e], minor)
		}
	}
	for _, version := range v.probes(v.lastMinor()) {
		for _, name := range Names() {
			d, ok := v.decide(name, version)
			if !ok {
				continue
			}
			add(u.decided, d.repository, version.Minor)
			add(u.decided, d.content, version.Minor)
			add(u.content, d.content, version.Minor)
			for _, e := range v.overwrite[name] {
				if e.matches(version) {
					u.compare(e, d, version)
				}
			}
			for _, e := range v.builtIn[name] {
				if e != d.builtIn && e.matches(version) {
					u.overlapped[e] = override{d.builtIn, version}
				}
			}
		}
	}
	return u
}

func (u usage) compare(e *entry, d decision, version release.Kubernetes) {
	lose := func(winner *entry, differs bool) {
		if _, seen := u.overridden[e]; !seen {
			u.overridden[e] = override{winner, version}
		}
		if _, seen := u.overlapped[e]; !seen && differs && !winner.span.isInside(e.span) {
			u.overlapped[e] = override{winner, version}
		}
	}
	if e.pinsContent() && d.content != e {
		lose(d.content, e.tag != d.content.tag || e.digest != d.content.digest)
	}
	if e.repository != "" && d.repository != e {
		lose(d.repository, e.repository != d.repository.repository)
	}
}
