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

// Ledger returns the seed's verdicts, or nil if there are none. Those of an earlier installation give way to the latest.
func (o *Objects) Ledger() (*rollout.Ledger, error) {
	if len(o.Verdicts) == 0 {
		return nil, nil
	}
	return rollout.Read(slices.MaxFunc(slices.Collect(maps.Values(o.Verdicts)), func(a, b *corev1.ConfigMap) int {
		return a.CreationTimestamp.Compare(b.CreationTimestamp.Time)
	}))
}

// Peer returns a shoot with the status of its ControlPlane, or for addOn of its Extension. Its Shoot is nil without a Cluster.
func (o *Objects) Peer(controlPlane *extensionsv1alpha1.ControlPlane, addOn bool) rollout.Peer {
	peer := rollout.Peer{Namespace: controlPlane.Namespace, Resources: o.Stored(controlPlane.Namespace).Resources}
	if cluster := o.Clusters[types.NamespacedName{Name: peer.Namespace}]; cluster != nil {
		peer.Shoot = cluster.Spec.Shoot
	}
	if extension := o.Extension(peer.Namespace); !addOn {
		peer.Status = desired.StatusOf(controlPlane)
	} else if extension != nil {
		peer.Status = desired.StatusOf(extension)
	}
	return peer
}

// Extension returns this extension's Extension in a namespace, or nil.
func (o *Objects) Extension(namespace string) *extensionsv1alpha1.Extension {
	return o.Extensions[types.NamespacedName{Namespace: namespace, Name: shootv1alpha1.ExtensionType}]
}
