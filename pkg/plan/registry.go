package plan

import (
	"fmt"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/utils/ptr"

	azurev1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/azure/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// kubeletWithoutACR is the first minor whose kubelet lacks --azure-container-registry-config, and exits on that flag.
const kubeletWithoutACR release.Minor = 30

// registryIdentity returns the client ID with which kubelets pull from Azure Container Registry, or advice if they cannot.
// provider-azure's webhook sets the kubelet's flag in all pools or in none, so a single pool that is too new rules it out.
func registryIdentity(identity *azurev1alpha1.Identity, shoot *gardencorev1beta1.Shoot) (clientID string, advice []string) {
	if identity == nil || !identity.ACRAccess {
		return "", nil
	}
	for _, pool := range shoot.Spec.Provider.Workers {
		version := shoot.Spec.Kubernetes.Version
		if pool.Kubernetes != nil {
			version = ptr.Deref(pool.Kubernetes.Version, version)
		}
		if kubernetes, err := release.ParseKubernetes(version); err != nil || kubernetes.Minor >= kubeletWithoutACR {
			return "", []string{fmt.Sprintf("spec.provider.infrastructureConfig.identity.acrAccess: has no effect while a pool runs Kubernetes %s or later, as %q does, "+
				"because those kubelets would not start with its flag. Give your pods an image pull Secret for the registry.", kubeletWithoutACR, pool.Name)}
		}
	}
	return identity.ClientID, nil
}
