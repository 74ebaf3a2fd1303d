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

	// OutOfTreeSince is the first Kubernetes minor that gets the out-of-tree cloud-controller-manager and
	// cloud-node-manager. Older shoots keep Gardener's fork of the in-tree cloud-controller-manager, and get no
	// cloud-node-manager. The default is "1.21".
	OutOfTreeSince string `json:"outOfTreeSince,omitempty"`
	// PinnableVersions lists the cloud-controller-manager tags that shoot owners may pin.
	PinnableVersions []string `json:"pinnableVersions,omitempty"`

	// RetireRemedyController allows the extension, in owner mode, to take over shoots that run provider-azure's remedy
	// controller. The extension then removes that controller's objects and finalizers from every shoot.
	RetireRemedyController bool `json:"retireRemedyController,omitempty"`

	// DeniedImages lists the full references of images that no shoot may run, even if they are proven, approved or pinned.
	// A reference without a digest matches that tag with any digest.
	DeniedImages []string `json:"deniedImages,omitempty"`
	// Rollout says how a new image is tried. Without this block, the soak is 1h and a shoot of any purpose may be a
	// canary.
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
	// CanaryPurposes lists the values of a Shoot's spec.purpose whose shoots try a new image first. The default is
	// evaluation, testing and development.
	CanaryPurposes []string `json:"canaryPurposes,omitempty"`
	// Deadline is how long an image may fail in a shoot before the shoot is rolled back. The default is 10m.
	Deadline *metav1.Duration `json:"deadline,omitempty"`
	// Soak is how long an image must run steadily in shoots of a Kubernetes minor before it is proven for that minor. The
	// default is 24h.
	Soak *metav1.Duration `json:"soak,omitempty"`
	// Approved lists the full references of images that shoots get without waiting for canaries. A shoot in which such an
	// image fails is still rolled back. A reference without a digest matches that tag with any digest.
	Approved []string `json:"approved,omitempty"`
}

// Windows describes the Windows image of the cloud-node-manager.
type Windows struct {
	// Executable is the program's path inside the image. The default is cloud-node-manager.exe.
	Executable string `json:"executable,omitempty"`
}

// ClientConnection limits the requests to the seed's API server.
type ClientConnection struct {
	// QPS is the number of requests per second. The default is 100.
	QPS float32 `json:"qps,omitempty"`
	// Burst is the number of requests that may be sent at once before QPS applies. The default is 130.
	Burst int32 `json:"burst,omitempty"`
}
