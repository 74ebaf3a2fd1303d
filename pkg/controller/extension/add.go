// Package extension reconciles Extension resources of type azure-cloud-provider.
//
// This resource is where wrong Windows settings fail, after the workers, so that they never hold up Linux nodes.
// In add-on mode its controller also deploys the Windows variant. In owner mode it only checks.
package extension

import (
	"github.com/gardener/gardener/extensions/pkg/controller/extension"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/controller"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/controller/internal/report"
)

// ControllerName is the controller's name in --controllers and --disable-controllers.
const ControllerName = "extension"

// AddToManager adds the controller to a manager that was made with controller.ConfigureManager.
func AddToManager(mgr manager.Manager, options controller.Options) error {
	if err := report.AddMetrics(mgr, extensionsv1alpha1.ExtensionResource, &extensionsv1alpha1.ExtensionList{}, options.Operator.AddOn); err != nil {
		return err
	}
	return extension.Add(mgr, extension.AddArgs{
		Name:            ControllerName,
		Type:            shootv1alpha1.ExtensionType,
		FinalizerSuffix: shootv1alpha1.ExtensionType,
		Actuator: &actuator{
			client:   mgr.GetClient(),
			operator: options.Operator,
			reporter: report.Reporter{Client: mgr.GetClient(), Recorder: mgr.GetEventRecorder(shootv1alpha1.ExtensionType)},
		},
		ControllerOptions:         options.WithBackoff(),
		IgnoreOperationAnnotation: options.IgnoreOperationAnnotation,
		Predicates:                options.Predicates(),
	})
}
