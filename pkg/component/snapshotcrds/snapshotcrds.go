// Package snapshotcrds holds the definitions of VolumeSnapshot, VolumeSnapshotContent and VolumeSnapshotClass.
//
// They are the work of the Kubernetes Authors, under the Apache License 2.0. "make generate-crds" takes them
// from the version of github.com/kubernetes-csi/external-snapshotter/client that go.mod names.
package snapshotcrds

import (
	"embed"
	"io/fs"
	"slices"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
)

//go:embed crds/*.yaml
var files embed.FS

// Objects returns the CustomResourceDefinitions, with their TypeMeta set. They go to the shoot.
// All callers share the objects, which are large, and must not change them.
func Objects() []component.Object {
	return slices.Clone(definitions())
}

var definitions = sync.OnceValue(func() []component.Object {
	names, err := fs.Glob(files, "crds/*.yaml")
	utilruntime.Must(err)

	var objects []component.Object
	for _, name := range names {
		content, err := files.ReadFile(name)
		utilruntime.Must(err)
		definition := &apiextensionsv1.CustomResourceDefinition{}
		utilruntime.Must(yaml.UnmarshalStrict(content, definition))
		objects = append(objects, definition)
	}
	return objects
})
