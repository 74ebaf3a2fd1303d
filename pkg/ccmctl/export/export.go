// Package export collects a seed's objects, from files or from the live seed, and builds the controller's input from them.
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

	azurev1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/azure/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
)

// Cluster is Gardener's Cluster, with the Shoot decoded and all else left out.
type Cluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Shoot *gardencorev1beta1.Shoot `json:"shoot"`
		// These two are declared because an unknown key makes yamlfile decode the whole Cluster again, field by field.
		CloudProfile skipped `json:"cloudProfile"`
		Seed         skipped `json:"seed"`
	} `json:"spec"`
}

// skipped accepts any JSON value, and keeps nothing of it.
type skipped struct{}

func (*skipped) UnmarshalJSON([]byte) error { return nil }

// Objects holds a seed's objects by namespace and name.
type Objects struct {
	Clusters         Index[Cluster]
	ControlPlanes    Index[extensionsv1alpha1.ControlPlane]
	DNSRecords       Index[extensionsv1alpha1.DNSRecord]
	Secrets          Index[corev1.Secret]
	Extensions       Index[extensionsv1alpha1.Extension]
	Deployments      Index[appsv1.Deployment]
	ManagedResources Index[resourcesv1alpha1.ManagedResource]
	// Verdicts holds the ConfigMaps with the rollouts' verdicts. A seed has at most one in use.
	Verdicts Index[corev1.ConfigMap]
	// Live is set for a live seed, where an absent object does not exist. An export may just have left it out.
	Live bool
	// Shoots are those that came without a Cluster around them.
	Shoots Index[gardencorev1beta1.Shoot]
	// Warnings name the keys and kinds that look misspelt. Other unknown ones get no warning, because a newer Gardener may have them.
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

// Add decodes a document of one of the kinds above, and skips all other kinds.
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
func into[T any, P object[T]](index *Index[T]) func(yamlfile.Document) ([]string, error) {
	return func(doc yamlfile.Document) ([]string, error) {
		decoded := P(new(T))
		warnings, err := doc.DecodeAndWarn(decoded)
		if err != nil {
			return nil, err
		}
		switch typed := any(decoded).(type) {
		case *corev1.Secret:
			mergeStringData(typed)
		case *corev1.ConfigMap:
			if typed.Labels[rollout.Label] == "" {
				return warnings, nil
			}
		}
		if (*index)[keyOf(decoded)] != nil {
			return nil, doc.Errorf("", "%s %s is given twice. Remove one", doc.Kind, decoded.GetName())
		}
		add[T, P](index, decoded)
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

// Azure returns the ControlPlanes of type azure in one namespace, or for "" in all of them, sorted by namespace.
func (o *Objects) Azure(namespace string) []*extensionsv1alpha1.ControlPlane {
	var found []*extensionsv1alpha1.ControlPlane
	for _, controlPlane := range o.ControlPlanes {
		if controlPlane.Spec.Type == azurev1alpha1.ProviderType && (namespace == "" || controlPlane.Namespace == namespace) {
			found = append(found, controlPlane)
		}
	}
	slices.SortFunc(found, func(a, b *extensionsv1alpha1.ControlPlane) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return found
}
