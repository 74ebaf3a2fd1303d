package garden

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	gardenletconfigv1alpha1 "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	"github.com/gardener/gardener/pkg/apis/core"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"github.com/gardener/gardener/pkg/client/kubernetes"
	registration "github.com/gardener/gardener/pkg/controllermanager/controller/controllerregistration/controllerinstallation"
	"github.com/gardener/gardener/pkg/gardenlet/controller/controllerinstallation/care"
	"github.com/gardener/gardener/pkg/gardenlet/controller/controllerinstallation/controllerinstallation"
	gardenletfeatures "github.com/gardener/gardener/pkg/gardenlet/features"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

// The installer hands gardenlet's feature gates to every chart.
var registerFeatureGates = sync.OnceFunc(gardenletfeatures.RegisterFeatureGates)

// Installations runs gardener-controller-manager's registration reconciler once, and returns the ControllerInstallations.
// It installs an extension only where a Shoot or the Seed needs it.
func (g *Garden) Installations(ctx context.Context) ([]gardencorev1beta1.ControllerInstallation, error) {
	return g.installationsOn(ctx, SeedName)
}

func (g *Garden) installationsOn(ctx context.Context, seedName string) ([]gardencorev1beta1.ControllerInstallation, error) {
	reconciler := &registration.Reconciler{
		APIReader:           g.Client,
		Client:              g.Client,
		Kind:                registration.SeedKind,
		NewTargetObjectFunc: func() client.Object { return &gardencorev1beta1.Seed{} },
	}
	if _, err := reconciler.Reconcile(ctx, reconcile.Request{NamespacedName: client.ObjectKey{Name: seedName}}); err != nil {
		return nil, err
	}
	list := &gardencorev1beta1.ControllerInstallationList{}
	err := g.Client.List(ctx, list, client.MatchingFields{core.SeedRefName: seedName})
	return list.Items, err
}

// Install runs the registration reconciler, and then gardenlet's installation and care reconcilers for one
// ControllerRegistration, each once. Call it again until the conditions of the result are the wanted ones.
func (g *Garden) Install(ctx context.Context, seed *sandbox.Seed, registrationName string) (*gardencorev1beta1.ControllerInstallation, error) {
	return g.InstallOn(ctx, SeedName, seed, registrationName)
}

// InstallOn is Install for a Seed of any name.
func (g *Garden) InstallOn(ctx context.Context, seedName string, seed *sandbox.Seed, registrationName string) (*gardencorev1beta1.ControllerInstallation, error) {
	installations, err := g.installationsOn(ctx, seedName)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(installations, func(installation gardencorev1beta1.ControllerInstallation) bool {
		return installation.Spec.RegistrationRef.Name == registrationName && installation.Spec.DeploymentRef != nil
	})
	if i < 0 {
		return nil, fmt.Errorf("the Seed needs no chart of the ControllerRegistration %s", registrationName)
	}
	installation := &installations[i]

	seedClientSet, err := connect(seed.APIServer, kubernetes.SeedScheme)
	if err != nil {
		return nil, err
	}
	registerFeatureGates()
	for _, reconciler := range []reconcile.Reconciler{
		&controllerinstallation.Reconciler{
			GardenClient:          g.Client,
			GardenConfig:          g.Server.Config,
			SeedClientSet:         seedClientSet,
			HelmRegistry:          &g.charts,
			Clock:                 clock.RealClock{},
			Identity:              &gardencorev1beta1.Gardener{Version: g.GardenletVersion},
			GardenClusterIdentity: identity,
			GardenNamespace:       v1beta1constants.GardenNamespace,
		},
		&care.Reconciler{
			GardenClient:             g.Client,
			SeedClient:               seedClientSet.Client(),
			Clock:                    clock.RealClock{},
			ManagedResourceNamespace: v1beta1constants.GardenNamespace,
			Config:                   gardenletconfigv1alpha1.ControllerInstallationCareControllerConfiguration{SyncPeriod: &metav1.Duration{Duration: time.Minute}},
		},
	} {
		if _, err := reconciler.Reconcile(ctx, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(installation)}); err != nil {
			return nil, err
		}
	}
	return installation, g.Client.Get(ctx, client.ObjectKeyFromObject(installation), installation)
}
