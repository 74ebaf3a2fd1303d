// Package reader builds the State of one decision. The controllers read a live seed through it, and ccmctl a live seed
// or an export, so that they cannot disagree.
package reader

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/providerazure"
)

// Source holds a seed's objects. Each method returns nil for an object that does not exist.
type Source interface {
	Secret(context.Context, types.NamespacedName) (*corev1.Secret, error)
	Deployment(context.Context, types.NamespacedName) (*appsv1.Deployment, error)
	DNSRecord(context.Context, types.NamespacedName) (*extensionsv1alpha1.DNSRecord, error)
	ManagedResource(context.Context, types.NamespacedName) (*resourcesv1alpha1.ManagedResource, error)
	// Labelled returns in one go what carries this extension's label. A source that may not list Secrets returns nothing,
	// and is then asked by name for all but the access Secrets.
	Labelled(ctx context.Context, namespace string) (managedresource.Stored, error)
}

// Occasion is what the caller knows before anything is read.
type Occasion struct {
	Operator        plan.Operator
	OperatorProblem error
	Operation       lifecycle.Operation
	Requested       bool
	Now             time.Time

	// Resource is the ControlPlane or the Extension.
	Resource           extensionsv1alpha1.Object
	Shoot              *gardencorev1beta1.Shoot
	ClusterAnnotations map[string]string

	Costly desired.Costly
}

// Read returns the State. It reads only what the decision for that kind of resource depends on.
func Read(ctx context.Context, source Source, occasion Occasion) (desired.State, error) {
	r := namespaceReader{source: source, namespace: occasion.Resource.GetNamespace()}
	state := desired.State{
		Operator:        occasion.Operator,
		OperatorProblem: occasion.OperatorProblem,
		Namespace:       r.namespace,
		Requested:       occasion.Requested,
		Now:             occasion.Now,
		Status:          desired.StatusOf(occasion.Resource),
		Persisted:       desired.PersistedOf(occasion.Resource),
	}

	var err error
	if state.Lifecycle, err = r.lifecycle(ctx, occasion); err != nil {
		return desired.State{}, err
	}
	if state.Input, err = r.input(ctx, occasion); err != nil {
		return desired.State{}, err
	}
	state.Costly = guarded(occasion.Costly, state.Lifecycle)

	names := desired.ExtensionResources()
	deploys := occasion.Operation == lifecycle.Reconcile || occasion.Operation == lifecycle.Restore
	if state.Input.ControlPlane != nil {
		names = desired.ControlPlaneResources()
		if occasion.Operator.Config.RetireRemedyController && !deploys {
			state.RemedyController, err = source.Deployment(ctx, r.key(providerazure.RemedyController))
		}
	} else if occasion.Operator.AddOn {
		state.ControllerManager, err = source.Deployment(ctx, r.key(ccm.Name))
	}
	if err != nil {
		return desired.State{}, err
	}
	state.Stored, err = r.stored(ctx, names)
	return state, err
}

var errHibernated = errors.New("the shoot is hibernated")

// guarded gets each costly input at most once, and never asks a shoot that is hibernated.
func guarded(costly desired.Costly, life lifecycle.Lifecycle) desired.Costly {
	return desired.Costly{
		ServerCertificate: sync.OnceValues(costly.ServerCertificate),
		WindowsHosts:      askOnce(life, costly.WindowsHosts),
		WindowsOrigins:    askOnce(life, costly.WindowsOrigins),
		Observe:           costly.Observe,
	}
}

func askOnce[T any](life lifecycle.Lifecycle, ask func() (T, error)) func() (T, error) {
	if life.Hibernation == lifecycle.Hibernated {
		return func() (none T, _ error) { return none, errHibernated }
	}
	return sync.OnceValues(ask)
}

type namespaceReader struct {
	source    Source
	namespace string
}

func (r namespaceReader) key(name string) types.NamespacedName {
	return types.NamespacedName{Namespace: r.namespace, Name: name}
}

func (r namespaceReader) lifecycle(ctx context.Context, occasion Occasion) (_ lifecycle.Lifecycle, err error) {
	var apiServer *appsv1.Deployment
	if v1beta1helper.HibernationIsEnabled(occasion.Shoot) {
		apiServer, err = r.source.Deployment(ctx, r.key(v1beta1constants.DeploymentNameKubeAPIServer))
	}
	return lifecycle.Of(occasion.Operation, occasion.Shoot, apiServer), err
}

func (r namespaceReader) input(ctx context.Context, occasion Occasion) (input plan.Input, err error) {
	input = plan.Input{Shoot: occasion.Shoot, ClusterAnnotations: occasion.ClusterAnnotations}
	if plan.NeedsInternalDomain(input.Shoot) {
		record, err := r.source.DNSRecord(ctx, r.key(input.Shoot.Name+"-"+v1beta1constants.DNSRecordInternalName))
		if err != nil {
			return input, err
		}
		if record != nil {
			input.InternalDomain = record.Spec.Name
		}
	}

	input.ControlPlane, _ = occasion.Resource.(*extensionsv1alpha1.ControlPlane)
	if input.ControlPlane != nil && input.ControlPlane.Spec.SecretRef.Name != "" {
		ref := input.ControlPlane.Spec.SecretRef
		input.Credentials, err = r.source.Secret(ctx, types.NamespacedName{Namespace: cmp.Or(ref.Namespace, r.namespace), Name: ref.Name})
	}
	return input, err
}

// stored starts from what carries this extension's label, and asks by name for what another controller may have written.
func (r namespaceReader) stored(ctx context.Context, names []string) (managedresource.Stored, error) {
	labelled, err := r.source.Labelled(ctx, r.namespace)
	if err != nil {
		return managedresource.Stored{}, err
	}
	stored := managedresource.Stored{Resources: map[string]*resourcesv1alpha1.ManagedResource{}, Secrets: map[string]*corev1.Secret{}}
	maps.Copy(stored.Secrets, labelled.Secrets)

	for _, name := range names {
		resource := labelled.Resources[name]
		if resource == nil {
			if resource, err = r.source.ManagedResource(ctx, r.key(name)); err != nil {
				return managedresource.Stored{}, err
			}
		}
		if resource == nil {
			continue
		}
		stored.Resources[name] = resource
		if name == providerazure.ShootWebhooks {
			continue // its content is provider-azure's alone
		}
		if err := r.addSecrets(ctx, stored.Secrets, resource); err != nil {
			return managedresource.Stored{}, err
		}
	}
	return stored, nil
}

func (r namespaceReader) addSecrets(ctx context.Context, secrets map[string]*corev1.Secret, resource *resourcesv1alpha1.ManagedResource) error {
	for _, ref := range resource.Spec.SecretRefs {
		if secrets[ref.Name] != nil {
			continue
		}
		secret, err := r.source.Secret(ctx, r.key(ref.Name))
		if err != nil {
			return err
		}
		if secret != nil {
			secrets[ref.Name] = secret
		}
	}
	return nil
}
