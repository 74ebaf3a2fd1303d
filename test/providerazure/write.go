package providerazure

import (
	"context"
	"errors"

	extensionscontroller "github.com/gardener/gardener/extensions/pkg/controller"
	secretmanagerutil "github.com/gardener/gardener/extensions/pkg/util/secret/manager"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	kubernetesutils "github.com/gardener/gardener/pkg/utils/kubernetes"
	"github.com/gardener/gardener/pkg/utils/managedresources"
	secretsutils "github.com/gardener/gardener/pkg/utils/secrets"
	secretsmanager "github.com/gardener/gardener/pkg/utils/secrets/manager"
	"github.com/go-logr/logr"
	"k8s.io/client-go/util/retry"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

// Write stores the content with the library calls of Gardener's generic actuator, which provider-azure is built on.
func (c Content) Write(ctx context.Context, seed client.Client, namespace string) error {
	var errs []error
	for name, manifests := range c {
		// gardener-resource-manager may write the status between the library's Get and its Update.
		errs = append(errs, retry.RetryOnConflict(retry.DefaultBackoff, func() error {
			return writeManagedResource(ctx, seed, namespace, name, manifests)
		}))
	}
	return errors.Join(errs...)
}

func writeManagedResource(ctx context.Context, seed client.Client, namespace, name string, manifests []Manifest) error {
	data := map[string][]byte{"chart": Stream(manifests)}
	if name == Configuration || name == ControlPlane {
		return managedresources.Create(ctx, seed, namespace, name, nil, false, v1beta1constants.SeedResourceManagerClass, data, nil, nil, nil)
	}
	noCleanup := map[string]string{v1beta1constants.ShootNoCleanup: "true"}
	return managedresources.Create(ctx, seed, namespace, name, nil, false, "", data, new(false), noCleanup, new(name == StorageClasses))
}

// Export returns the ManagedResources and Secrets that kubectl would show after Write.
func (c Content) Export(namespace string) []Manifest {
	var export []Manifest
	for name, manifests := range c {
		export = append(export,
			NewManifest("ManagedResource", namespace, name, "spec: {secretRefs: [{name: %s}]}", name),
			NewManifest("Secret", namespace, name, "data: {chart: %s}", Stream(manifests)))
	}
	return export
}

// Stream joins objects into one YAML stream.
func Stream[T client.Object](objects []T) []byte {
	var stream []byte
	for _, object := range objects {
		stream = append(append(stream, "---\n"...), must(yaml.Marshal(object))...)
	}
	return stream
}

// WriteCertificates makes the CA and the cloud-controller-manager's certificate, or keeps those that fit,
// and removes all others.
func WriteCertificates(ctx context.Context, seed client.Client, namespace string) error {
	const ca, service = "ca-provider-azure-controlplane", "cloud-controller-manager"
	configs := []secretmanagerutil.SecretConfigWithOptions{{
		Config:  &secretsutils.CertificateSecretConfig{Name: ca, CommonName: ca, CertType: secretsutils.CACert},
		Options: []secretsmanager.GenerateOption{secretsmanager.Persist()},
	}, {
		Config: &secretsutils.CertificateSecretConfig{
			Name: service + "-server", CommonName: service, CertType: secretsutils.ServerCert,
			DNSNames: kubernetesutils.DNSNamesForService(service, namespace), SkipPublishingCACertificate: true,
		},
		Options: []secretsmanager.GenerateOption{secretsmanager.SignedByCA(ca)},
	}}

	cluster, err := extensionscontroller.GetCluster(ctx, seed, namespace)
	if err != nil {
		return err
	}
	manager, err := secretmanagerutil.SecretsManagerForCluster(ctx, logr.Discard(), clock.RealClock{}, seed, cluster, "provider-azure-controlplane", configs)
	if err != nil {
		return err
	}
	if _, err := secretmanagerutil.GenerateAllSecrets(ctx, manager, configs); err != nil {
		return err
	}
	return manager.Cleanup(ctx)
}
