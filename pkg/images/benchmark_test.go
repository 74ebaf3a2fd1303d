package images_test

import (
	"slices"
	"testing"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// BenchmarkResolve measures the lookups of one reconcile.
func BenchmarkResolve(b *testing.B) {
	vector, err := images.Load("../../example/overwrite.yaml")
	if err != nil {
		b.Fatal(err)
	}
	names := slices.DeleteFunc(images.Names(), func(name string) bool { return name == images.CloudControllerManagerInTree })
	for b.Loop() {
		for _, name := range names {
			if _, err := vector.Resolve(name, release.Kubernetes{Minor: 34}); err != nil {
				b.Fatal(err)
			}
		}
	}
}
