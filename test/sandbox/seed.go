package sandbox

import (
	"cmp"
	"context"
	"sync"
	"time"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const vpaCRD = "autoscaling.k8s.io_verticalpodautoscalers"

// seedCRDs leaves out the many megabytes of Gardener's seed CRDs that nothing here uses.
var seedCRDs = []string{
	"extensions.gardener.cloud_clusters",
	"extensions.gardener.cloud_controlplanes",
	"extensions.gardener.cloud_dnsrecords",
	"extensions.gardener.cloud_extensions",
	"resources.gardener.cloud_managedresources",
	"monitoring.coreos.com_prometheusrules",
	"monitoring.coreos.com_servicemonitors",
	vpaCRD,
}

// priorityClasses are those of Gardener's that the extension's pods name.
var priorityClasses = map[string]int32{
	v1beta1constants.PriorityClassNameShootControlPlane200: 999998200,
	v1beta1constants.PriorityClassNameShootControlPlane300: 999998300,
}

// SeedOptions describes a seed.
type SeedOptions struct {
	// Name labels logs and kubeconfigs. The default is "seed".
	Name string
	// Flags are given to kube-apiserver, as in ServerOptions.
	Flags []string
	// WithoutResourceManager starts neither gardener-resource-manager nor the garbage collector. ManagedResources of class
	// seed are then not applied.
	WithoutResourceManager bool
	// Nodes, if set, lets pods run.
	Nodes *NodeOptions
	// ConfigureResourceManager, if set, may change gardener-resource-manager's configuration before it starts.
	ConfigureResourceManager func(*ResourceManagerConfig)
}

// Seed is an API server with Gardener's CRDs and the namespaces garden and ExtensionNamespace.
type Seed struct {
	*APIServer
	// ResourceManager is nil if the seed was started without one.
	ResourceManager *Process
	// Nodes is nil if the seed was started without any.
	Nodes *Nodes

	// attached maps control plane namespaces to their *Shoot.
	attached sync.Map
}

func (s *Seed) attachedTo(namespace string) *Shoot {
	value, _ := s.attached.Load(namespace)
	shoot, _ := value.(*Shoot)
	return shoot
}

// StartSeed starts a seed.
func (s *Sandbox) StartSeed(ctx context.Context, options SeedOptions) (*Seed, error) {
	server, err := s.StartAPIServer(ctx, ServerOptions{Name: cmp.Or(options.Name, "seed"), Flags: options.Flags})
	if err != nil {
		return nil, err
	}
	seed := &Seed{APIServer: server}
	if err := seed.InstallSeedCRDs(ctx, seedCRDs...); err != nil {
		return nil, err
	}
	if err := seed.EnsureNamespace(ctx, v1beta1constants.GardenNamespace, ExtensionNamespace); err != nil {
		return nil, err
	}
	for name, value := range priorityClasses {
		if err := seed.Client.Create(ctx, &schedulingv1.PriorityClass{ObjectMeta: metav1.ObjectMeta{Name: name}, Value: value}); err != nil {
			return nil, err
		}
	}
	if options.Nodes != nil || !options.WithoutResourceManager {
		if seed.Nodes, err = seed.startControllers(ctx, options.Nodes); err != nil {
			return nil, err
		}
	}
	if options.WithoutResourceManager {
		return seed, nil
	}
	seed.ResourceManager, err = seed.startResourceManager(ctx, server, func(config *ResourceManagerConfig) {
		config.Controllers.ResourceClass = new(v1beta1constants.SeedResourceManagerClass)
		config.Controllers.Health.SyncPeriod = &metav1.Duration{Duration: options.Nodes.healthSyncPeriod()}
		// Applying everything again each minute would take all CPU of a seed with many shoots.
		config.Controllers.ManagedResource.SyncPeriod = &metav1.Duration{Duration: time.Hour}
	}, options.ConfigureResourceManager)
	return seed, err
}
