package sandbox

import (
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	securityconstants "github.com/gardener/gardener/pkg/apis/security/v1alpha1/constants"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	azurev1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/azure/v1alpha1"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
)

// Fixture is one shoot as gardenlet knows it. Change its fields, and then run a flow such as Reconcile, or ask for one
// operation on ControlPlane or Extension. Both ways use gardenlet's own components.
type Fixture struct {
	// Seed is the seed that the fixture writes to. Change it to move the shoot.
	Seed *Seed
	// Namespace is the control plane namespace.
	Namespace string
	// Shoot is written into the Cluster.
	Shoot *gardencorev1beta1.Shoot
	// CloudProfile and GardenSeed are written into the Cluster too. They are empty by default.
	CloudProfile gardencorev1beta1.CloudProfile
	GardenSeed   gardencorev1beta1.Seed
	// Settings, unless nil, becomes the Shoot's entry for this extension; apiVersion and kind are filled in.
	// For settings that the type cannot express, leave it nil and call SetRawSettings.
	Settings *shootv1alpha1.ShootConfig
	// Credentials is the cloudprovider Secret. If it is nil, Sync deletes that Secret.
	Credentials *corev1.Secret
	// Config and Infrastructure are written into the ControlPlane.
	Config         azurev1alpha1.ControlPlaneConfig
	Infrastructure azurev1alpha1.InfrastructureStatus
	// EditControlPlane, if set, may change the ControlPlane's spec just before it is written.
	EditControlPlane func(*extensionsv1alpha1.ControlPlaneSpec)
	// APIServerReplicas is the number of replicas of the kube-apiserver Deployment.
	APIServerReplicas int32
	// GenericKubeconfig is the kubeconfig that control plane pods mount. The default names no server.
	GenericKubeconfig []byte
	// AddOn leaves the ControlPlane out of the flows, because provider-azure reconciles it in add-on mode.
	AddOn bool
	// State is what Migrate has saved, and what a restore reads.
	State gardencorev1beta1.ShootState
}

// NewFixture returns a valid zoned shoot with a client secret and no settings, in shoot--test--<name>.
// It writes nothing yet.
func (s *Seed) NewFixture(name, kubernetesVersion string) *Fixture {
	namespace := "shoot--test--" + name
	forNodes := func(name string) []azurev1alpha1.Resource {
		return []azurev1alpha1.Resource{{Name: name, Purpose: azurev1alpha1.PurposeNodes}}
	}
	return &Fixture{
		Seed:      s,
		Namespace: namespace,
		Shoot:     newShoot(name, namespace, kubernetesVersion),
		Credentials: &corev1.Secret{Data: map[string][]byte{
			"clientID":       []byte("00000000-0000-0000-0000-000000000001"),
			"tenantID":       []byte("00000000-0000-0000-0000-000000000002"),
			"subscriptionID": []byte("00000000-0000-0000-0000-000000000003"),
			"clientSecret":   []byte("made-up-client-secret"),
		}},
		Infrastructure: azurev1alpha1.InfrastructureStatus{
			Zoned:         true,
			ResourceGroup: azurev1alpha1.Named{Name: namespace},
			Networks: azurev1alpha1.Networks{
				VNet:               azurev1alpha1.VNet{Name: namespace},
				Subnets:            forNodes(namespace + "-nodes"),
				OutboundAccessType: azurev1alpha1.OutboundAccessLoadBalancer,
			},
			RouteTables:    forNodes("worker_route_table"),
			SecurityGroups: forNodes(namespace + "-workers"),
		},
		APIServerReplicas: 1,
		GenericKubeconfig: []byte("apiVersion: v1\nkind: Config\n"),
	}
}

