package export

import (
	"cmp"
	"context"
	"fmt"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/seed/reader"
)

// State returns what the controller would read for a shoot when gardenlet asks for its next reconcile.
// It assumes the best of the inputs that only the controller can get.
func (o *Objects) State(operator plan.Operator, controlPlane *extensionsv1alpha1.ControlPlane) (desired.State, error) {
	return o.read(context.Background(), source{o}, operator, controlPlane) // this source waits for nothing
}

func (o *Objects) read(ctx context.Context, from reader.Source, operator plan.Operator, controlPlane *extensionsv1alpha1.ControlPlane) (desired.State, error) {
	namespace := controlPlane.Namespace
	shoot := o.ShootOf(controlPlane)
	if shoot == nil {
		return desired.State{}, fmt.Errorf("ControlPlane %s: there is no Cluster with a Shoot that is named %q, like its metadata.namespace. Add it to the input",
			controlPlane.Name, namespace)
	}

	occasion := reader.Occasion{
		Operator: operator, Operation: lifecycle.Reconcile, Requested: true, Now: time.Now(),
		Resource: controlPlane, Shoot: shoot, ClusterAnnotations: o.Clusters[types.NamespacedName{Name: namespace}].Annotations,
		Costly: desired.Assume(func() string { return desired.DeployedCertificate(o.Stored(namespace)) }),
	}
	if operator.AddOn {
		occasion.Resource = cmp.Or(o.Extension(namespace), &extensionsv1alpha1.Extension{ObjectMeta: metav1.ObjectMeta{Namespace: namespace}})
	}
	return reader.Read(ctx, from, occasion)
}

// ShootOf returns the Shoot in the Cluster of a ControlPlane, or nil.
func (o *Objects) ShootOf(controlPlane *extensionsv1alpha1.ControlPlane) *gardencorev1beta1.Shoot {
	if cluster := o.Clusters[types.NamespacedName{Name: controlPlane.Namespace}]; cluster != nil {
		return cluster.Spec.Shoot
	}
	return nil
}

// Stored returns the ManagedResources of a namespace that concern this extension, and those of their Secrets that are known.
func (o *Objects) Stored(namespace string) managedresource.Stored {
	stored := managedresource.Stored{Resources: map[string]*resourcesv1alpha1.ManagedResource{}, Secrets: map[string]*corev1.Secret{}}
	for _, name := range append(render.SharedNames(), render.ShootWindows) {
		resource := o.ManagedResources[types.NamespacedName{Namespace: namespace, Name: name}]
		if resource == nil {
			continue
		}
		stored.Resources[name] = resource
		for _, ref := range resource.Spec.SecretRefs {
			if secret := o.Secrets[types.NamespacedName{Namespace: namespace, Name: ref.Name}]; secret != nil {
				stored.Secrets[ref.Name] = secret
			}
		}
	}
	return stored
}

// source answers the reader from the objects at hand.
type source struct{ objects *Objects }

func (s source) Secret(_ context.Context, key types.NamespacedName) (*corev1.Secret, error) {
	return s.objects.Secrets[key], nil
}

// Deployment takes a cloud-controller-manager that is not among the objects from its ManagedResource.
func (s source) Deployment(_ context.Context, key types.NamespacedName) (*appsv1.Deployment, error) {
	if deployment := s.objects.Deployments[key]; deployment != nil || key.Name != ccm.Name {
		return deployment, nil
	}
	return s.objects.Stored(key.Namespace).Deployment(render.Seed, ccm.Name), nil
}

func (s source) DNSRecord(_ context.Context, key types.NamespacedName) (*extensionsv1alpha1.DNSRecord, error) {
	return s.objects.DNSRecords[key], nil
}

func (s source) ManagedResource(_ context.Context, key types.NamespacedName) (*resourcesv1alpha1.ManagedResource, error) {
	return s.objects.ManagedResources[key], nil
}

func (source) Labelled(context.Context, string) (managedresource.Stored, error) {
	return managedresource.Stored{}, nil
}
