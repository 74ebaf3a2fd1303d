package controlplane

import (
	"context"
	"fmt"
	"time"

	extensionssecretsmanager "github.com/gardener/gardener/extensions/pkg/util/secret/manager"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	kubernetesutils "github.com/gardener/gardener/pkg/utils/kubernetes"
	secretsutils "github.com/gardener/gardener/pkg/utils/secrets"
	secretsmanager "github.com/gardener/gardener/pkg/utils/secrets/manager"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/clock"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// These are gardener-extension-provider-azure's, so that a takeover keeps the CA and the certificate.
const (
	managerIdentity = "provider-azure-controlplane"
	caName          = "ca-" + managerIdentity
)

// settledFor bounds how late a certificate is renewed. Renewal is due at least ten days before it expires.
const settledFor = 24 * time.Hour

// settled is what the secrets manager last left behind in a namespace. While that stands, it would come to the same
// result again, at the price of checking every private key.
type settled struct {
	versions     string
	rotation     *gardencorev1beta1.CARotation
	serverSecret string
}

// withCertificates makes or renews the certificates, and calls use with the name of the server certificate's Secret.
// Only after that does it delete the certificates that are no longer needed.
func (o *operation) withCertificates(ctx context.Context, use func(serverSecret string) error) error {
	listed, err := listCertificates(ctx, o.namespace.Client, o.namespace.Name)
	if err != nil {
		return err
	}
	rotation := caRotation(o.cluster.Shoot)
	if remembered, ok := o.settled.Get(o.namespace.Name); ok {
		if last := remembered.(settled); last.versions == listed.versions() && equality.Semantic.DeepEqual(last.rotation, rotation) {
			return use(last.serverSecret)
		}
	}

	manager, err := o.secretsManager(ctx, listed)
	if err != nil {
		return err
	}
	secrets, err := extensionssecretsmanager.GenerateAllSecrets(ctx, manager, certificateConfigs(o.namespace.Name))
	if err != nil {
		return fmt.Errorf("generating certificates: %w", err)
	}
	serverSecret := secrets[render.ServerCertificate].Name
	if err := use(serverSecret); err != nil {
		return err
	}
	if err := manager.Cleanup(ctx); err != nil {
		return fmt.Errorf("deleting old certificates: %w", err)
	}
	o.settled.Set(o.namespace.Name, settled{listed.versions(), rotation, serverSecret}, settledFor)
	return nil
}

func (o *operation) deleteCertificates(ctx context.Context) error {
	listed, err := listCertificates(ctx, o.namespace.Client, o.namespace.Name)
	if err != nil {
		return err
	}
	manager, err := o.secretsManager(ctx, listed)
	if err != nil {
		return err
	}
	// It deletes whatever it was not asked to generate.
	if err := manager.Cleanup(ctx); err != nil {
		return fmt.Errorf("deleting certificates: %w", err)
	}
	return nil
}

func (o *operation) secretsManager(ctx context.Context, listed *listedCertificates) (secretsmanager.Interface, error) {
	manager, err := extensionssecretsmanager.SecretsManagerForCluster(
		ctx, o.log.WithName("secretsmanager"), clock.RealClock{}, listed, o.cluster, managerIdentity, certificateConfigs(o.namespace.Name))
	if err != nil {
		return nil, fmt.Errorf("starting the secrets manager: %w", err)
	}
	return manager, nil
}

func certificateConfigs(namespace string) []extensionssecretsmanager.SecretConfigWithOptions {
	return []extensionssecretsmanager.SecretConfigWithOptions{
		{
			Config:  &secretsutils.CertificateSecretConfig{Name: caName, CommonName: caName, CertType: secretsutils.CACert},
			Options: []secretsmanager.GenerateOption{secretsmanager.Persist()},
		},
		{
			Config: &secretsutils.CertificateSecretConfig{
				Name:                        render.ServerCertificate,
				CommonName:                  ccm.Name,
				DNSNames:                    kubernetesutils.DNSNamesForService(ccm.Name, namespace),
				CertType:                    secretsutils.ServerCert,
				SkipPublishingCACertificate: true,
			},
			Options: []secretsmanager.GenerateOption{secretsmanager.SignedByCA(caName)},
		},
	}
}

func caRotation(shoot *gardencorev1beta1.Shoot) *gardencorev1beta1.CARotation {
	if credentials := shoot.Status.Credentials; credentials != nil && credentials.Rotation != nil {
		return credentials.Rotation.CertificateAuthorities
	}
	return nil
}
