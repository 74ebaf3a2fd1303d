package release

import "slices"

// CSIFeatures is a set of things that only some releases of a CSI program can do.
type CSIFeatures uint

const (
	// ClientLimits are the flags --kube-api-qps and --kube-api-burst.
	ClientLimits CSIFeatures = 1 << iota
	// CachingConversion is the disk driver's flag --convert-rw-caching-mode-for-intree-pv.
	CachingConversion
	// ReservedSlots is the disk driver's flag --reserved-data-disk-slot-num.
	ReservedSlots
	// AttributesClassBeta is a sidecar's feature gate for VolumeAttributesClass in storage.k8s.io/v1beta1.
	AttributesClassBeta
	// AttributesClassGA is a sidecar's use of VolumeAttributesClass in storage.k8s.io/v1, which needs no gate.
	AttributesClassGA
)

// Contains reports whether the set holds a feature.
func (f CSIFeatures) Contains(feature CSIFeatures) bool {
	return f&feature != 0
}

// AttributesClassOf returns what the sidecars need to serve VolumeAttributesClass on a Kubernetes minor.
func AttributesClassOf(minor Minor) CSIFeatures {
	if minor < VolumeAttributesClassByDefault {
		return AttributesClassBeta
	}
	return AttributesClassGA
}

// CSIProgram maps a feature to the releases of a program that have it. A feature that is not listed counts as present in all.
type CSIProgram map[CSIFeatures][]versions

// versions is a range that includes from and excludes until. A zero until means that it has no end.
type versions struct {
	from, until Version
}

// These are the CSI programs whose releases differ in the flags that this extension passes. The ranges come from their source.
var (
	DiskDriver = CSIProgram{
		ClientLimits:      {{from: Version{1, 33, 11}, until: Version{1, 34, 0}}, {from: Version{1, 34, 4}}},
		CachingConversion: {{from: Version{1, 33, 6}}},
		ReservedSlots:     {{from: Version{1, 29, 4}}},
	}
	Provisioner = CSIProgram{
		AttributesClassBeta: {{from: Version{5, 1, 0}, until: Version{6, 0, 0}}},
		AttributesClassGA:   {{from: Version{6, 0, 0}}},
	}
	Resizer = CSIProgram{
		AttributesClassBeta: {{from: Version{1, 12, 0}, until: Version{2, 0, 0}}},
		AttributesClassGA:   {{from: Version{2, 0, 0}}},
	}
	// Snapshotter also covers the snapshot controller, which is released together with it.
	Snapshotter = CSIProgram{
		ClientLimits: {{from: Version{5, 0, 0}}},
	}
)

// Lacks returns the features that a release of the program does not have.
func (p CSIProgram) Lacks(version Version) (lacks CSIFeatures) {
	holds := func(v versions) bool {
		return v.from.Compare(version) <= 0 && (v.until == Version{} || version.Compare(v.until) < 0)
	}
	for feature, ranges := range p {
		if !slices.ContainsFunc(ranges, holds) {
			lacks |= feature
		}
	}
	return lacks
}
