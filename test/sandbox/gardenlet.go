package sandbox

import (
	"context"
	"encoding/json"
	"fmt"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"github.com/gardener/gardener/pkg/client/kubernetes"
	"github.com/gardener/gardener/pkg/component/extensions/controlplane"
	"github.com/gardener/gardener/pkg/component/extensions/extension"
	"github.com/gardener/gardener/pkg/utils/gardener/shootstate"
	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
)

// step is how one of gardenlet's components asks for an operation, and waits for it. The components keep gardenlet's
// patience: 30 seconds with an error, and three minutes in all. They only poll more often.
type step struct{ request, wait func(context.Context) error }

func (f *Fixture) controlPlaneSteps(seed client.Client) map[Operation]step {
	wanted := f.controlPlane()
	component := controlplane.New(logr.Discard(), seed, &controlplane.Values{
		Namespace:                    wanted.Namespace,
		Name:                         wanted.Name,
		Type:                         wanted.Spec.Type,
		Region:                       wanted.Spec.Region,
		ProviderConfig:               wanted.Spec.ProviderConfig,
		InfrastructureProviderStatus: wanted.Spec.InfrastructureProviderStatus,
	}, pollInterval, controlplane.DefaultSevereThreshold, controlplane.DefaultTimeout)
	return map[Operation]step{
		Reconcile: {component.Deploy, component.Wait},
		Migrate:   {component.Migrate, component.WaitMigrate},
		Restore:   {func(ctx context.Context) error { return component.Restore(ctx, &f.State) }, component.Wait},
		Delete:    {component.Destroy, component.WaitCleanup},
	}
}

func (f *Fixture) extensionComponent(seed client.Client, wanted bool) extension.Interface {
	values := &extension.Values{Namespace: f.Namespace}
	if object := f.extension(); wanted {
		values.Extensions = map[string]extension.Extension{object.Spec.Type: {
			Extension: *object,
			Timeout:   extension.DefaultTimeout,
			// As in example/registration. Deletion and migration come before kube-apiserver's by default.
			Lifecycle: &gardencorev1beta1.ControllerResourceLifecycle{Reconcile: new(gardencorev1beta1.AfterWorker)},
		}}
	}
	return extension.New(logr.Discard(), seed, values, pollInterval, extension.DefaultSevereThreshold, extension.DefaultTimeout)
}

func (f *Fixture) extensionSteps(seed client.Client) map[Operation]step {
	component := f.extensionComponent(seed, true)
	return map[Operation]step{
		Reconcile: {component.DeployAfterWorker, component.WaitAfterWorker},
		Migrate:   {component.MigrateBeforeKubeAPIServer, component.WaitMigrateBeforeKubeAPIServer},
		Restore:   {func(ctx context.Context) error { return component.RestoreAfterWorker(ctx, &f.State) }, component.WaitAfterWorker},
		Delete:    {component.DestroyBeforeKubeAPIServer, component.WaitCleanupBeforeKubeAPIServer},
	}
}

func (f *Fixture) deleteStaleExtensions(ctx context.Context) error {
	component := f.extensionComponent(f.Seed.Client, f.hasEntry())
	if v1beta1helper.HibernationIsEnabled(f.Shoot) {
		return component.DeleteStaleResources(ctx)
	}
	return inOrder(ctx, component.DeleteStaleResources, component.WaitCleanupStaleResources)
}

// stateCRDs are those that gardenlet lists for a ShootState, beyond seedCRDs.
var stateCRDs = []string{
	"extensions.gardener.cloud_backupentries",
	"extensions.gardener.cloud_containerruntimes",
	"extensions.gardener.cloud_infrastructures",
	"extensions.gardener.cloud_networks",
	"extensions.gardener.cloud_operatingsystemconfigs",
	"extensions.gardener.cloud_selfhostedshootexposures",
	"extensions.gardener.cloud_workers",
	"machine.sapcloud.io_machinedeployments",
	"machine.sapcloud.io_machines",
	"machine.sapcloud.io_machinesets",
}

// saveState has gardenlet compute the ShootState. There is no garden, so it goes through a fake client into State.
func (f *Fixture) saveState(ctx context.Context) error {
	if err := f.Seed.InstallSeedCRDs(ctx, stateCRDs...); err != nil {
		return err
	}
	seed, err := client.New(f.Seed.Config, client.Options{Scheme: kubernetes.SeedScheme})
	if err != nil {
		return err
	}
	garden := fake.NewClientBuilder().WithScheme(kubernetes.GardenScheme).Build()
	if err := shootstate.Deploy(ctx, clock.RealClock{}, garden, seed, f.Shoot, f.Namespace, true); err != nil {
		return err
	}
	return garden.Get(ctx, client.ObjectKeyFromObject(f.Shoot), &f.State)
}

// restoreSecrets does what gardenlet does in a package that cannot be imported alone.
func (f *Fixture) restoreSecrets(ctx context.Context) error {
	for _, entry := range f.State.Spec.Gardener {
		if entry.Type != v1beta1constants.DataTypeSecret {
			continue
		}
		var state shootstate.SecretState
		if err := json.Unmarshal(entry.Data.Raw, &state); err != nil {
			return fmt.Errorf("reading Secret %s from the ShootState: %w", entry.Name, err)
		}
		secret := &corev1.Secret{ObjectMeta: f.meta(entry.Name), Type: state.Type, Immutable: state.Immutable, Data: state.Data}
		secret.Labels = entry.Labels
		if err := f.Seed.Client.Create(ctx, secret); client.IgnoreAlreadyExists(err) != nil {
			return err
		}
	}
	return nil
}
