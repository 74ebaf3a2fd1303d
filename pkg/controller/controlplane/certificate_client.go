package controlplane

import (
	"context"
	"crypto/tls"
	"fmt"
	"slices"
	"strings"

	secretsutils "github.com/gardener/gardener/pkg/utils/secrets"
	secretsmanager "github.com/gardener/gardener/pkg/utils/secrets/manager"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// listedCertificates answers the secrets manager's many reads from one list, and adds its writes to that.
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

func (c *listedCertificates) Create(ctx context.Context, object client.Object, opts ...client.CreateOption) error {
	return c.record(object, c.Client.Create(ctx, object, opts...))
}

func (c *listedCertificates) Patch(ctx context.Context, object client.Object, patch client.Patch, opts ...client.PatchOption) error {
	return c.record(object, c.Client.Patch(ctx, object, patch, opts...))
}

func (c *listedCertificates) record(written client.Object, err error) error {
	if err == nil {
		c.secrets = slices.DeleteFunc(c.secrets, func(s corev1.Secret) bool { return s.Name == written.GetName() })
		c.secrets = append(c.secrets, *written.(*corev1.Secret).DeepCopy())
	}
	return err
}

// versions changes whenever one of the Secrets is created, edited or deleted.
func (c *listedCertificates) versions() string {
	var versions []string
	for _, secret := range c.secrets {
		versions = append(versions, string(secret.UID)+"/"+secret.ResourceVersion)
	}
	slices.Sort(versions)
	return strings.Join(versions, " ")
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
