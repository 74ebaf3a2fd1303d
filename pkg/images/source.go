package images

import (
	"regexp"
	"slices"
	"strings"

	"github.com/distribution/reference"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
)

// The patterns match a source repository in any spelling of its URL.
var (
	azureSource  = sourcePattern("(cloud-provider-azure|azure(disk|file)-csi-driver)")
	inTreeSource = sourcePattern("gardener/cloud-provider-azure")
)

func sourcePattern(name string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[/:\s])` + name + `(\.git)?($|[/@#?:\s])`)
}

// foreignPath matches how the repositories of other clouds' images are named. It is a guess, so it only warns.
var foreignPath = regexp.MustCompile(`(^|[/_.-])(provider-\w+|aws|gcp|gce|openstack|vsphere|alicloud|alibaba|equinix)([/_.-]|$)`)

// isForAzure tells our images from those to which other providers' extensions give the same name.
func (r *reader) isForAzure(d yamlfile.Document, name string, item item) bool {
	// The CSI sidecars are the same for all clouds.
	specific := boundBySkew(name) || name == CSIDriverDisk || name == CSIDriverFile
	source := strings.TrimSpace(item.SourceRepository)
	if source != "" && !azureSource.MatchString(source) && (specific || strings.Contains(source, "/cloud-provider-")) {
		r.warn(checkOtherCloud, d, "sourceRepository",
			"the entry is for another cloud, so it is ignored. Keep it out of this extension's overwrite or, if it is Azure's, correct or remove this key")
		return false
	}
	if parsed, err := reference.ParseNormalizedNamed(item.Repository + item.Ref); err == nil && source == "" && specific {
		if path := reference.Path(parsed); foreignPath.MatchString(path) && !strings.Contains(path, "azure") {
			r.warn(checkOtherCloud, d, "repository",
				`%s looks like another cloud's image, and Azure shoots get it. Add the "sourceRepository" that it is built from, or remove the entry`, parsed.Name())
		}
	}
	return true
}

// hasUpstreamLine judges a tag of v1.21 or v1.22, which only the in-tree fork has. It warns and does not stop the
// start, because the entry may be there for versions that no shoot has.
func (r *reader) hasUpstreamLine(e *entry, item item) bool {
	if e.name == CloudControllerManagerInTree || !imageref.IsForkVersion(e.tag) {
		return true
	}
	if e.name == CloudControllerManager && inTreeSource.MatchString(item.SourceRepository) {
		r.warn(checkNoRelease, e.source, "name", "%s is the in-tree fork, which takes other flags, so the entry is ignored. Name it %s, and set outOfTreeSince",
			e.location, CloudControllerManagerInTree)
		return false
	}
	if told, _ := releaseOf(item.Version); told != nil && !imageref.IsForkVersion(item.Version) {
		e.release = told
		return true
	}
	own := e.repository != "" && !slices.ContainsFunc(r.builtIn[e.name], func(builtIn *entry) bool { return builtIn.repository == e.repository })
	effect := "the entry is ignored"
	if own {
		effect = "it is taken for your own build"
	}
	r.warn(checkNoRelease, e.source, "tag", `%s, so %s. Correct the tag, or name the upstream release of your own build under "version"`, noSuchLine(e.tag), effect)
	return own
}

func noSuchLine(tag string) string {
	return "upstream has no release " + tag + ": its lines are v1.0 for Kubernetes 1.21, v1.1 for 1.22, and v1.23 onwards"
}
