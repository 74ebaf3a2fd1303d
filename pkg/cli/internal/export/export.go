// Package export assembles, from a seed's objects, what the controller would plan from.
package export

import (
	"cmp"
	"fmt"
	"slices"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	azurev1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/azure/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/yamlfile"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
)

// Cluster is Gardener's Cluster, with the Shoot decoded and all else left out.
type Cluster struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Shoot *gardencorev1beta1.Shoot `json:"shoot"`
	} `json:"spec"`
}

// Objects holds a seed's objects by namespace and name.
type Objects struct {
	Clusters         map[types.NamespacedName]*Cluster
	ControlPlanes    map[types.NamespacedName]*extensionsv1alpha1.ControlPlane
	DNSRecords       map[types.NamespacedName]*extensionsv1alpha1.DNSRecord
	Secrets          map[types.NamespacedName]*corev1.Secret
	Extensions       map[types.NamespacedName]*extensionsv1alpha1.Extension
	Deployments      map[types.NamespacedName]*appsv1.Deployment
	ManagedResources map[types.NamespacedName]*resourcesv1alpha1.ManagedResource
	// Live is set when what is absent does not exist. From an export it may just have been left out.
	Live bool
	// Shoots are those that came without a Cluster around them.
	Shoots map[types.NamespacedName]*gardencorev1beta1.Shoot
}

// Read collects the objects that matter from the documents, and passes over other kinds.
func Read(documents []yamlfile.Document) (*Objects, error) {
	objects := &Objects{}
	for _, doc := range documents {
		var err error
		switch doc.GroupVersionKind() {
		case extensionsv1alpha1.SchemeGroupVersion.WithKind(extensionsv1alpha1.ClusterResource):
			err = Add(&objects.Clusters, doc)
		case extensionsv1alpha1.SchemeGroupVersion.WithKind(extensionsv1alpha1.ControlPlaneResource):
			err = Add(&objects.ControlPlanes, doc)
		case extensionsv1alpha1.SchemeGroupVersion.WithKind(extensionsv1alpha1.DNSRecordResource):
			err = Add(&objects.DNSRecords, doc)
		case extensionsv1alpha1.SchemeGroupVersion.WithKind(extensionsv1alpha1.ExtensionResource):
			err = Add(&objects.Extensions, doc)
		case resourcesv1alpha1.SchemeGroupVersion.WithKind("ManagedResource"):
			err = Add(&objects.ManagedResources, doc)
		case appsv1.SchemeGroupVersion.WithKind("Deployment"):
			err = Add(&objects.Deployments, doc)
		case corev1.SchemeGroupVersion.WithKind("Secret"):
			err = Add(&objects.Secrets, doc)
		case gardencorev1beta1.SchemeGroupVersion.WithKind("Shoot"):
			err = Add(&objects.Shoots, doc)
		default:
			if doc.APIVersion == "" || doc.Kind == "" {
				err = doc.Errorf("", "is not a Kubernetes object. Give it an apiVersion and a kind")
			}
		}
		if err != nil {
			return nil, err
		}
	}
	for _, secret := range objects.Secrets {
		mergeStringData(secret)
	}
	return objects, nil
}

// Add decodes a document into an index. It refuses a second object of the same name, since either could be meant.
func Add[T any, P interface {
	*T
	metav1.Object
}](index *map[types.NamespacedName]*T, doc yamlfile.Document) error {
	object := P(new(T))
	if err := doc.Decode(object); err != nil {
		return err
	}
	key := types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}
	if (*index)[key] != nil {
		return doc.Errorf("", "%s %s is given twice. Remove one", doc.Kind, key.Name)
	}
	if *index == nil {
		*index = map[types.NamespacedName]*T{}
	}
	(*index)[key] = object
	return nil
}

// mergeStringData does what the API server does.
func mergeStringData(secret *corev1.Secret) {
	for key, value := range secret.StringData {
		if secret.Data == nil {
			secret.Data = map[string][]byte{}
		}
		secret.Data[key] = []byte(value)
	}
}

// Azure returns the ControlPlanes of type azure, sorted by namespace.
func (o *Objects) Azure() []*extensionsv1alpha1.ControlPlane {
	var found []*extensionsv1alpha1.ControlPlane
	for _, controlPlane := range o.ControlPlanes {
		if controlPlane.Spec.Type == azurev1alpha1.ProviderType {
			found = append(found, controlPlane)
		}
	}
	slices.SortFunc(found, func(a, b *extensionsv1alpha1.ControlPlane) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return found
}

// For returns the input that belongs to a ControlPlane.
func (o *Objects) For(controlPlane *extensionsv1alpha1.ControlPlane) (plan.Input, error) {
	namespace := controlPlane.Namespace
	cluster := o.Clusters[types.NamespacedName{Name: namespace}]
	if cluster == nil || cluster.Spec.Shoot == nil {
		return plan.Input{}, fmt.Errorf("ControlPlane %s: there is no Cluster with a Shoot that is named %q, like its metadata.namespace. Add it to the input",
			controlPlane.Name, namespace)
	}

	ref := controlPlane.Spec.SecretRef
	input := plan.Input{
		Shoot:              cluster.Spec.Shoot,
		ControlPlane:       controlPlane,
		Credentials:        o.Secrets[types.NamespacedName{Namespace: cmp.Or(ref.Namespace, namespace), Name: ref.Name}],
		ClusterAnnotations: cluster.Annotations,
	}
	if record := o.DNSRecords[types.NamespacedName{Namespace: namespace, Name: input.Shoot.Name + "-" + v1beta1constants.DNSRecordInternalName}]; record != nil {
		input.InternalDomain = record.Spec.Name
	}
	return input, nil
}
