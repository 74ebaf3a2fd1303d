package desired

import (
	"encoding/json"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

// Persisted is a resource's status.state, which gardenlet copies to the new seed in a migration. gardenlet copies it before it
// requests the Migrate operation, so only what an earlier operation or a follow-up has written arrives.
type Persisted struct {
	// LeftBehind lists the objects that another controller deployed, and that this extension does not deploy.
	LeftBehind []managedresource.ID `json:"leftBehind,omitempty"`
	// WithoutRoutes is set for a shoot that runs without routes. It stays set while the Shoot still asks for that but has lost
	// its overlay network.
	WithoutRoutes bool `json:"withoutRoutes,omitempty"`
	// LastGood holds the images that the shoot is known to work with, where a restore could not take them from the vector.
	LastGood map[rollout.Slot]rollout.Image `json:"lastGood,omitempty"`
}

type persistedDocument struct {
	metav1.TypeMeta `json:",inline"`
	Persisted       `json:",inline"`
}

// PersistedOf returns a resource's status.state, or the zero value if that is absent or another extension's.
func PersistedOf(resource extensionsv1alpha1.Object) Persisted {
	var document persistedDocument
	raw := resource.GetExtensionStatus().GetState()
	if raw == nil || json.Unmarshal(raw.Raw, &document) != nil || document.APIVersion != shootv1alpha1.APIVersion {
		return Persisted{}
	}
	return document.Persisted
}

// Record puts the Outcome's providerStatus and state into a resource's status. It does not touch a field that is unchanged.
func (o Outcome) Record(resource extensionsv1alpha1.Object, status *extensionsv1alpha1.DefaultStatus) {
	if !equality.Semantic.DeepEqual(o.Status, StatusOf(resource)) {
		status.ProviderStatus = encode(o.Status)
	}
	switch {
	case equality.Semantic.DeepEqual(o.Persisted, PersistedOf(resource)):
	case equality.Semantic.DeepEqual(o.Persisted, Persisted{}):
		status.State = nil
	default:
		status.State = encode(persistedDocument{metav1.TypeMeta{APIVersion: shootv1alpha1.APIVersion, Kind: "State"}, o.Persisted})
	}
}

func encode(value any) *runtime.RawExtension {
	raw, err := json.Marshal(value)
	utilruntime.Must(err) // API types always marshal.
	return &runtime.RawExtension{Raw: raw}
}
