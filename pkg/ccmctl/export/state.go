package export

import (
	"time"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// State returns what the controller would read for a shoot when gardenlet asks for its next reconcile.
func (o *Objects) State(operator plan.Operator, controlPlane *extensionsv1alpha1.ControlPlane) (desired.State, error) {
	key := func(name string) types.NamespacedName {
		return types.NamespacedName{Namespace: controlPlane.Namespace, Name: name}
	}
	input, err := o.For(controlPlane)
	state := desired.State{
		Operator: operator, Namespace: controlPlane.Namespace, Operation: desired.Reconcile, Requested: true, Now: time.Now(), Input: input,
		Status: desired.StatusOf(controlPlane), Carried: controlPlane.Status.State,
		Resources: map[string]*resourcesv1alpha1.ManagedResource{}, Secrets: map[string]*corev1.Secret{},
		APIServer: o.Deployments[key(v1beta1constants.DeploymentNameKubeAPIServer)],
	}
	if operator.AddOn {
		state.Status, state.Carried = shootv1alpha1.Status{}, nil
		if extension := o.Extension(controlPlane.Namespace); extension != nil {
			state.Status = desired.StatusOf(extension)
		}
	}

	for _, name := range desired.ControlPlaneResources() {
		resource := o.ManagedResources[key(name)]
		if resource == nil {
			continue
		}
		state.Resources[name] = resource
		for _, ref := range resource.Spec.SecretRefs {
			state.Secrets[ref.Name] = o.Secrets[key(ref.Name)]
		}
	}

	state.ControllerManager = o.Deployments[key(ccm.Name)]
	if state.ControllerManager == nil {
		state.ControllerManager = ControllerManagerIn(state)
	}
	return state, err
}

// ControllerManagerIn returns the cloud-controller-manager's Deployment as its ManagedResource has it, or nil.
func ControllerManagerIn(state desired.State) *appsv1.Deployment {
	for _, object := range state.Objects(render.Seed) {
		if deployment, ok := object.(*appsv1.Deployment); ok && deployment.Name == ccm.Name {
			return deployment
		}
	}
	return nil
}
