package sandbox

import (
	"cmp"
	"context"
	"time"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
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

// SeedOptions describes a seed.
type SeedOptions struct {
	// Name labels logs and kubeconfigs. The default is "seed".
	Name string
	// Flags are given to kube-apiserver, as in ServerOptions.
	Flags []string
	// WithoutResourceManager leaves ManagedResources of class seed unapplied, and saves the garbage collector too.
	WithoutResourceManager bool
	// ConfigureResourceManager, if set, has the last word on the resource manager's configuration.
	ConfigureResourceManager func(*ResourceManagerConfig)
}

// Seed is an API server with Gardener's CRDs and the namespaces garden and ExtensionNamespace.
type Seed struct {
	*APIServer
	// ResourceManager is nil if the seed was started without one.
	ResourceManager *Process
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
	if options.WithoutResourceManager {
		return seed, nil
	}

	if err := seed.StartGarbageCollector(ctx); err != nil {
		return nil, err
	}
	seed.ResourceManager, err = seed.startResourceManager(ctx, server, func(config *ResourceManagerConfig) {
		config.Controllers.ResourceClass = new(v1beta1constants.SeedResourceManagerClass)
		// Applying everything again each minute would take all CPU of a seed with many shoots.
		config.Controllers.ManagedResource.SyncPeriod = &metav1.Duration{Duration: time.Hour}
	}, options.ConfigureResourceManager)
	return seed, err
}
