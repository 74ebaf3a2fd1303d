// Package render turns a plan into typed objects, grouped by the ManagedResource that carries them.
// The same input gives the same objects, so what ccmctl prints is what the controller writes.
package render

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/cloudconfig"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/csi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/egress"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/snapshotcrds"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/storageclasses"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// The names of the ManagedResources. All but the last are also those of gardener-extension-provider-azure,
// so that either extension adopts the other's objects in place.
const (
	SeedConfiguration = "extension-controlplane-configuration-seed"
	Seed              = "extension-controlplane-seed"
	Shoot             = "extension-controlplane-shoot"
	ShootCRDs         = "extension-controlplane-shoot-crds"
	StorageClasses    = "extension-controlplane-storageclasses"
	ShootWindows      = "extension-azure-cloud-provider-windows"
)

// SharedNames lists the ManagedResources that another owner of the ControlPlane may have written.
func SharedNames() []string {
	return []string{SeedConfiguration, Seed, Shoot, ShootCRDs, StorageClasses}
}

// ServerCertificate is the name of the cloud-controller-manager's certificate in Gardener's secrets manager.
const ServerCertificate = ccm.Name + "-server"

// ManagedResource is a set of objects that gardener-resource-manager applies together.
type ManagedResource struct {
	Name string `json:"name"`
	// Objects have their apiVersion and kind set. Some are shared between calls, so do not change them.
	Objects []component.Object `json:"objects"`
}

// InSeed reports whether the objects go to the seed rather than to the shoot.
func (m ManagedResource) InSeed() bool {
	return m.Name == SeedConfiguration || m.Name == Seed
}

// Runtime is what only the running controller knows.
type Runtime struct {
	// ServerCertificateSecret is the name that the secrets manager gave to the ServerCertificate.
	ServerCertificateSecret string
	// ScaledDown is set once the shoot hibernates and its API server has stopped.
	ScaledDown bool
}

// Replicas returns the replicas of each Deployment. Gardener raises them for highly available shoots.
func (r Runtime) Replicas() int32 {
	if r.ScaledDown {
		return 0
	}
	return 1
}

// ControlPlane returns the ManagedResources apart from the one for Windows, in the order to write them.
func ControlPlane(p *plan.Plan, runtime Runtime) []ManagedResource {
	cloudConfig := cloudconfig.Secret(p.Namespace, p.Cloud.ForControllers())
	controlPlane := component.ControlPlane{
		Namespace:               p.Namespace,
		Replicas:                runtime.Replicas(),
		GenericKubeconfigSecret: p.GenericKubeconfigSecret,
		CloudConfigSecret:       cloudConfig.Name,
		WorkloadIdentitySecret:  p.WorkloadIdentitySecret,
	}

	resources := []ManagedResource{
		group(SeedConfiguration, append([]component.Object{cloudConfig}, registryConfig(p)...)),
		group(Seed, seedObjects(p, controlPlane, runtime)),
		group(Shoot, shootObjects(p)),
	}
	if storage := p.Storage; storage != nil {
		resources = append(resources,
			group(ShootCRDs, snapshotcrds.Objects()),
			group(StorageClasses, storageclasses.Objects(storageclasses.Values{
				DefaultStorageClass:  storage.DefaultStorageClass,
				DefaultSnapshotClass: storage.DefaultSnapshotClass,
			})),
		)
	}
	return resources
}

// Accounts lists the shoot's ServiceAccounts whose tokens the Deployments in the seed mount.
func Accounts(p *plan.Plan) []string {
	if p.Storage == nil {
		return []string{ccm.Name}
	}
	return slices.Concat([]string{ccm.Name}, csi.Accounts())
}

// registryConfig returns the ConfigMap that gardener-extension-provider-azure's webhook puts on the machines.
func registryConfig(p *plan.Plan) []component.Object {
	if p.RegistryIdentity == "" {
		return nil
	}
	return []component.Object{&corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: p.Namespace, Name: "kubelet-acr-config"},
		Data:       map[string]string{"acr.conf": string(p.Cloud.ForKubelets(p.RegistryIdentity))},
	}}
}

func seedObjects(p *plan.Plan, controlPlane component.ControlPlane, runtime Runtime) []component.Object {
	objects := ccm.SeedObjects(ccm.Values{
		ControlPlane:            controlPlane,
		Image:                   p.Images[images.CloudControllerManager].Image,
		InTree:                  p.InTree,
		ServerCertificateSecret: runtime.ServerCertificateSecret,
		PodNetworks:             p.PodNetworks,
		CloudRoutes:             p.Routes.Enabled(),
		FeatureGates:            p.FeatureGates,
		Verbosity:               p.ControllerManager.Verbosity,
	})
	if storage := p.Storage; storage != nil {
		objects = append(objects, csi.Controllers(csi.ControllerValues{
			ControlPlane:          controlPlane,
			Images:                p.Images,
			VMType:                p.Cloud.VMType,
			VolumeAttributesClass: storage.VolumeAttributesClass,
			ConvertRWCachingMode:  storage.ConvertRWCachingMode,
		})...)
	}
	return objects
}

func shootObjects(p *plan.Plan) []component.Object {
	objects := ccm.ShootObjects()
	if !p.InTree {
		objects = append(objects, cnm.Linux(cnm.LinuxValues{
			Values:    nodeManager(p.Images[images.CloudNodeManager].Image, p.Kubernetes.Minor, p.NodeManager, p.Routes.Enabled()),
			Autoscale: p.ShootHasAutoscaler,
		})...)
	}
	if p.Egress {
		objects = append(objects, egress.Objects()...)
	}
	if storage := p.Storage; storage != nil {
		objects = append(objects, csi.Nodes(csi.NodeValues{
			Kubernetes:            p.Kubernetes.Minor,
			Images:                p.Images,
			CloudConfig:           p.Cloud.ForNodes(),
			VolumeAttachLimit:     storage.VolumeAttachLimit,
			ReservedDataDiskSlots: storage.ReservedDataDiskSlots,
		})...)
	}
	return objects
}

func nodeManager(image string, kubernetes release.Minor, settings plan.NodeManager, waitForRoutes bool) cnm.Values {
	return cnm.Values{
		Flags:   cnm.Flags{WaitForRoutes: waitForRoutes, BetaTopologyLabels: settings.BetaTopologyLabels, Verbosity: settings.Verbosity},
		Image:   image,
		Confine: kubernetes >= release.NodeConfinement,
	}
}
