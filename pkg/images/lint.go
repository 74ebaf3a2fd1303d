package images

import (
	"fmt"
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
	checkSidecar      = "sidecar"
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
	return slices.Concat(v.warnings, v.neverWinning(), v.unfitSidecars(), v.overlaps(), v.openRanges(), v.gaps(), v.mirrorGaps())
}

func (v *Vector) neverWinning() []Finding {
	u := v.usage()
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

func (v *Vector) overlaps() []Finding {
	u := v.usage()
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
	for _, e := range v.allEntries() {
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
