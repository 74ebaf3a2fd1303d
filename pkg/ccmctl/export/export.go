// Package export assembles, from a seed's objects, what the controller would plan from.
package export

import (
	"cmp"
	"maps"
	"slices"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	azurev1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/azure/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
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
	// Verdicts holds the ConfigMaps with the rollouts' verdicts. A seed has at most one in use.
	Verdicts map[types.NamespacedName]*corev1.ConfigMap
	// Live is set when what is absent does not exist. From an export it may just have been left out.
	Live bool
	// Shoots are those that came without a Cluster around them.
	Shoots map[types.NamespacedName]*gardencorev1beta1.Shoot
	// Warnings name the keys and kinds that look misspelt. Any other unknown one may be from a newer Gardener.
	Warnings []string

	// readers are by apiVersion and kind.
	readers map[string]func(yamlfile.Document) (warnings []string, err error)
}

// NewObjects returns an empty collection, which Add fills.
func NewObjects() *Objects {
	objects := &Objects{}
	extensions := extensionsv1alpha1.SchemeGroupVersion.String()
	objects.readers = map[string]func(yamlfile.Document) ([]string, error){
		extensions + " Cluster":      into(&objects.Clusters),
		extensions + " ControlPlane": into(&objects.ControlPlanes),
		extensions + " DNSRecord":    into(&objects.DNSRecords),
		extensions + " Extension":    into(&objects.Extensions),
		resourcesv1alpha1.SchemeGroupVersion.String() + " ManagedResource": into(&objects.ManagedResources),
		gardencorev1beta1.SchemeGroupVersion.String() + " Shoot":           into(&objects.Shoots),
		"apps/v1 Deployment": into(&objects.Deployments),
		"v1 ConfigMap":       into(&objects.Verdicts),
		"v1 Secret":          into(&objects.Secrets),
	}
	return objects
}

// Add takes a document if it is an object that matters, and passes over other kinds.
func (o *Objects) Add(doc yamlfile.Document) error {
	if doc.APIVersion == "" || doc.Kind == "" {
		return doc.Errorf("", "is not a Kubernetes object. Give it an apiVersion and a kind. If it is a List from kubectl, it was cut off: export it again")
	}
	kind := doc.APIVersion + " " + doc.Kind
	if read := o.readers[kind]; read != nil {
		warnings, err := read(doc)
		o.Warnings = append(o.Warnings, warnings...)
		return err
	}
	if meant, ok := yamlfile.Suggest(kind, slices.Sorted(maps.Keys(o.readers))); ok {
		o.Warnings = append(o.Warnings, doc.Errorf("kind", "%q is passed over. Did you mean %q?", kind, meant).Error())
	}
	return nil
}

// into decodes documents into an index. It refuses a second object of the same name, since either could be meant.
func into[T any, P interface {
	*T
	metav1.Object
}](index *map[types.NamespacedName]*T) func(yamlfile.Document) ([]string, error) {
	*index = map[types.NamespacedName]*T{}
	return func(doc yamlfile.Document) ([]string, error) {
		object := P(new(T))
		warnings, err := doc.DecodeAndWarn(object)
		if err != nil {
			return nil, err
		}
		switch typed := any(object).(type) {
		case *corev1.Secret:
			mergeStringData(typed)
		case *corev1.ConfigMap:
			if typed.Labels[rollout.Label] == "" {
				return warnings, nil
			}
		}
		key := types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}
		if (*index)[key] != nil {
			return nil, doc.Errorf("", "%s %s is given twice. Remove one", doc.Kind, key.Name)
		}
		(*index)[key] = object
		return warnings, nil
	}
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
