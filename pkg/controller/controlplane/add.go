// Package controlplane reconciles ControlPlane resources of type azure.
//
// Its actuator is not Gardener's generic one, which writes before it validates and cannot delete without credentials.
package controlplane

import (
	"github.com/gardener/gardener/extensions/pkg/controller/controlplane"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"k8s.io/apimachinery/pkg/util/cache"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	azurev1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/azure/v1alpha1"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/controller"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/controller/internal/report"
)

// ControllerName is the controller's name in --controllers and --disable-controllers.
const ControllerName = controlplane.ControllerName

// AddToManager adds the controller to a manager that was made with controller.ConfigureManager.
func AddToManager(mgr manager.Manager, options controller.Options) error {
	if err := report.AddMetrics(mgr, extensionsv1alpha1.ControlPlaneResource, &extensionsv1alpha1.ControlPlaneList{}, true); err != nil {
		return err
	}
	return controlplane.Add(mgr, controlplane.AddArgs{
		Type: azurev1alpha1.ProviderType,
		Actuator: &actuator{
			client:   mgr.GetClient(),
			operator: options.Operator,
			reporter: report.Reporter{Client: mgr.GetClient(), Recorder: mgr.GetEventRecorder(shootv1alpha1.ExtensionType)},
			settled:  cache.NewExpiring(),
		},
		ControllerOptions:         options.WithBackoff(),
		IgnoreOperationAnnotation: options.IgnoreOperationAnnotation,
		Predicates:                options.Predicates(),
	})
}
