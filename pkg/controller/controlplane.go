package controller

import (
	"github.com/gardener/gardener/extensions/pkg/controller/controlplane"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	azurev1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/azure/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
)

// ControlPlaneName is the controller's name in --controllers and --disable-controllers.
const ControlPlaneName = controlplane.ControllerName

// AddControlPlane adds the controller for ControlPlanes of type azure to a manager that was made with ConfigureManager.
func AddControlPlane(mgr manager.Manager, options Options) error {
	return add(mgr, kind{
		Name:      extensionsv1alpha1.ControlPlaneResource,
		Type:      azurev1alpha1.ProviderType,
		Finalizer: controlplane.FinalizerName,
		Object:    &extensionsv1alpha1.ControlPlane{},
		List:      &extensionsv1alpha1.ControlPlaneList{},
		StatusOf: func(resource extensionsv1alpha1.Object) *extensionsv1alpha1.DefaultStatus {
			return &resource.(*extensionsv1alpha1.ControlPlane).Status.DefaultStatus
		},
		Deploys: true,
		Decide:  desired.ControlPlane,
	}, options)
}
