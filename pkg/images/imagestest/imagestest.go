// Package imagestest gives tests the built-in tags and minors, so that a new one breaks only the tests that are about it.
package imagestest

import (
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// The minors at the end of the built-in vector, such as "1.37", "1.38" and "1.39".
var (
	// Newest is the last one with a release of its own.
	Newest = release.Newest.String()
	// Lagging gets the release of Newest.
	Lagging = (release.Newest + 1).String()
	// Unserved is the first one without images.
	Unserved = (release.Newest + 2).String()
)

// Tag returns the built-in tag of an image for a Kubernetes version such as "1.34". It panics if there is none.
func Tag(name, kubernetes string) string {
	version, err := release.ParseKubernetes(kubernetes)
	if err != nil {
		panic(err)
	}
	choice, err := images.BuiltIn().Resolve(name, version)
	if err != nil {
		panic(err)
	}
	return choice.Tag
}

// CCM returns the built-in tag of the cloud-controller-manager.
func CCM(kubernetes string) string {
	return Tag(images.CloudControllerManager, kubernetes)
}

// CNM returns the built-in tag of the cloud-node-manager for Linux.
func CNM(kubernetes string) string {
	return Tag(images.CloudNodeManager, kubernetes)
}

// Windows returns the built-in tag of the cloud-node-manager for Windows.
func Windows(kubernetes string) string {
	return Tag(images.CloudNodeManagerWindows, kubernetes)
}
