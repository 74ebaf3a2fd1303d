// Package providerazure stands in for the ControlPlane controller of gardener-extension-provider-azure.
//
// It knows which objects that controller writes at commit c0ad614, with their immutable fields, images, flags,
// grants and cloud configs. It leaves out mounts, probes and resources, and shares no code with the components.
package providerazure

import (
	"strings"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	azurev1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/azure/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

// The ManagedResources.
const (
	Configuration    = "extension-controlplane-configuration-seed"
	ControlPlane     = "extension-controlplane-seed"
	SystemComponents = "extension-controlplane-shoot"
	CRDs             = "extension-controlplane-shoot-crds"
	StorageClasses   = "extension-controlplane-storageclasses"
	// Webhooks belongs to provider-azure's webhooks, so it is not part of Content.
	Webhooks = "extension-controlplane-shoot-webhooks"
)

// ClientSecret is the credential of every Shoot without workload identity.
const ClientSecret = "made-up-client-secret" // #nosec G101 -- it opens nothing.

const (
	clientID         = "00000000-0000-0000-0000-000000000001"
	tenantID         = "00000000-0000-0000-0000-000000000002"
	subscriptionID   = "00000000-0000-0000-0000-000000000003"
	registryClientID = "00000000-0000-0000-0000-000000000004"
	tokenFile        = "/var/run/secrets/gardener.cloud/workload-identity/token" // #nosec G101 -- a path.
	podNetwork       = "100.96.0.0/11"
)

// Shoot is zoned, has a client secret and sends outbound traffic through its load balancer, unless a field says otherwise.
type Shoot struct {
	Name string
	// Version is one of Kubernetes 1.33 to 1.35.
	Version string
	// Flex has no zones, and so flexible scale sets. It also has the VerticalPodAutoscaler.
	Flex             bool
	WorkloadIdentity bool
	// Tuned has every storage setting and annotation away from its default, no egress Services, and a registry identity.
	Tuned            bool
	RemedyController bool
	// CSIMetrics has what later releases add to the CSI controllers, as provider-azure's pull request 1631 describes it.
	CSIMetrics bool
}

// Namespace is the control plane namespace.
func (s Shoot) Namespace() string {
	return "shoot--test--" + s.Name
}

func (s Shoot) minor() string {
	return s.Version[:strings.LastIndex(s.Version, ".")]
}

// Content is what each ManagedResource holds.
type Content map[string][]Manifest

// Content returns what provider-azure writes for the shoot.
func (s Shoot) Content() Content {
	return Content{
		Configuration:    s.configuration(),
		ControlPlane:     s.controlPlane(),
		SystemComponents: s.systemComponents(),
		CRDs:             snapshotCRDs(),
		StorageClasses:   s.storageClasses(),
	}
}

// Fixture returns the inputs from which provider-azure writes Content. The seed may be nil if they are never synced.
func (s Shoot) Fixture(seed *sandbox.Seed) *sandbox.Fixture {
	fixture := seed.NewFixture(s.Name, s.Version)
	if s.Flex {
		fixture.Infrastructure.Zoned = false
		fixture.Shoot.Spec.Provider.Workers[0].Zones = nil
		fixture.Shoot.Spec.Kubernetes.VerticalPodAutoscaler = &gardencorev1beta1.VerticalPodAutoscaler{Enabled: true}
	}
	if s.WorkloadIdentity {
		fixture.UseWorkloadIdentity("made-up-token")
	}
	if s.Tuned {
		const prefix = "azure.provider.extensions.gardener.cloud/"
		fixture.Shoot.Annotations = map[string]string{
			prefix + "convert-rw-caching-mode-for-intree-pv": "true",
			prefix + "enable-volume-attributes-class":        "true",
			prefix + "reserved-data-disk-slot-num":           "2",
			prefix + "skip-allow-egress":                     "true",
			prefix + "volume-attach-limit":                   "12",
		}
		fixture.Config.Storage = azurev1alpha1.Storage{ManagedDefaultStorageClass: new(false), ManagedDefaultVolumeSnapshotClass: new(false)}
		fixture.Infrastructure.Identity = &azurev1alpha1.Identity{ClientID: registryClientID, ACRAccess: true}
	}
	return fixture
}
