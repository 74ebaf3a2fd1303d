package main

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"fmt"
	"io"
	"os"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	secretsutils "github.com/gardener/gardener/pkg/utils/secrets"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

const firstNamespace = "shoot--test--s0"

// startSeed returns a seed with one shoot for each unit of size. The real extension has reconciled four in five of
// them, and the others are provider-azure's. Only the API server still runs, so the seed is quiet.
func (in *inputs) startSeed(ctx context.Context) (*sandbox.Seed, error) {
	say("  starting a seed with %d shoots", in.size)
	seed, err := in.sandbox.StartSeed(ctx, sandbox.SeedOptions{})
	if err != nil {
		return nil, err
	}
	// All certificates share one key, because making the keys would take longer than all else.
	key, err := rsa.GenerateKey(rand.Reader, 3072)
	if err != nil {
		return nil, err
	}
	secretsutils.GenerateKey = func(io.Reader, int) (*rsa.PrivateKey, error) { return key, nil }

	extension, err := seed.StartExtension(ctx, sandbox.ExtensionOptions{Env: []string{images.OverwriteEnv + "="}})
	if err != nil {
		return nil, err
	}
	own := in.size * 4 / 5
	if err := inParallel(own, func(i int) error { return addOwnShoot(ctx, seed, i) }); err != nil {
		return nil, fmt.Errorf("%w\n%s", err, extension.Tail())
	}
	extension.Stop() // It would take the next shoots over.
	if err := inParallel(in.size-own, func(i int) error { return addProviderAzureShoot(ctx, seed, own+i) }); err != nil {
		return nil, err
	}

	for i := range in.size {
		if err := seed.WaitApplied(ctx, fmt.Sprint("shoot--test--s", i), providerazure.Configuration, providerazure.ControlPlane); err != nil {
			return nil, err
		}
	}
	seed.ResourceManager.Stop()
	return seed, addPods(ctx, seed)
}

// addOwnShoot varies the shoot by its number. The divisors have no common factor, so that the traits mix.
func addOwnShoot(ctx context.Context, seed *sandbox.Seed, i int) error {
	versions := []string{"1.34.3", "1.33.7", "1.35.2", "1.36.1", "1.37.0", "1.32.9", "1.30.14"}
	fixture := seed.NewFixture(fmt.Sprint("s", i), versions[i%7])
	switch i % 4 {
	case 1:
		fixture.SetWindowsMode(shootv1alpha1.WindowsModeHostProcess)
	case 2:
		fixture.SetWindowsMode(shootv1alpha1.WindowsModeService)
	}
	if i%3 == 1 {
		fixture.UseWorkloadIdentity("made-up-token")
		fixture.Shoot.Spec.Kubernetes.VerticalPodAutoscaler = &gardencorev1beta1.VerticalPodAutoscaler{Enabled: true}
	}
	if i%5 == 4 {
		fixture.SetHibernation(true)
		fixture.APIServerReplicas, fixture.Shoot.Status.IsHibernated = 0, true
	}
	if err := writeInputs(ctx, fixture, i); err != nil {
		return err
	}
	if err := reconcileOnce(ctx, fixture.ControlPlane()); err != nil || fixture.Settings == nil {
		return err
	}
	return reconcileOnce(ctx, fixture.Extension())
}

// reconcileOnce does without Resource.Reconcile, which would write the large Cluster again.
func reconcileOnce[T extensionsv1alpha1.Object](ctx context.Context, resource sandbox.Resource[T]) error {
	pending, err := resource.Request(ctx, sandbox.Reconcile)
	if err == nil {
		_, err = pending.Wait(ctx)
	}
	return err
}

func addProviderAzureShoot(ctx context.Context, seed *sandbox.Seed, i int) error {
	versions := []string{"1.33.7", "1.34.3", "1.35.2"}
	shoot := providerazure.Shoot{Name: fmt.Sprint("s", i), Version: versions[i%3], Flex: i%2 == 0, WorkloadIdentity: i%5 == 0, Tuned: i%7 == 0}
	fixture := shoot.Fixture(seed)
	if err := writeInputs(ctx, fixture, i); err != nil {
		return err
	}
	for _, object := range fixture.Objects() {
		if _, isControlPlane := object.(*extensionsv1alpha1.ControlPlane); isControlPlane {
			if err := seed.Client.Create(ctx, object); err != nil {
				return err
			}
		}
	}
	return shoot.Content().Write(ctx, seed.Client, fixture.Namespace)
}

func writeInputs(ctx context.Context, fixture *sandbox.Fixture, i int) error {
	fixture.CloudProfile = cloudProfile()
	fillShoot(fixture.Shoot, 1+i%9)
	if err := fixture.Sync(ctx); err != nil {
		return err
	}
	return providerazure.WriteCertificates(ctx, fixture.Seed.Client, fixture.Namespace)
}

// addPods gives each Deployment that has replicas one pod, which never runs.
func addPods(ctx context.Context, seed *sandbox.Seed) error {
	deployments := &appsv1.DeploymentList{}
	if err := seed.Client.List(ctx, deployments); err != nil {
		return err
	}
	return inParallel(len(deployments.Items), func(i int) error {
		deployment := deployments.Items[i]
		if *deployment.Spec.Replicas == 0 {
			return nil
		}
		template := deployment.Spec.Template
		return seed.Client.Create(ctx, &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: deployment.Namespace, Name: deployment.Name, Labels: template.Labels},
			Spec:       template.Spec,
		})
	})
}

func (in *inputs) seedKubeconfig(context.Context) (string, error) {
	seed, err := in.seed()
	if err != nil {
		return "", err
	}
	return seed.Kubeconfig, nil
}

// linkSeedKubeconfig lets the same seed stand in for a second one.
func (in *inputs) linkSeedKubeconfig(ctx context.Context) (string, error) {
	path, err := in.seedKubeconfig(ctx)
	if err != nil {
		return "", err
	}
	return path + ".again", os.Symlink(path, path+".again")
}

// imageInUse returns the cloud-controller-manager of the seed's first shoot.
func imageInUse(context.Context) (string, error) {
	vector, err := images.Load("")
	if err != nil {
		return "", err
	}
	choice, err := vector.Resolve(images.CloudControllerManager, release.Kubernetes{Minor: 34, Patch: 3})
	return choice.Image, err
}
