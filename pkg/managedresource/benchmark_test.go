package managedresource_test

import (
	"testing"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan/placeholder"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// BenchmarkChecksum is the computation in a reconcile that changes nothing.
func BenchmarkChecksum(b *testing.B) {
	forEachResource(b, func(resource render.ManagedResource) { managedresource.Checksum(resource.Objects) })
}

// BenchmarkSecret is what a creation adds to it.
func BenchmarkSecret(b *testing.B) {
	forEachResource(b, func(resource render.ManagedResource) {
		managedresource.Secret("namespace", resource.Name, resource.Objects)
	})
}

func forEachResource(b *testing.B, work func(render.ManagedResource)) {
	shoot := &gardencorev1beta1.Shoot{}
	shoot.Spec.Kubernetes.Version = "1.34.3"
	input, err := placeholder.Input(shoot)
	if err != nil {
		b.Fatal(err)
	}

	b.ReportAllocs()
	for b.Loop() {
		p, err := plan.For(plan.Operator{Images: images.BuiltIn()}, input)
		if err != nil {
			b.Fatal(err)
		}
		for _, resource := range render.ControlPlane(p, render.Runtime{}) {
			work(resource)
		}
	}
}
