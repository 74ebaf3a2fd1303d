package seed

import (
	"context"
	"crypto/tls"
	"fmt"
	"slices"
	"strings"
	"time"

	extensionssecretsmanager "github.com/gardener/gardener/extensions/pkg/util/secret/manager"
	kubernetesutils "github.com/gardener/gardener/pkg/utils/kubernetes"
	secretsutils "github.com/gardener/gardener/pkg/utils/secrets"
	secretsmanager "github.com/gardener/gardener/pkg/utils/secrets/manager"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

const (
	caName = "ca-" + providerazure.SecretsManager
	// settledFor bounds how late a certificate is renewed. Renewal is due at least ten days before it expires.
	settledFor = 24 * time.Hour
)

// settled maps the fingerprint of what the secrets manager last left behind to the server certificate's Secret.
// While that stands, it would come to the same result again, at the price of checking every private key.
var settled = cache.NewExpiring()

// provideCertificate names the Secret with the server certificate. It makes or renews the certificates if need be.
func (n *Namespace) provideCertificate(ctx context.Context) (string, error) {
	existing, err := n.listCertificates(ctx)
	if err != nil {
		return "", err
	}
	if name, ok := settled.Get(n.fingerprint(existing)); ok {
		return name.(string), nil
	}

	// The secrets manager would fail on a broken certificate for ever, but replaces a missing one.
	for _, secret := range slices.DeleteFunc(existing, usable) {
		if err := n.removeSecret(ctx, secret.Name); err != nil {
			return "", err
		}
	}
	if err := n.startSecretsManager(ctx); err != nil {
		return "", err
	}
	secrets, err := extensionssecretsmanager.GenerateAllSecrets(ctx, n.secretsManager, certificateConfigs(n.Name))
	if err != nil {
		return "", fmt.Errorf("generating certificates: %w", err)
	}
	n.certificate = secrets[render.ServerCertificate].Name
	return n.certificate, nil
}

// cleanUpCertificates relies on the secrets manager, which deletes whatever it was not asked to generate.
func (n *Namespace) cleanUpCertificates(ctx context.Context, which desired.Certificates) error {
	if which == desired.DeleteAllCertificates {
		if err := n.startSecretsManager(ctx); err != nil {
			return err
		}
	}
	if which == "" || n.secretsManager == nil {
		return nil
	}
	if err := n.secretsManager.Cleanup(ctx); err != nil {
		return fmt.Errorf("deleting old certificates: %w", err)
	}
	remaining, err := n.listCertificates(ctx)
	if len(remaining) > 0 && which == desired.DeleteOldCertificates {
		settled.Set(n.fingerprint(remaining), n.certificate, settledFor)
	}
	return err
}

func (n *Namespace) listCertificates(ctx context.Context) ([]corev1.Secret, error) {
	var list corev1.SecretList
	if err := n.Client.List(ctx, &list, client.InNamespace(n.Name), client.MatchingLabels{secretsmanager.LabelKeyManagerIdentity: providerazure.SecretsManager}); err != nil {
		return nil, fmt.Errorf("listing certificates: %w", err)
	}
	return list.Items, nil
}

// fingerprint changes whenever one of the Secrets is created, edited or deleted, and with each step of a CA rotation.
func (n *Namespace) fingerprint(secrets []corev1.Secret) string {
	var parts []string
	for _, secret := range secrets {
		parts = append(parts, string(secret.UID), secret.ResourceVersion)
	}
	if credentials := n.Cluster.Shoot.Status.Credentials; credentials != nil && credentials.Rotation != nil {
		parts = append(parts, credentials.Rotation.CertificateAuthorities.String())
	}
	return strings.Join(parts, " ")
}

func (n *Namespace) startSecretsManager(ctx context.Context) (err error) {
	n.secretsManager, err = extensionssecretsmanager.SecretsManagerForCluster(
		ctx, logf.FromContext(ctx).WithName("secretsmanager"), clock.RealClock{}, n.Client, n.Cluster, providerazure.SecretsManager, certificateConfigs(n.Name))
	if err != nil {
		return fmt.Errorf("starting the secrets manager: %w", err)
	}
	return nil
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

func usable(secret corev1.Secret) bool {
	certificate, key := secretsutils.DataKeyCertificate, secretsutils.DataKeyPrivateKey
	switch {
	case strings.HasPrefix(secret.Name, caName+"-bundle"):
		return len(secret.Data[secretsutils.DataKeyCertificateBundle]) > 0
	case strings.HasPrefix(secret.Name, caName):
		certificate, key = secretsutils.DataKeyCertificateCA, secretsutils.DataKeyPrivateKeyCA
	}
	_, err := tls.X509KeyPair(secret.Data[certificate], secret.Data[key])
	return err == nil
}
