package images

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
)

// The values of Finding.Check.
const (
	checkArchitecture = "architecture"
	checkGap          = "gap"
	checkNeverWins    = "never-wins"
	checkNoRelease    = "no-release"
	checkOpenRange    = "open-range"
	checkOtherCloud   = "other-cloud"
	checkOverlap      = "overlap"
	checkSkew         = "skew"
	checkUnknownKey   = "unknown-key"
	checkUnknownName  = "unknown-name"
	checkEmpty        = "empty"
)

// Finding is something in an image vector that its author probably did not mean.
type Finding struct {
	// Check is the kind of finding, such as "overlap".
	Check string `json:"check"`
	// Message starts with the file and line, and ends with the remedy.
	Message string `json:"message"`
}

func newFinding(check string, d yamlfile.Document, key, format string, args ...any) Finding {
	return Finding{Check: check, Message: d.Errorf(key, format, args...).Error()}
}

// Lint returns the warnings, and the gaps, overlaps and open ranges.
func (v *Vector) Lint() []Finding {
	u := v.usage()
	return slices.Concat(v.warnings, v.neverWinning(u), v.overlaps(u), v.openRanges(), v.gaps(), v.mirrorGaps())
}

// Versions returns one Kubernetes version for each case that the vector tells apart, oldest first: the first
// patch of every minor up to the last one that has a release, and each patch at which an image changes.
func (v *Vector) Versions() []release.Kubernetes {
	var versions []release.Kubernetes
	for _, version := range v.probes(v.lastMinor()) {
		differs := func(name string) bool {
			previous, _ := v.decide(name, versions[len(versions)-1])
			current, _ := v.decide(name, version)
			return previous != current
		}
		if version.Patch == 0 || slices.ContainsFunc(Names(), differs) {
			versions = append(versions, version)
		}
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
	entries := slices.Concat(inFileOrder(v.builtIn), inFileOrder(v.overwrite))
	var versions []release.Kubernetes
	for minor := release.Oldest; minor <= last; minor++ {
		patches := map[int]bool{0: true}
		for _, e := range entries {
			if slices.Contains(e.minors, minor) {
				for _, patch := range e.span.steps {
					patches[patch] = true
				}
			}
		}
		for _, patch := range slices.Sorted(maps.Keys(patches)) {
			versions = append(versions, release.Kubernetes{Minor: minor, Patch: patch})
		}
	}
	return versions
}

// usage says where each entry applies, and where another takes precedence, over all versions.
type usage struct {
	// decided holds the minors in which an entry gives the repository or the content.
	decided map[*entry][]release.Minor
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

func (v *Vector) usage() usage {
	u := usage{decided: map[*entry][]release.Minor{}, overridden: map[*entry]override{}, overlapped: map[*entry]override{}}
	for _, version := range v.probes(v.lastMinor()) {
		for _, name := range Names() {
			d, ok := v.decide(name, version)
			if !ok {
				continue
			}
			for _, e := range []*entry{d.repository, d.content} {
				if !slices.Contains(u.decided[e], version.Minor) {
					u.decided[e] = append(u.decided[e], version.Minor)
				}
			}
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

func (v *Vector) neverWinning(u usage) []Finding {
	var findings []Finding
	for _, e := range inFileOrder(v.overwrite) {
		if len(u.decided[e]) > 0 {
			continue
		}
		reason := "no version in its range has a release to run. Correct the range, or add a tag"
		if c, ok := u.overridden[e]; ok {
			reason = fmt.Sprintf("the entry at %s takes precedence. Remove one of them", c.winner.source.Position())
		}
		findings = append(findings, newFinding(checkNeverWins, e.source, "", "never wins: %s", reason))
	}
	return findings
}

func (v *Vector) overlaps(u usage) []Finding {
	winning := keep(inFileOrder(v.overwrite), func(e *entry) bool { return len(u.decided[e]) > 0 })
	var findings []Finding
	for _, e := range slices.Concat(inFileOrder(v.builtIn), winning) {
		if c, ok := u.overlapped[e]; ok {
			findings = append(findings, newFinding(checkOverlap, e.source, "targetVersion",
				"overlaps the entry at %s, which wins on Kubernetes %s. Narrow one of the ranges", c.winner.source.Position(), c.version))
		}
	}
	return findings
}

// openRanges reports the open ranges that clipping has not: those of images that no skew policy binds.
func (v *Vector) openRanges() []Finding {
	var findings []Finding
	for _, e := range slices.Concat(inFileOrder(v.builtIn), inFileOrder(v.overwrite)) {
		if e.pinsContent() && e.span.text != "" && slices.Contains(e.minors, horizon) {
			findings = append(findings, newFinding(checkOpenRange, e.source, "targetVersion",
				"%q gives this image to every future Kubernetes version. Close the range, such as with '< %s'", e.span, v.lastMinor()+1))
		}
	}
	return findings
}

// gaps reports the versions at which a shoot would lack an image that it needs.
func (v *Vector) gaps() []Finding {
	versions := v.Versions()
	var findings []Finding
	for _, name := range slices.Concat([]string{CloudControllerManager, CloudNodeManager}, storageNames) {
		var missing []release.Minor
		for _, version := range versions {
			if _, ok := v.decide(name, version); !ok && (boundBySkew(name) || version.Minor >= release.Storage) {
				missing = append(missing, version.Minor)
			}
		}
		if len(missing) > 0 {
			findings = append(findings, Finding{Check: checkGap, Message: fmt.Sprintf(
				"%s has no image for Kubernetes %s, where shoots would be refused. Add an entry with a tag", name, describeMinors(slices.Compact(missing)))})
		}
	}
	return findings
}

// mirrorGaps reports the versions that leave a mirror although versions on both sides of them use it.
func (v *Vector) mirrorGaps() []Finding {
	versions := v.Versions()
	var findings []Finding
	for _, name := range Names() {
		var mirror *entry
		var skipped []release.Minor
		for _, version := range versions {
			d, ok := v.decide(name, version)
			if !ok || d.builtIn == nil {
				continue
			}
			if d.repository.repository == d.builtIn.repository || slices.Contains(v.builtIn[name], d.repository) {
				skipped = append(skipped, version.Minor)
				continue
			}
			// An entry that leaves versions out of its own range means to.
			if mirror != nil && mirror != d.repository && len(skipped) > 0 && mirror.repository == d.repository.repository {
				findings = append(findings, newFinding(checkGap, d.repository.source, "",
					"%s comes from %s before and after Kubernetes %s, but from the built-in repository there. Add an entry for the gap",
					name, mirror.repository, describeMinors(slices.Compact(skipped))))
			}
			mirror, skipped = d.repository, nil
		}
	}
	return findings
}
