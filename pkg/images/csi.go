package images

import (
	"fmt"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

var csiPrograms = map[string]release.CSIProgram{
	CSIDriverDisk:         release.DiskDriver,
	CSIProvisioner:        release.Provisioner,
	CSIResizer:            release.Resizer,
	CSISnapshotter:        release.Snapshotter,
	CSISnapshotController: release.Snapshotter,
}

// CSILacks returns what a CSI image lacks, by the release that its tag names. It reports false if the tag names none.
func CSILacks(name, image string) (release.CSIFeatures, bool) {
	return lacksByTag(name, imageref.Tag(image))
}

func lacksByTag(name, tag string) (release.CSIFeatures, bool) {
	version, ok := release.ParseVersion(tag)
	if !ok {
		return 0, false
	}
	return csiPrograms[name].Lacks(version), true
}

// lacks returns what the release of an entry lacks. The tag names that release, or else the key "version".
func (e *entry) lacks() (release.CSIFeatures, bool) {
	if lacks, ok := lacksByTag(e.name, e.tag); ok {
		return lacks, true
	}
	return lacksByTag(e.name, e.version)
}

// lacks takes an image of unknown release for the built-in one.
func (d decision) lacks() release.CSIFeatures {
	lacks, known := d.content.lacks()
	if !known && d.builtIn != nil {
		lacks, _ = d.builtIn.lacks()
	}
	return lacks
}

// unfitSidecars reports the entries that give a minor a sidecar for another API of VolumeAttributesClass than it has.
func (v *Vector) unfitSidecars() []Finding {
	var findings []Finding
	for _, e := range v.allEntries() {
		lacks, _ := e.lacks()
		unfit := keep(v.usage().content[e], func(minor release.Minor) bool { return lacks.Contains(release.AttributesClassOf(minor)) })
		if len(unfit) == 0 {
			continue
		}
		remedy := "Use a newer release"
		switch {
		case !lacks.Contains(release.AttributesClassGA):
			remedy = fmt.Sprintf("Set it to '>= %s, < %s'", release.VolumeAttributesClassByDefault, v.lastMinor()+1)
		case !lacks.Contains(release.AttributesClassBeta):
			remedy = fmt.Sprintf("Set it to '< %s'", release.VolumeAttributesClassByDefault)
		}
		findings = append(findings, newFinding(checkSidecar, e.source, "targetVersion",
			"this release of %s does not fit Kubernetes %s, where shoots would lose VolumeAttributesClass. %s", e.name, describeMinors(unfit), remedy))
	}
	return findings
}
