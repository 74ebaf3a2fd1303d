package controlplane

import (
	"context"
	"crypto/tls"
	"fmt"
	"slices"
	"strings"

	extensionssecretsmanager "github.com/gardener/gardener/extensions/pkg/util/secret/manager"
	kubernetesutils "github.com/gardener/gardener/pkg/utils/kubernetes"
	secretsutils "github.com/gardener/gardener/pkg/utils/secrets"
	secretsmanager "github.com/gardener/gardener/pkg/utils/secrets/manager"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// These are gardener-extension-provider-azure's, so that a takeover keeps the CA and the certificate.
const (
	managerIdentity = "provider-azure-controlplane"
	caName          = "ca-" + managerIdentity
)

// certificates is Gardener's secrets manager, for one operation.
type certificates struct {
	manager secretsmanager.Interface
	configs []extensionssecretsmanager.SecretConfigWithOptions
}

func (o *operation) certificates(ctx context.Context) (*certificates, error) {
	configs := []extensionssecretsmanager.SecretConfigWithOptions{
		{
			Config:  &secretsutils.CertificateSecretConfig{Name: caName, CommonName: caName, CertType: secretsutils.CACert},
			Options: []secretsmanager.GenerateOption{secretsmanager.Persist()},
		},
		{
			Config: &secretsutils.CertificateSecretConfig{
				Name:                        render.ServerCertificate,
				CommonName:                  ccm.Name,
				DNSNames:                    kubernetesutils.DNSNamesForService(ccm.Name, o.namespace.Name),
				CertType:                    secretsutils.ServerCert,
				SkipPublishingCACertificate: true,
			},
			Options: []secretsmanager.GenerateOption{secretsmanager.SignedByCA(caName)},
		},
	}

	listed, err := listCertificates(ctx, o.namespace.Client, o.namespace.Name)
	if err != nil {
		return nil, err
	}
	manager, err := extensionssecretsmanager.SecretsManagerForCluster(ctx, o.log.WithName("secretsmanager"), clock.RealClock{}, listed, o.cluster, managerIdentity, configs)
	if err != nil {
		return nil, fmt.Errorf("starting the secrets manager: %w", err)
	}
	return &certificates{manager: manager, configs: configs}, nil
}

// generate makes or renews the certificates, and returns the name of the server certificate's Secret.
func (c *certificates) generate(ctx context.Context) (string, error) {
	secrets, err := extensionssecretsmanager.GenerateAllSecrets(ctx, c.manager, c.configs)
	if err != nil {
		return "", fmt.Errorf("generating certificates: %w", err)
	}
	return secrets[render.ServerCertificate].Name, nil
}

// cleanUp deletes the certificates that generate did not ask for: all, if it was not called.
func (c *certificates) cleanUp(ctx context.Context) error {
	if err := c.manager.Cleanup(ctx); err != nil {
		return fmt.Errorf("deleting old certificates: %w", err)
	}
	return nil
}

// listedCertificates answers the secrets manager's many reads from one list.
type listedCertificates struct {
	client.Client
	secrets []corev1.Secret
}

func listCertificates(ctx context.Context, c client.Client, namespace string) (*listedCertificates, error) {
	var list corev1.SecretList
	if err := c.List(ctx, &list, client.InNamespace(namespace), client.MatchingLabels{secretsmanager.LabelKeyManagerIdentity: managerIdentity}); err != nil {
		return nil, fmt.Errorf("listing certificates: %w", err)
	}
	return &listedCertificates{Client: c, secrets: list.Items}, nil
}

func (c *listedCertificates) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	selector := new(client.ListOptions).ApplyOptions(opts).LabelSelector
	if _, narrowed := selector.RequiresExactMatch(secretsmanager.LabelKeyManagerIdentity); !narrowed {
		return c.Client.List(ctx, list, opts...)
	}
	list.(*corev1.SecretList).Items = slices.DeleteFunc(slices.Clone(c.secrets), func(secret corev1.Secret) bool {
		return !selector.Matches(labels.Set(secret.Labels))
	})
	return nil
}

// Get deletes a certificate that is broken. The secrets manager would fail on it for ever, but replaces a missing one.
func (c *listedCertificates) Get(ctx context.Context, key client.ObjectKey, object client.Object, opts ...client.GetOption) error {
	secret := object.(*corev1.Secret)
	if i := slices.IndexFunc(c.secrets, func(s corev1.Secret) bool { return s.Name == key.Name }); i >= 0 {
		c.secrets[i].DeepCopyInto(secret)
	} else if err := c.Client.Get(ctx, key, secret, opts...); err != nil {
		return err
	}
	if usable(secret) {
		return nil
	}
	if err := c.Delete(ctx, secret); client.IgnoreNotFound(err) != nil {
		return err
	}
	return apierrors.NewNotFound(corev1.Resource("secrets"), key.Name)
}

func usable(secret *corev1.Secret) bool {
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
