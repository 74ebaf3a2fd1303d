// Package v1alpha1 holds the operator's configuration file.
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// APIVersion is the apiVersion of ControllerConfiguration.
	APIVersion = "azure-cloud-provider.extensions.config.gardener.cloud/v1alpha1"
	// KindControllerConfiguration is the kind of ControllerConfiguration.
	KindControllerConfiguration = "ControllerConfiguration"
)

// ControllerConfiguration is what an operator decides for all shoots of a seed. Every field is optional.
type ControllerConfiguration struct {
	metav1.TypeMeta `json:",inline"`

	// OutOfTreeSince is the first Kubernetes minor that gets the out-of-tree programs. Older shoots keep the
	// in-tree fork, with no cloud-node-manager. The default is "1.21".
	OutOfTreeSince string `json:"outOfTreeSince,omitempty"`
	// PinnableVersions lists the cloud-controller-manager tags that shoot owners may pin.
	PinnableVersions []string `json:"pinnableVersions,omitempty"`

	Windows          Windows          `json:"windows,omitzero"`
	ClientConnection ClientConnection `json:"clientConnection,omitzero"`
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
