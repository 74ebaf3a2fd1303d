package desired

import (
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
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// keepLastGood keeps a control plane alive when there is no plan for it. The objects stay as they are, also if
// gardener-extension-provider-azure wrote them. Only replicas, credentials and the names of Secrets follow.
func (d *decision) keepLastGood() {
	var cloudConfig string
	d.amend(render.SeedConfiguration, func(objects []component.Object) {
		for _, secret := range ofType[*corev1.Secret](objects) {
			if cloudconfig.IsSecret(secret.Name) {
				if err := d.renewCredentials(secret); err != nil {
					d.warn("CredentialsUnchanged", "keeping the previous credentials: "+err.Error())
				}
				cloudConfig = secret.Name
			}
		}
	})

	d.amend(render.Seed, func(objects []component.Object) {
		d.scale(objects)
		for _, deployment := range ofType[*appsv1.Deployment](objects) {
			renameSecrets(deployment, func(name string) string {
				switch {
				case cloudconfig.IsSecret(name):
					return cloudConfig
				case strings.HasPrefix(name, v1beta1constants.SecretNameGenericTokenKubeconfig):
					return d.Input.ClusterAnnotations[v1beta1constants.AnnotationKeyGenericTokenKubeconfigSecretName]
				case strings.HasPrefix(name, render.ServerCertificate) && d.Operation != Delete:
					if d.out.Certificates = DeleteOldCertificates; d.ServerCertificate == "" {
						d.need(NeedServerCertificate)
					}
					return d.ServerCertificate
				default:
					return ""
				}
			})
		}
	})
}

// renewCredentials puts the shoot's credentials, if they are valid, into a cloud config, whose name then changes.
func (d *decision) renewCredentials(secret *corev1.Secret) error {
	credentials, invalid := d.Input.ReadCredentials()
	if invalid != nil {
		return nil
	}
	config, err := cloudconfig.Parse(secret.Data[cloudconfig.SecretKey])
	if err != nil || config.Credentials == credentials {
		return err
	}
	if config.WorkloadIdentity != credentials.WorkloadIdentity {
		return errors.New("a switch between client secret and workload identity changes the pods, which needs valid input")
	}
	config.Credentials = credentials
	renewed := cloudconfig.Secret(secret.Namespace, config.ForControllers())
	renewed.TypeMeta = secret.TypeMeta
	*secret = *renewed
	return nil
}

// scale sets the replicas of the Deployments among the objects. It does not start a remedy controller that is disabled.
func (d *decision) scale(objects []component.Object) {
	for _, deployment := range ofType[*appsv1.Deployment](objects) {
		replicas := d.runtime().Replicas()
		if deployment.Name == providerazure.RemedyController && !d.remedyControllerWanted() {
			replicas = min(replicas, ptr.Deref(deployment.Spec.Replicas, 1))
		}
		deployment.Spec.Replicas = &replicas
	}
}

func (d *decision) remedyControllerWanted() bool {
	resource := d.live(render.Shoot)
	if resource == nil {
		return false
	}
	inShoot, _ := managedresource.Decode(d.SecretsOf(resource)...)
	return slices.ContainsFunc(inShoot, providerazure.EnablesRemedyController)
}

// renameSecrets gives each Secret that the pods mount the name that successor returns for it, unless that is "".
func renameSecrets(deployment *appsv1.Deployment, successor func(name string) string) {
	var names []*string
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
	for _, name := range names {
		if renamed := successor(*name); renamed != "" && renamed != *name {
			*name = renamed
			utilruntime.Must(references.InjectAnnotations(deployment)) // keeps Gardener's garbage collector off the Secret
		}
	}
}

func ofType[T component.Object](objects []component.Object) (found []T) {
	for _, object := range objects {
		if typed, ok := object.(T); ok {
			found = append(found, typed)
		}
	}
	return found
}
