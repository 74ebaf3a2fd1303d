package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// GroupName is the API group of ControllerConfiguration.
	GroupName = "azure-cloud-provider.extensions.config.gardener.cloud"
	// APIVersion is the apiVersion of ControllerConfiguration.
	APIVersion = GroupName + "/v1alpha1"
	// KindControllerConfiguration is the kind of ControllerConfiguration.
	KindControllerConfiguration = "ControllerConfiguration"
)

// +kubebuilder:object:root=true

// ControllerConfiguration is what an operator decides for all shoots of a seed. Every field is optional.
type ControllerConfiguration struct {
	metav1.TypeMeta `json:",inline"`

	// OutOfTreeSince is the first Kubernetes minor that gets the out-of-tree programs. Older shoots keep the
	// in-tree fork, with no cloud-node-manager. The default is "1.21".
	OutOfTreeSince string `json:"outOfTreeSince,omitempty"`
	// PinnableVersions lists the cloud-controller-manager tags that shoot owners may pin.
	PinnableVersions []string `json:"pinnableVersions,omitempty"`

	// RetireRemedyController lets the owner take over shoots that run provider-azure's remedy controller, and has it
	// remove that controller's objects and finalizers from every shoot.
	RetireRemedyController bool `json:"retireRemedyController,omitempty"`

	// DeniedImages lists whole image references that no shoot may run. A denial beats a proof, an approval and a pin.
	// A reference without a digest matches that tag with any digest.
	DeniedImages []string `json:"deniedImages,omitempty"`
	// Rollout says how a new image is tried. Without it, the soak is 1h and every purpose is a canary purpose.
	Rollout *Rollout `json:"rollout,omitempty"`

	// Windows describes the Windows image.
	Windows Windows `json:"windows,omitzero"`
	// ClientConnection limits the requests to the seed's API server.
	ClientConnection ClientConnection `json:"clientConnection,omitzero"`
}

// Rollout says how a new image is tried before it reaches all shoots of a seed.
type Rollout struct {
	// Canaries is the number of shoots that may try an unproven image at once, for each Kubernetes minor. The default is 3.
	Canaries *int32 `json:"canaries,omitempty"`
	// CanaryPurposes lists the values of a Shoot's spec.purpose that go first. The default is evaluation, testing and development.
	CanaryPurposes []string `json:"canaryPurposes,omitempty"`
	// Deadline is how long an image may fail in a shoot before the shoot is rolled back. The default is 10m.
	Deadline *metav1.Duration `json:"deadline,omitempty"`
	// Soak is how long an image must run steadily, in any shoot, until it is proven. The default is 24h.
	Soak *metav1.Duration `json:"soak,omitempty"`
	// Approved lists whole image references that need no trial. A shoot in which one fails is still rolled back.
	// A reference without a digest matches that tag with any digest.
	Approved []string `json:"approved,omitempty"`
}

// Windows describes the Windows image of the cloud-node-manager.
type Windows struct {
	// Executable is the program's path inside the image. The default is cloud-node-manager.exe.
	Executable string `json:"executable,omitempty"`
}

// ClientConnection limits the requests to the seed's API server.
type ClientConnection struct {
	// QPS defaults to 100.
	QPS float32 `json:"qps,omitempty"`
	// Burst defaults to 130.
	Burst int32 `json:"burst,omitempty"`
}
