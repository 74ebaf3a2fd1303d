package export

import (
	"maps"
	"slices"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

// ReadVerdicts returns the seed's verdicts, or nil if there are none. Those of an earlier installation give way to the latest.
func (o *Objects) ReadVerdicts() (*rollout.Verdicts, error) {
	if len(o.Verdicts) == 0 {
		return nil, nil
	}
	return rollout.Read(slices.MaxFunc(slices.Collect(maps.Values(o.Verdicts)), func(a, b *corev1.ConfigMap) int {
		return a.CreationTimestamp.Compare(b.CreationTimestamp.Time)
	}))
}

// Status returns the providerStatus of a shoot's ControlPlane, or for addOn of its Extension.
func (o *Objects) Status(controlPlane *extensionsv1alpha1.ControlPlane, addOn bool) shootv1alpha1.Status {
	if !addOn {
		return desired.StatusOf(controlPlane)
	}
	if extension := o.Extension(controlPlane.Namespace); extension != nil {
		return desired.StatusOf(extension)
	}
	return shootv1alpha1.Status{}
}

// Extension returns this extension's Extension in a namespace, or nil.
func (o *Objects) Extension(namespace string) *extensionsv1alpha1.Extension {
	return o.Extensions[types.NamespacedName{Namespace: namespace, Name: shootv1alpha1.ExtensionType}]
}
