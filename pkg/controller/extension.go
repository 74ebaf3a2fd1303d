package controller

import (
	"github.com/gardener/gardener/extensions/pkg/controller/extension"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
)

// ExtensionName is the controller's name in --controllers and --disable-controllers.
const ExtensionName = "extension"

// AddExtension adds the controller for this extension's Extensions to a manager that was made with ConfigureManager.
//
// The Extension is where wrong Windows settings fail, after the workers, so that they never hold up Linux nodes.
// In add-on mode its controller also deploys the Windows variant. In owner mode it only checks.
func AddExtension(mgr manager.Manager, options Options) error {
	return add(mgr, kind{
		Name:      extensionsv1alpha1.ExtensionResource,
		Type:      shootv1alpha1.ExtensionType,
		Finalizer: extension.FinalizerPrefix + "/" + shootv1alpha1.ExtensionType,
		Object:    &extensionsv1alpha1.Extension{},
		List:      &extensionsv1alpha1.ExtensionList{},
		StatusOf: func(resource extensionsv1alpha1.Object) *extensionsv1alpha1.DefaultStatus {
			return &resource.(*extensionsv1alpha1.Extension).Status.DefaultStatus
		},
		Deploys: options.Operator.AddOn,
		Decide:  func(state desired.State) (desired.Outcome, error) { return desired.Extension(state), nil },
	}, options)
}
