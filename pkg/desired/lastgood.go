package desired

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"github.com/gardener/gardener/pkg/resourcemanager/controller/garbagecollector/references"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/utils/ptr"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/cloudconfig"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// keepLastGood keeps a control plane running when no plan can be made for it. The stored objects stay, even if provider-azure
// wrote them. Only the replicas, the credentials and the names of mounted Secrets are updated.
func keepLastGood(state State) (result, error) {
	kept, cloudConfig := renewCloudConfig(state)
	successors := secretSuccessors{
		cloudConfig: cloudConfig,
		kubeconfig:  state.Input.ClusterAnnotations[v1beta1constants.AnnotationKeyGenericTokenKubeconfigSecretName],
	}
	if state.Lifecycle.Operation != lifecycle.Delete && state.Deployment(render.Seed, ccm.Name) != nil {
		certificate, err := state.ServerCertificate()
		if err != nil {
			return result{}, err
		}
		successors.certificate, kept.Certificates = certificate, DeleteOldCertificates
	}

	kept.Write = append(kept.Write, amend(state.Stored, render.Seed, func(objects []component.Object) {
		scale(state, objects)
		for _, deployment := range ofType[*appsv1.Deployment](objects) {
			successors.renameIn(deployment)
		}
	})...)
	return kept, nil
}

// renewCloudConfig puts the shoot's current credentials into the stored cloud config. It also returns the name that the cloud
// config's Secret has afterwards.
func renewCloudConfig(state State) (renewed result, name string) {
	var problem error
	renewed.Write = amend(state.Stored, render.SeedConfiguration, func(objects []component.Object) {
		for _, secret := range ofType[*corev1.Secret](objects) {
			if cloudconfig.IsSecret(secret.Name) {
				*secret, problem = withCredentials(*secret, state.Input)
				name = secret.Name
			}
		}
	})
	if problem != nil {
		return warn("CredentialsUnchanged", "keeping the previous credentials: "+problem.Error()), name
	}
	return renewed, name
}

// withCredentials returns the cloud config's Secret with the shoot's current credentials, which gives it a new name. It returns
// the Secret unchanged together with an error, and also if the credentials are invalid, which the refusal already reports.
func withCredentials(secret corev1.Secret, input plan.Input) (corev1.Secret, error) {
	credentials, invalid := input.ReadCredentials()
	if invalid != nil {
		return secret, nil
	}
	config, err := cloudconfig.Parse(secret.Data[cloudconfig.SecretKey])
	if err != nil || config.Credentials == credentials {
		return secret, err
	}
	if config.WorkloadIdentity != credentials.WorkloadIdentity {
		return secret, errors.New("a switch between client secret and workload identity changes the pods, which needs valid input")
	}
	config.Credentials = credentials
	renewed := cloudconfig.Secret(secret.Namespace, config.ForControllers())
	renewed.TypeMeta = secret.TypeMeta
	return *renewed, nil
}

// scale sets the replicas of the Deployments among the objects. It does not start a remedy controller that is disabled.
func scale(state State, objects []component.Object) {
	for _, deployment := range ofType[*appsv1.Deployment](objects) {
		replicas := render.Runtime{ScaledDown: state.Lifecycle.ScaledDown()}.Replicas()
		if deployment.Name == providerazure.RemedyController && !remedyControllerEnabled(state.Stored) {
			replicas = min(replicas, ptr.Deref(deployment.Spec.Replicas, 1))
		}
		deployment.Spec.Replicas = &replicas
	}
}

func remedyControllerEnabled(stored managedresource.Stored) bool {
	resource := stored.Live(render.Shoot)
	if resource == nil {
		return false
	}
	inShoot, _ := managedresource.Decode(stored.SecretsOf(resource)...)
	return slices.ContainsFunc(inShoot, providerazure.EnablesRemedyController)
}

// secretSuccessors holds the current names of the Secrets that are renamed when their content changes. An empty field keeps the
// old name.
type secretSuccessors struct {
	cloudConfig, kubeconfig, certificate string
}

func (s secretSuccessors) of(name string) string {
	switch {
	case cloudconfig.IsSecret(name):
		return cmp.Or(s.cloudConfig, name)
	case strings.HasPrefix(name, v1beta1constants.SecretNameGenericTokenKubeconfig):
		return cmp.Or(s.kubeconfig, name)
	case strings.HasPrefix(name, render.ServerCertificate):
		return cmp.Or(s.certificate, name)
	default:
		return name
	}
}

func (s secretSuccessors) renameIn(deployment *appsv1.Deployment) {
	for _, name := range mountedSecrets(deployment) {
		if successor := s.of(*name); successor != *name {
			*name = successor
			utilruntime.Must(references.InjectAnnotations(deployment)) // The annotations stop Gardener's garbage collector from deleting the Secret.
		}
	}
}

// mountedSecrets returns a pointer to the name of each Secret that the pods mount, so that the caller can change it.
func mountedSecrets(deployment *appsv1.Deployment) (names []*string) {
	for _, volume := range deployment.Spec.Template.Spec.Volumes {
		if volume.Secret != nil {
			names = append(names, &volume.Secret.SecretName)
		}
		for _, source := range ptr.Deref(volume.Projected, corev1.ProjectedVolumeSource{}).Sources {
			if source.Secret != nil {
				names = append(names, &source.Secret.Name)
			}
		}
	}
	return names
}

func ofType[T component.Object](objects []component.Object) (found []T) {
	for _, object := range objects {
		if typed, ok := object.(T); ok {
			found = append(found, typed)
		}
	}
	return found
}
