package release

import "fmt"

// maxSkew is how many minors a cloud-controller-manager may lag behind the API server. It may never lead.
const maxSkew = 1

// earlyLines maps upstream's first lines, v1.0 and v1.1, to their Kubernetes minors. Later lines have the minor's own number.
var earlyLines = map[Minor]Minor{0: 21, 1: 22}

// Release is a release of cloud-provider-azure, which ships the cloud-controller-manager and the cloud-node-manager.
type Release struct {
	// Minor is the Kubernetes minor that the release was built for: 1.21 for v1.0.5.
	Minor Minor
	Patch int
}

// ParseTag reads the release from an image tag such as v1.0.5 or v1.34.13-windows-hpc-1.
func ParseTag(tag string) (Release, error) {
	version, ok := parseV1(tag)
	if !ok {
		return Release{}, fmt.Errorf("%q does not name a release such as v1.34.13", tag)
	}
	minor := Minor(version.Minor())
	if builtFor, early := earlyLines[minor]; early {
		minor = builtFor
	}
	if minor < Oldest {
		return Release{}, fmt.Errorf("%q names no release: the lines are v1.0, v1.1, and v1.23 onwards", tag)
	}
	return Release{Minor: minor, Patch: int(version.Patch())}, nil
}

// Serves reports whether the skew policy lets the release run against a Kubernetes minor.
func (r Release) Serves(minor Minor) bool {
	return r.Minor <= minor && minor <= r.Minor+maxSkew
}

// IsFrozen reports whether the release is v1.0.5 or v1.1.1. The vector keeps these on purpose, although their lines have later
// patches.
func (r Release) IsFrozen() bool {
	return r == Release{Minor: 21, Patch: 5} || r == Release{Minor: 22, Patch: 1}
}

// String returns upstream's name for the release.
func (r Release) String() string {
	line := r.Minor
	for early, builtFor := range earlyLines {
		if builtFor == r.Minor {
			line = early
		}
	}
	return fmt.Sprintf("v%s.%d", line, r.Patch)
}

// Feature is something that only some releases can do.
type Feature int

const (
	// WindowsService is the cloud-node-manager's flag --windows-service.
	WindowsService Feature = iota
	// BetaTopologyLabels is the cloud-node-manager's flag --enable-deprecated-beta-topology-labels.
	BetaTopologyLabels
	// WorkloadIdentity is the cloud config's keys for a federated token.
	WorkloadIdentity
	// NodeNotFoundGracePeriod is the cloud config's key nodeInstanceNotFoundGracePeriodInSeconds.
	NodeNotFoundGracePeriod
	// Tags is the cloud config's key tagsMap.
	Tags
)

// introduced lists the first release with a feature, for each line that received it by backport, oldest first.
// Every line after the last one listed has the feature.
var introduced = map[Feature][]Release{
	WindowsService:          {{23, 0}},
	Tags:                    {{23, 0}},
	BetaTopologyLabels:      {{26, 0}},
	WorkloadIdentity:        {{28, 0}},
	NodeNotFoundGracePeriod: {{33, 16}, {34, 13}, {35, 8}, {36, 4}},
}

// Has reports whether the release has a feature.
func (r Release) Has(feature Feature) bool {
	firsts := introduced[feature]
	for _, first := range firsts {
		if first.Minor == r.Minor {
			return r.Patch >= first.Patch
		}
	}
	return r.Minor > firsts[len(firsts)-1].Minor
}

// Since returns the oldest Kubernetes minor whose line has the feature.
func (f Feature) Since() Minor {
	return introduced[f][0].Minor
}
