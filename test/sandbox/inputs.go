package sandbox

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/gardener/gardener/pkg/extensions"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	azurev1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/azure/v1alpha1"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
)

const (
	providerAzureAPIVersion = "azure.provider.extensions.gardener.cloud/v1alpha1"
	genericKubeconfigSecret = "generic-token-kubeconfig"
)

// Objects returns all that gardenlet would write for the shoot, with apiVersion and kind.
func (f *Fixture) Objects() []client.Object {
	objects := append(slices.Insert(f.inputs(), 1, client.Object(f.cluster())), f.controlPlane())
	if f.hasEntry() {
		objects = append(objects, f.extension())
	}
	return objects
}

// Sync writes the objects that Objects returns, except for the ControlPlane and the Extension. Those two are written when
// an operation is requested.
func (f *Fixture) Sync(ctx context.Context) error {
	if err := f.syncCluster(ctx); err != nil {
		return fmt.Errorf("syncing Cluster %s: %w", f.Namespace, err)
	}
	for _, object := range f.inputs() {
		if err := f.put(ctx, object); err != nil {
			return fmt.Errorf("writing %T %s: %w", object, client.ObjectKeyFromObject(object), err)
		}
	}
	if f.Credentials != nil {
		return nil
	}
	return client.IgnoreNotFound(f.Seed.Client.Delete(ctx, &corev1.Secret{ObjectMeta: f.meta(v1beta1constants.SecretNameCloudProvider)}))
}

func (f *Fixture) syncCluster(ctx context.Context) error {
	if err := extensions.SyncClusterResourceToSeed(ctx, f.Seed.Client, f.Namespace, f.shoot(), &f.CloudProfile, &f.GardenSeed); err != nil {
		return err
	}
	// gardenlet adds the annotation when it makes the generic kubeconfig.
	cluster := &extensionsv1alpha1.Cluster{ObjectMeta: metav1.ObjectMeta{Name: f.Namespace}}
	patch := client.MergeFrom(cluster.DeepCopy())
	cluster.Annotations = f.cluster().Annotations
	return f.Seed.Client.Patch(ctx, cluster, patch)
}

// put creates or replaces an object, also one whose status or finalizers a controller is writing.
func (f *Fixture) put(ctx context.Context, object client.Object) error {
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		existing := &metav1.PartialObjectMetadata{}
		existing.SetGroupVersionKind(object.GetObjectKind().GroupVersionKind())
		if err := f.Seed.Client.Get(ctx, client.ObjectKeyFromObject(object), existing); apierrors.IsNotFound(err) {
			return f.Seed.Client.Create(ctx, object)
		} else if err != nil {
			return err
		}
		object.SetResourceVersion(existing.ResourceVersion)
		object.SetFinalizers(existing.Finalizers)
		return f.Seed.Client.Update(ctx, object)
	})
}

func (f *Fixture) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: f.Namespace, Name: name}
}

func (f *Fixture) inputs() []client.Object {
	objects := []client.Object{
		withKind(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: f.Namespace, Labels: map[string]string{
			v1beta1constants.GardenRole:         v1beta1constants.GardenRoleShoot,
			v1beta1constants.LabelShootProvider: azurev1alpha1.ProviderType,
		}}}),
		withKind(&corev1.Secret{
			ObjectMeta: f.meta(genericKubeconfigSecret),
			Data:       map[string][]byte{"kubeconfig": f.GenericKubeconfig},
		}),
		f.apiServerDeployment(),
	}
	if f.Credentials != nil {
		credentials := f.Credentials.DeepCopy()
		credentials.Namespace, credentials.Name = f.Namespace, v1beta1constants.SecretNameCloudProvider
		objects = append(objects, withKind(credentials))
	}
	return objects
}

func (f *Fixture) cluster() *extensionsv1alpha1.Cluster {
	empty := func(kind string) *runtime.RawExtension {
		return raw(metav1.TypeMeta{APIVersion: gardencorev1beta1.SchemeGroupVersion.String(), Kind: kind})
	}
	return withKind(&extensionsv1alpha1.Cluster{
		ObjectMeta: metav1.ObjectMeta{
			Name:        f.Namespace,
			Annotations: map[string]string{v1beta1constants.AnnotationKeyGenericTokenKubeconfigSecretName: genericKubeconfigSecret},
		},
		Spec: extensionsv1alpha1.ClusterSpec{CloudProfile: *empty("CloudProfile"), Seed: empty("Seed"), Shoot: *raw(f.shoot())},
	})
}

