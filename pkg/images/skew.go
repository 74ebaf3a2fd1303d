package images

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// clip sets an entry's release, and the minors of its range that the image may serve.
func (r *reader) clip(e *entry, item item) error {
	e.minors, e.version, e.sourceRepository = e.span.minors, item.Version, item.SourceRepository
	if !boundBySkew(e.name) {
		e.minors = keep(e.minors, func(minor release.Minor) bool { return minor >= release.Storage })
	} else if e.pinsContent() {
		if err := r.readRelease(e, item.Version); err != nil {
			return err
		}
		if !r.hasUpstreamLine(e, item) {
			e.minors = nil
			return nil
		}
		if e.release != nil {
			return r.clipToRelease(e, cmp.Or(imageref.Version(e.tag), item.Version))
		}
		r.clipToBuiltIn(e)
	}
	if len(e.minors) == 0 {
		r.warn(checkNeverWins, e.source, "targetVersion", "%q holds no Kubernetes version that %s exists for, so the entry is ignored. Correct or remove it", e.span, e.name)
	}
	return nil
}

// readRelease takes the release from the tag, or else from Gardener's key for the version behind a digest.
func (r *reader) readRelease(e *entry, version string) error {
	var err error
	if e.release, err = releaseOf(e.tag); e.release == nil {
		var versionErr error
		e.release, versionErr = releaseOf(version)
		err = cmp.Or(err, versionErr)
	}
	switch {
	case e.release == nil && err != nil && len(e.minors) > 0:
		return e.source.Errorf("tag", `%w. Correct it, or name the upstream release of your own build under "version"`, err)
	case e.name == CloudControllerManager && r.isInTreeFork(e):
		return e.source.Errorf("name", "%s is the in-tree fork, which takes other flags. Name the entry %s, and set outOfTreeSince",
			e.location, CloudControllerManagerInTree)
	}
	return nil
}

// isInTreeFork recognises the fork in overwrites from the time when it was the only cloud-controller-manager.
func (r *reader) isInTreeFork(e *entry) bool {
	return e.release != nil && slices.ContainsFunc(r.builtIn[CloudControllerManagerInTree], func(fork *entry) bool {
		return path.Base(e.repository) == path.Base(fork.repository) && strings.HasPrefix(e.tag, "v"+fork.release.Minor.String()+".")
	})
}

func (r *reader) clipToRelease(e *entry, tag string) error {
	e.minors = keep(e.span.minors, e.release.Serves)
	allowed := describeMinors(servedBy(*e.release))
	switch {
	case len(e.minors) == 0:
		return e.source.Errorf("targetVersion", "%s may serve only Kubernetes %s, none of %q. Correct the tag or the range", tag, allowed, e.span)
	case len(e.minors) < len(e.span.minors):
		check := checkSkew
		if e.span.isOpen() {
			check = checkOpenRange
		}
		r.warn(check, e.source, "targetVersion", "clipped to %s, because %s may serve only Kubernetes %s. Narrow it from %s to %s.x, and give other minors their own entries",
			describeMinors(e.minors), tag, allowed, e.span, e.minors[0])
	}
	return nil
}

// clipToBuiltIn keeps an image of unknown release to the minors where a built-in release can stand in for it.
func (r *reader) clipToBuiltIn(e *entry) {
	known := minorsOf(r.builtIn[e.name])
	e.minors = keep(e.minors, func(minor release.Minor) bool { return slices.Contains(known, minor) })
	if len(e.minors) > 0 && len(e.span.minors) > 1 {
		r.warn(checkSkew, e.source, "tag", `names no release, so the skew policy cannot be checked, and Kubernetes %s all get this one image. Add "version" with its release, or narrow targetVersion to one minor`,
			describeMinors(e.minors))
	}
}
