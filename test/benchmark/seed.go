package main

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"fmt"
	"io"
	"strings"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	kubernetesutils "github.com/gardener/gardener/pkg/utils/kubernetes"
	secretsutils "github.com/gardener/gardener/pkg/utils/secrets"
	secretsmanager "github.com/gardener/gardener/pkg/utils/secrets/manager"
	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

const (
	shootVersion         = "1.34.3"
	unrelatedSecretBytes = 4096
	parallelRequests     = 8
)

// inParallel calls do with each number below n.
func inParallel(ctx context.Context, n int, do func(context.Context, int) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(parallelRequests)
	for i := 0; i < n && groupCtx.Err() == nil; i++ {
		group.Go(func() error { return do(groupCtx, i) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

func (t *trial) forEachShoot(ctx context.Context, do func(context.Context, *sandbox.Fixture) error) error {
	return inParallel(ctx, len(t.fixtures), func(ctx context.Context, i int) error { return do(ctx, t.fixtures[i]) })
}

// newFixtures returns shoots with every component on.
func newFixtures(seed *sandbox.Seed, count int) []*sandbox.Fixture {
	fixtures := make([]*sandbox.Fixture, count)
	profile := cloudProfile()
	for i := range fixtures {
		fixtures[i] = seed.NewFixture(fmt.Sprintf("s%04d", i), shootVersion)
		fixtures[i].CloudProfile, fixtures[i].GardenSeed = profile, gardenSeed()
		fixtures[i].SetWindowsMode(shootv1alpha1.WindowsModeHostProcess)
		fixtures[i].Shoot.Spec.Kubernetes.VerticalPodAutoscaler = &gardencorev1beta1.VerticalPodAutoscaler{Enabled: true}
	}
	return fixtures
}

// writeUnrelatedSecrets spreads them over the shoots' namespaces, which is where a real seed has them.
func (t *trial) writeUnrelatedSecrets(ctx context.Context) error {
	if err := t.forEachShoot(ctx, func(ctx context.Context, f *sandbox.Fixture) error { return t.seed.EnsureNamespace(ctx, f.Namespace) }); err != nil {
		return err
	}
	return inParallel(ctx, t.unrelatedSecrets, func(ctx context.Context, i int) error {
		content := make([]byte, unrelatedSecretBytes)
		_, _ = rand.Read(content)
		return t.seed.Client.Create(ctx, &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: t.fixtures[i%len(t.fixtures)].Namespace, Name: fmt.Sprint("unrelated-", i)},
			Data:       map[string][]byte{"content": content},
		})
	})
}

// writeCertificates leaves the secrets manager's Secrets in each namespace, so that the controller generates no key.
func (t *trial) writeCertificates(ctx context.Context) error {
	const (
		identity = "provider-azure-controlplane"
		ca       = "ca-" + identity
		ccm      = "cloud-controller-manager"
	)
	key, err := rsa.GenerateKey(rand.Reader, 3072)
	if err != nil {
		return err
	}
	secretsutils.GenerateKey = func(io.Reader, int) (*rsa.PrivateKey, error) { return key, nil }

	return t.forEachShoot(ctx, func(ctx context.Context, f *sandbox.Fixture) error {
		manager, err := secretsmanager.New(ctx, logr.Discard(), clock.RealClock{}, t.seed.Client, identity, secretsmanager.WithNamespaces(f.Namespace))
		if err != nil {
			return err
		}
		authority := &secretsutils.CertificateSecretConfig{Name: ca, CommonName: ca, CertType: secretsutils.CACert}
		if _, err := manager.Generate(ctx, authority, secretsmanager.Persist(), secretsmanager.Rotate(secretsmanager.KeepOld)); err != nil {
			return err
		}
		_, err = manager.Generate(ctx, &secretsutils.CertificateSecretConfig{
			Name:                        ccm + "-server",
			CommonName:                  ccm,
			DNSNames:                    kubernetesutils.DNSNamesForService(ccm, f.Namespace),
			CertType:                    secretsutils.ServerCert,
			SkipPublishingCACertificate: true,
		}, secretsmanager.SignedByCA(ca))
		return err
	})
}

// checkKeysWereReused keeps the report's claim true if a controller wants other certificates than writeCertificates made.
func checkKeysWereReused(writes []sandbox.Request) error {
	for _, write := range writes {
		if write.Verb == "create" && (strings.HasPrefix(write.Name, "ca-") || strings.HasPrefix(write.Name, "cloud-controller-manager-server")) {
			return fmt.Errorf("REUSE_KEYS is set, but the controller made a certificate of its own: %s", write)
		}
	}
	return nil
}

// waitForResourceManager also proves that the controller wrote something which the seed accepts.
func (t *trial) waitForResourceManager(ctx context.Context) error {
	for _, f := range t.fixtures {
		list := &resourcesv1alpha1.ManagedResourceList{}
		if err := t.seed.Client.List(ctx, list, client.InNamespace(f.Namespace)); err != nil {
			return err
		}
		for _, resource := range list.Items {
			if ptr.Deref(resource.Spec.Class, "") != v1beta1constants.SeedResourceManagerClass || sandbox.CheckApplied(&resource) == nil {
				continue
			}
			if err := t.seed.WaitApplied(ctx, f.Namespace, resource.Name); err != nil {
				return err
			}
		}
		key := client.ObjectKey{Namespace: f.Namespace, Name: "cloud-controller-manager"}
		if err := t.seed.Client.Get(ctx, key, &appsv1.Deployment{}); err != nil {
			return fmt.Errorf("%s was reported as reconciled: %w", f.Namespace, err)
		}
	}
	return nil
}