func (f *Fixture) shoot() *gardencorev1beta1.Shoot {
	shoot := f.Shoot.DeepCopy()
	if f.Settings != nil {
		settings := *f.Settings
		settings.TypeMeta = metav1.TypeMeta{APIVersion: shootv1alpha1.APIVersion, Kind: shootv1alpha1.KindShootConfig}
		setEntry(shoot, raw(settings).Raw)
	}
	return shoot
}

func (f *Fixture) hasEntry() bool { return entryIndex(f.shoot()) >= 0 }

func entryIndex(shoot *gardencorev1beta1.Shoot) int {
	return slices.IndexFunc(shoot.Spec.Extensions, func(e gardencorev1beta1.Extension) bool { return e.Type == shootv1alpha1.ExtensionType })
}

func setEntry(shoot *gardencorev1beta1.Shoot, providerConfig []byte) {
	if i := entryIndex(shoot); i >= 0 {
		shoot.Spec.Extensions = slices.Delete(shoot.Spec.Extensions, i, i+1)
	}
	if len(providerConfig) > 0 {
		shoot.Spec.Extensions = append(shoot.Spec.Extensions, gardencorev1beta1.Extension{
			Type:           shootv1alpha1.ExtensionType,
			ProviderConfig: &runtime.RawExtension{Raw: providerConfig},
		})
	}
}

func (f *Fixture) apiServerDeployment() *appsv1.Deployment {
	labels := map[string]string{v1beta1constants.LabelApp: v1beta1constants.LabelKubernetes, v1beta1constants.LabelRole: v1beta1constants.LabelAPIServer}
	return withKind(&appsv1.Deployment{
		ObjectMeta: f.meta(v1beta1constants.DeploymentNameKubeAPIServer),
		Spec: appsv1.DeploymentSpec{
			Replicas: new(f.APIServerReplicas),
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels},
				Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "kube-apiserver", Image: "kube-apiserver"}}},
			},
		},
	})
}

func (f *Fixture) controlPlane() *extensionsv1alpha1.ControlPlane {
	spec := extensionsv1alpha1.ControlPlaneSpec{
		DefaultSpec: extensionsv1alpha1.DefaultSpec{
			Type: azurev1alpha1.ProviderType,
			ProviderConfig: raw(struct {
				metav1.TypeMeta
				azurev1alpha1.ControlPlaneConfig
			}{metav1.TypeMeta{APIVersion: providerAzureAPIVersion, Kind: "ControlPlaneConfig"}, f.Config}),
		},
		InfrastructureProviderStatus: raw(struct {
			metav1.TypeMeta
			azurev1alpha1.InfrastructureStatus
		}{metav1.TypeMeta{APIVersion: providerAzureAPIVersion, Kind: "InfrastructureStatus"}, f.Infrastructure}),
		Region:    f.Shoot.Spec.Region,
		SecretRef: corev1.SecretReference{Namespace: f.Namespace, Name: v1beta1constants.SecretNameCloudProvider},
	}
	if f.EditControlPlane != nil {
		f.EditControlPlane(&spec)
	}
	return withKind(&extensionsv1alpha1.ControlPlane{ObjectMeta: f.meta(f.Shoot.Name), Spec: spec})
}

func (f *Fixture) extension() *extensionsv1alpha1.Extension {
	extension := withKind(&extensionsv1alpha1.Extension{ObjectMeta: f.meta(shootv1alpha1.ExtensionType)})
	extension.Spec.Type = shootv1alpha1.ExtensionType
	shoot := f.shoot()
	if i := entryIndex(shoot); i >= 0 {
		extension.Spec.ProviderConfig = shoot.Spec.Extensions[i].ProviderConfig
	}
	return extension
}

// raw and withKind fail only on a mistake in the calling test's code.
func raw(value any) *runtime.RawExtension {
	content, err := json.Marshal(value)
	utilruntime.Must(err)
	return &runtime.RawExtension{Raw: content}
}

func withKind[T client.Object](object T) T {
	kind, err := apiutil.GVKForObject(object, Scheme)
	utilruntime.Must(err)
	object.GetObjectKind().SetGroupVersionKind(kind)
	return object
}
