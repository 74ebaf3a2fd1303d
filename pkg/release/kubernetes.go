// Package release knows what each Kubernetes minor and each release of cloud-provider-azure can do.
// Together with imagevector/images.yaml it holds every version threshold of this project.
package release

import (
	"fmt"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Minor is a minor version of Kubernetes: 34 stands for 1.34.
type Minor int

// Oldest is the first Kubernetes minor that has an out-of-tree release.
const Oldest Minor = 21

// Each of these is the first Kubernetes minor with some ability.
const (
	// HostProcessGated has hostProcess pods behind HostProcessGate. Older API servers silently drop the field.
	HostProcessGated Minor = 22
	// HostProcessByDefault turns HostProcessGate on by default.
	HostProcessByDefault Minor = 23
	// PodOS keeps a pod's spec.os without a feature gate.
	PodOS Minor = 24
	// WithoutDockershim has a kubelet that uses containerd without --container-runtime=remote.
	WithoutDockershim Minor = 24
	// NodeConfinement has admission policies and tokens that name their Node, both always on.
	NodeConfinement Minor = 32
	// Storage is the first minor that gets CSI drivers from this extension.
	Storage Minor = 32
	// VolumeAttributesClassByDefault no longer needs the CSI sidecars' feature gate VolumeAttributesClass.
	VolumeAttributesClassByDefault Minor = 34
	// MutatingPolicyBeta has MutatingAdmissionPolicy as v1beta1, behind a feature gate and a runtime config.
	MutatingPolicyBeta Minor = 34
	// TokenInSecrets lets a CSIDriver say whether it takes a pod's token as a secret, and warns if it does not say.
	TokenInSecrets Minor = 35
	// MutatingPolicy has MutatingAdmissionPolicy as v1, on by default.
	MutatingPolicy Minor = 36
)

// HostProcessGate is the feature gate for hostProcess pods, on the API server and the kubelet.
const HostProcessGate = "WindowsHostProcessContainers"

// HostProcessContainerd is the first containerd that runs hostProcess pods.
const HostProcessContainerd = "1.6"

// Minors lists the Kubernetes minors that some known release may serve, oldest first.
func Minors() []Minor {
	var minors []Minor
	for minor := Oldest; minor <= Newest+maxSkew; minor++ {
		minors = append(minors, minor)
	}
	return minors
}

func (m Minor) String() string {
	return fmt.Sprintf("1.%d", int(m))
}

// Kubernetes is the version of a shoot. A pre-release counts as the release that it leads to.
type Kubernetes struct {
	Minor Minor
	Patch int
}

// ParseKubernetes reads versions such as 1.34, v1.34.3 and 1.34.0-rc.1.
func ParseKubernetes(text string) (Kubernetes, error) {
	version, ok := parseV1(text)
	if !ok {
		return Kubernetes{}, fmt.Errorf("%q is not a Kubernetes version such as 1.34.3", text)
	}
	return Kubernetes{Minor: Minor(version.Minor()), Patch: int(version.Patch())}, nil
}

// Semver returns the version in the form that semver ranges are checked against.
func (k Kubernetes) Semver() *semver.Version {
	return semver.New(1, uint64(k.Minor), uint64(k.Patch), "", "")
}

func (k Kubernetes) String() string {
	return fmt.Sprintf("%s.%d", k.Minor, k.Patch)
}

// parseV1 accepts versions of major 1 that state their minor.
func parseV1(text string) (*semver.Version, bool) {
	const largestPart = 1 << 20 // The limit keeps the conversions to int exact.

	version, err := semver.NewVersion(strings.TrimSpace(text))
	if err != nil || version.Major() != 1 || !strings.Contains(text, "1.") {
		return nil, false
	}
	return version, version.Minor() < largestPart && version.Patch() < largestPart
}
