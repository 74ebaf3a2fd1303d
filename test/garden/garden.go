// Package garden adds a garden cluster to a sandbox: the real gardener-apiserver with all its default admission
// plugins, and Gardener's own reconcilers that register and install extensions. Errors are left out here:
//
//	g, _ := garden.Start(ctx, sb)
//	_ = g.Apply(ctx, "example/registration/add-on/controller-registration.yaml")
//
//	shoot, _ := garden.NewShoot("dev", "1.37.0")
//	_ = g.Client.Create(ctx, shoot)
//	installation, _ := g.Install(ctx, seed, "azure-cloud-provider")
//
// The first start compiles gardener-apiserver, which takes minutes.
package garden

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/client/kubernetes"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

// Names of what landscape.yaml holds.
const (
	// ProjectNamespace is that of the Shoots. The project is called test, as in the sandbox's fixtures.
	ProjectNamespace = "garden-test"
	// SeedName is that of the first Seed.
	SeedName = "seed"
	// ProviderAzure is a ControllerRegistration without a chart. At first it is primary for ControlPlane.
	ProviderAzure = "provider-azure"
)

//go:embed landscape.yaml
var landscape []byte

// Garden is a kube-apiserver with gardener-apiserver behind it.
type Garden struct {
	// Server is a shoot to the sandbox, because a resource manager serves it in the same way.
	Server *sandbox.Shoot
	// Client is an administrator's, knows Gardener's kinds, and has no cache.
	Client client.Client
	// GardenletVersion is what an installation tells the chart. The default is empty, which names no release.
	GardenletVersion string

	clientSet kubernetes.Interface
	charts    charts
}

// Start starts a garden with a project, its credentials, a CloudProfile and a Seed.
func Start(ctx context.Context, sb *sandbox.Sandbox) (*Garden, error) {
	server, err := startServers(ctx, sb)
	if err != nil {
		return nil, err
	}
	clientSet, err := connect(server.APIServer, kubernetes.GardenScheme)
	if err != nil {
		return nil, err
	}
	g := &Garden{Server: server, Client: clientSet.Client(), clientSet: clientSet, charts: charts{dir: filepath.Join(sb.Dir, "charts")}}

	// The admission plugins read from caches, so they may not yet know what was written a moment ago.
	if err := retry(ctx, func(ctx context.Context) error { return g.apply(ctx, landscape) }); err != nil {
		return nil, err
	}
	seed := &gardencorev1beta1.Seed{}
	if err := g.Client.Get(ctx, client.ObjectKey{Name: SeedName}, seed); err != nil {
		return nil, err
	}
	seed.Status.ClusterIdentity = new(SeedName)
	return g, g.Client.Status().Update(ctx, seed)
}

// AddSeed adds a copy of the first Seed.
func (g *Garden) AddSeed(ctx context.Context, name string) error {
	first := &gardencorev1beta1.Seed{}
	if err := g.Client.Get(ctx, client.ObjectKey{Name: SeedName}, first); err != nil {
		return err
	}
	seed := &gardencorev1beta1.Seed{Spec: first.Spec}
	seed.Name = name
	if err := g.Client.Create(ctx, seed); err != nil {
		return err
	}
	seed.Status.ClusterIdentity = &name
	return g.Client.Status().Update(ctx, seed)
}

func connect(server *sandbox.APIServer, scheme *runtime.Scheme) (kubernetes.Interface, error) {
	return kubernetes.NewWithConfig(kubernetes.WithRESTConfig(server.Config), kubernetes.WithDisabledCachedClient(),
		kubernetes.WithClientOptions(client.Options{Scheme: scheme}))
}

// Apply writes the manifests in a file of the project, such as example/registration/owner/controller-registration.yaml.
func (g *Garden) Apply(ctx context.Context, path string) error {
	manifests, err := readProjectFile(path)
	if err != nil {
		return err
	}
	return g.apply(ctx, manifests)
}

func (g *Garden) apply(ctx context.Context, manifests []byte) error {
	decoder := utilyaml.NewYAMLToJSONDecoder(bytes.NewReader(manifests))
	for {
		object := &unstructured.Unstructured{}
		if err := decoder.Decode(object); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := g.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("sandbox"), client.ForceOwnership); err != nil {
			return fmt.Errorf("applying %s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}
}

// NewShoot returns example/shoot.yaml, scheduled to the Seed. The CloudProfile offers 1.33.0 to 1.37.0.
func NewShoot(name, kubernetesVersion string) (*gardencorev1beta1.Shoot, error) {
	example, err := readProjectFile("example/shoot.yaml")
	if err != nil {
		return nil, err
	}
	shoot := &gardencorev1beta1.Shoot{}
	if err := yaml.UnmarshalStrict(example, shoot); err != nil {
		return nil, err
	}
	shoot.Namespace, shoot.Name = ProjectNamespace, name
	shoot.Spec.Kubernetes.Version = kubernetesVersion
	shoot.Spec.SeedName = new(SeedName)
	return shoot, nil
}

func readProjectFile(path string) ([]byte, error) {
	root, err := sandbox.Root()
	if err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(root, path))
}
