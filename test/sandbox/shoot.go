package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// ShootOptions describes a shoot. Name, Version, Exact and Flags are those of ServerOptions.
type ShootOptions struct {
	Name    string
	Version string
	Exact   bool
	Flags   []string
	// VPA installs the VerticalPodAutoscaler CRD.
	VPA bool
	// Nodes, if set, lets pods run, and lets further nodes join with a bootstrap token.
	Nodes *NodeOptions
	// ConfigureResourceManager, if set, may change gardener-resource-manager's configuration before it starts.
	ConfigureResourceManager func(*ResourceManagerConfig)
}

// Shoot is an API server with a garbage collector, and with a resource manager while it is attached to a seed.
type Shoot struct {
	*APIServer
	// ResourceManager is the one that was started last.
	ResourceManager *Process
	// Nodes is nil if the shoot was started without any.
	Nodes *Nodes

	options   ShootOptions
	seed      *Seed
	namespace string
}

// StartShoot starts a shoot that belongs to no seed yet.
func (s *Sandbox) StartShoot(ctx context.Context, options ShootOptions) (*Shoot, error) {
	server, err := s.StartAPIServer(ctx, ServerOptions{
		Name:    cmp.Or(options.Name, "shoot-"+cmp.Or(options.Version, DefaultVersion)),
		Version: options.Version,
		Exact:   options.Exact,
		Flags:   options.Flags,
	})
	if err != nil {
		return nil, err
	}
	if options.VPA {
		if err := server.InstallSeedCRDs(ctx, vpaCRD); err != nil {
			return nil, err
		}
	}
	rootCA := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: "kube-root-ca.crt"},
		Data:       map[string]string{"ca.crt": string(server.CA)},
	}
	if err := server.Client.Create(ctx, rootCA); err != nil {
		return nil, fmt.Errorf("publishing the root CA: %w", err)
	}
	if options.Nodes != nil {
		if err := server.allowNodesToJoin(ctx); err != nil {
			return nil, err
		}
	}
	nodes, err := server.startControllers(ctx, options.Nodes)
	return &Shoot{APIServer: server, Nodes: nodes, options: options}, err
}

// Attach connects the shoot to a control plane namespace, which it creates if necessary. It writes gardenlet's kubeconfig
// for the shoot there, and starts the shoot's gardener-resource-manager. It ends an earlier attachment, but leaves that
// one's objects in place.
func (s *Shoot) Attach(ctx context.Context, seed *Seed, namespace string) error {
	s.StopResourceManager()
	if s.seed != nil {
		s.seed.attached.CompareAndDelete(s.namespace, s)
	}
	s.seed, s.namespace = seed, namespace
	seed.attached.Store(namespace, s)
	if err := seed.EnsureNamespace(ctx, namespace); err != nil {
		return err
	}
	kubeconfig, err := os.ReadFile(s.Kubeconfig)
	if err != nil {
		return err
	}
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: v1beta1constants.SecretNameGardener}}
	if _, err := controllerutil.CreateOrPatch(ctx, seed.Client, secret, func() error {
		secret.Data = map[string][]byte{"kubeconfig": kubeconfig}
		return nil
	}); err != nil {
		return fmt.Errorf("writing the shoot's kubeconfig to %s: %w", namespace, err)
	}
	return s.StartResourceManager(ctx)
}

// StopResourceManager stops the shoot's gardener-resource-manager, as hibernation does.
func (s *Shoot) StopResourceManager() {
	if s.ResourceManager != nil {
		s.ResourceManager.Kill()
	}
}

// StartResourceManager starts the shoot's resource manager anew, with its token requestor.
func (s *Shoot) StartResourceManager(ctx context.Context) (err error) {
	if s.seed == nil {
		return errors.New("the shoot is not attached to a seed")
	}
	s.StopResourceManager()
	s.ResourceManager, err = s.seed.startResourceManager(ctx, s.APIServer, func(config *ResourceManagerConfig) {
		config.SourceClientConnection.Namespaces = []string{s.namespace}
		config.Controllers.Health.SyncPeriod = &metav1.Duration{Duration: s.options.Nodes.healthSyncPeriod()}
		config.Controllers.TokenRequestor.Enabled = true
	}, s.options.ConfigureResourceManager)
	return err
}