func newShoot(name, technicalID, kubernetesVersion string) *gardencorev1beta1.Shoot {
	return &gardencorev1beta1.Shoot{
		TypeMeta:   metav1.TypeMeta{APIVersion: gardencorev1beta1.SchemeGroupVersion.String(), Kind: "Shoot"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: "garden-test"},
		Spec: gardencorev1beta1.ShootSpec{
			Region:     "westeurope",
			Kubernetes: gardencorev1beta1.Kubernetes{Version: kubernetesVersion},
			Networking: &gardencorev1beta1.Networking{
				Type:     new("calico"),
				Pods:     new("100.96.0.0/11"),
				Services: new("100.64.0.0/13"),
				Nodes:    new("10.250.0.0/16"),
			},
			Provider: gardencorev1beta1.Provider{
				Type: azurev1alpha1.ProviderType,
				Workers: []gardencorev1beta1.Worker{{
					Name:    "linux",
					Minimum: 2,
					Maximum: 6,
					Zones:   []string{"1", "2"},
					Machine: gardencorev1beta1.Machine{
						Type:  "Standard_D4s_v5",
						Image: &gardencorev1beta1.ShootMachineImage{Name: "gardenlinux", Version: new("1877.0.0")},
					},
				}},
			},
		},
		Status: gardencorev1beta1.ShootStatus{
			TechnicalID: technicalID,
			AdvertisedAddresses: []gardencorev1beta1.ShootAdvertisedAddress{
				{Name: v1beta1constants.AdvertisedAddressExternal, URL: "https://api." + name + ".test.example.com"},
				{Name: v1beta1constants.AdvertisedAddressInternal, URL: "https://api." + name + ".test.internal.example.com"},
			},
			LastOperation: &gardencorev1beta1.LastOperation{
				Type:  gardencorev1beta1.LastOperationTypeReconcile,
				State: gardencorev1beta1.LastOperationStateProcessing,
			},
		},
	}
}

// SetWindowsMode turns Windows on in Settings.
func (f *Fixture) SetWindowsMode(mode shootv1alpha1.WindowsMode) {
	if f.Settings == nil {
		f.Settings = &shootv1alpha1.ShootConfig{}
	}
	if f.Settings.CloudNodeManager == nil {
		f.Settings.CloudNodeManager = &shootv1alpha1.CloudNodeManager{}
	}
	f.Settings.CloudNodeManager.Windows = &shootv1alpha1.Windows{Mode: mode}
}

// SetRawSettings makes the given JSON, as it is, the Shoot's entry for this extension. An empty string removes the entry.
func (f *Fixture) SetRawSettings(providerConfig string) {
	f.Settings = nil
	setEntry(f.Shoot, []byte(providerConfig))
}

// UseWorkloadIdentity replaces the client secret with a federated token. Call it again to renew the token.
func (f *Fixture) UseWorkloadIdentity(token string) {
	f.Credentials.Labels = map[string]string{
		securityconstants.LabelPurpose:                  securityconstants.LabelPurposeWorkloadIdentityTokenRequestor,
		securityconstants.LabelWorkloadIdentityProvider: azurev1alpha1.ProviderType,
	}
	delete(f.Credentials.Data, "clientSecret")
	f.Credentials.Data[securityconstants.DataKeyToken] = []byte(token)
	f.Credentials.Data["workloadIdentityTokenFile"] = []byte("/var/run/secrets/gardener.cloud/workload-identity/token")
}

// SetHibernation turns hibernation on or off in the Shoot's spec. The flows then change APIServerReplicas, the shoot's
// gardener-resource-manager and Shoot.Status.IsHibernated to match. A single operation changes none of them.
func (f *Fixture) SetHibernation(enabled bool) {
	f.Shoot.Spec.Hibernation = &gardencorev1beta1.Hibernation{Enabled: &enabled}
}

// MarkDeleted shows the Shoot as being deleted.
func (f *Fixture) MarkDeleted() {
	f.Shoot.DeletionTimestamp = &metav1.Time{Time: time.Now()}
	f.Shoot.Status.LastOperation.Type = gardencorev1beta1.LastOperationTypeDelete
}

// MarkForceDeleted shows the Shoot as being deleted by force.
func (f *Fixture) MarkForceDeleted() {
	f.MarkDeleted()
	metav1.SetMetaDataAnnotation(&f.Shoot.ObjectMeta, v1beta1constants.AnnotationConfirmationForceDeletion, "true")
}

// MarkMigrating shows the Shoot as leaving its seed.
func (f *Fixture) MarkMigrating() {
	f.Shoot.Status.LastOperation.Type = gardencorev1beta1.LastOperationTypeMigrate
}

// MarkRestoring shows the Shoot as arriving on a seed.
func (f *Fixture) MarkRestoring() {
	f.Shoot.Status.LastOperation.Type = gardencorev1beta1.LastOperationTypeRestore
}
