package sandbox

import (
	"context"

	configv1alpha1 "github.com/gardener/gardener/pkg/apis/config/resourcemanager/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

// ResourceManagerConfig configures gardener-resource-manager.
type ResourceManagerConfig = configv1alpha1.ResourceManagerConfiguration

// startResourceManager applies the seed's ManagedResources to target.
func (s *Seed) startResourceManager(ctx context.Context, target *APIServer, adapt, configure func(*ResourceManagerConfig)) (*Process, error) {
	program, err := s.sandbox.Tool(ctx, resourceManager)
	if err != nil {
		return nil, err
	}
	var webhooks, health, metrics string
	if err := FreeAddresses(&webhooks, &health, &metrics); err != nil {
		return nil, err
	}
	server := func(address string) *configv1alpha1.Server {
		return &configv1alpha1.Server{BindAddress: loopback, Port: int32(portOf(address))}
	}
	connection := func(to *APIServer) (c configv1alpha1.ClientConnection) {
		c.Kubeconfig, c.QPS, c.Burst = to.Kubeconfig, 500, 500
		return c
	}

	config := &ResourceManagerConfig{
		TypeMeta:               metav1.TypeMeta{APIVersion: configv1alpha1.SchemeGroupVersion.String(), Kind: "ResourceManagerConfiguration"},
		SourceClientConnection: connection(s.APIServer),
		TargetClientConnection: new(connection(target)),
		LogFormat:              "text",
		Server: configv1alpha1.ServerConfiguration{
			Webhooks:     configv1alpha1.HTTPSServer{Server: *server(webhooks), TLS: configv1alpha1.TLSServer{ServerCertDir: target.dir}},
			HealthProbes: server(health),
			Metrics:      server(metrics),
		},
	}
	config.LeaderElection.LeaderElect = new(false)
	// As in a real landscape. With it, objects that are marked garbage-collectable outlive their ManagedResource's use.
	config.Controllers.GarbageCollector.Enabled = true
	adapt(config)
	if configure != nil {
		configure(config)
	}

	content, err := yaml.Marshal(config)
	if err != nil {
		return nil, err
	}
	file, err := s.sandbox.WriteFile("resource-manager.yaml", content)
	if err != nil {
		return nil, err
	}
	process, err := s.sandbox.Start(Command{background: true, Name: target.name + "-resource-manager", Path: program, Args: []string{"--config=" + file}})
	if err != nil {
		return nil, err
	}
	return process, process.WaitForURL(ctx, "http://"+health+"/readyz")
}
