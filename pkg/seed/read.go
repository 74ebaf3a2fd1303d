// Package seed reads a shoot's State from its control plane namespace, and writes an Outcome there. It decides nothing.
//
// It reads from the API server, not from a cache: memory then does not grow with the seed's Secrets, and
// nothing is decided on stale data. It writes only what differs.
package seed

import (
	"cmp"
	"context"
	"fmt"

	extensionscontroller "github.com/gardener/gardener/extensions/pkg/controller"
	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	secretsmanager "github.com/gardener/gardener/pkg/utils/secrets/manager"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// Namespace is a control plane namespace, for the length of one decision.
type Namespace struct {
	Client  client.Client
	Cluster *extensionscontroller.Cluster
	Name    string
	State   desired.State
	// Written lists the ManagedResources that Apply has created, changed or deleted.
	Written []string

	// secretsManager is set once it has had to run.
	secretsManager secretsmanager.Interface
}

// Read completes the State for a ControlPlane or an Extension that looks at the named ManagedResources.
func (n *Namespace) Read(ctx context.Context, resource extensionsv1alpha1.Object, names []string) (err error) {
	shoot, state := n.Cluster.Shoot, &n.State
	state.Input = plan.Input{Shoot: shoot, ClusterAnnotations: n.Cluster.ObjectMeta.Annotations}
	state.Status, state.Carried = desired.StatusOf(resource), resource.GetExtensionStatus().GetState()

	if controlPlane, ok := resource.(*extensionsv1alpha1.ControlPlane); ok {
		state.Input.ControlPlane = controlPlane
		if ref := controlPlane.Spec.SecretRef; ref.Name != "" {
			state.Input.Credentials, err = get[corev1.Secret](ctx, n.Client, cmp.Or(ref.Namespace, n.Name), ref.Name)
		}
		if err == nil && state.Operator.Config.RetireRemedyController {
			state.RemedyController, err = get[appsv1.Deployment](ctx, n.Client, n.Name, providerazure.RemedyController)
		}
	} else if state.Operator.AddOn {
		state.ControllerManager, err = get[appsv1.Deployment](ctx, n.Client, n.Name, ccm.Name)
	}
	if err == nil && v1beta1helper.HibernationIsEnabled(shoot) {
		state.APIServer, err = get[appsv1.Deployment](ctx, n.Client, n.Name, v1beta1constants.DeploymentNameKubeAPIServer)
	}
	if err == nil && plan.NeedsInternalDomain(shoot) {
		var record *extensionsv1alpha1.DNSRecord
		if record, err = get[extensionsv1alpha1.DNSRecord](ctx, n.Client, n.Name, shoot.Name+"-"+v1beta1constants.DNSRecordInternalName); record != nil {
			state.Input.InternalDomain = record.Spec.Name
		}
	}
	if err != nil {
		return err
	}
	return n.readResources(ctx, names)
}

// readResources lists what carries this extension's label, and asks by name for what another controller may have written.
func (n *Namespace) readResources(ctx context.Context, names []string) error {
	var (
		resources resourcesv1alpha1.ManagedResourceList
		secrets   corev1.SecretList
	)
	for _, list := range []client.ObjectList{&resources, &secrets} {
		if err := n.Client.List(ctx, list, client.InNamespace(n.Name), client.MatchingLabels{managedresource.Label: managedresource.LabelValue}); err != nil {
			return fmt.Errorf("listing the extension's objects: %w", err)
		}
	}
	labelled := byName(resources.Items)
	n.State.Resources, n.State.Secrets = map[string]*resourcesv1alpha1.ManagedResource{}, byName(secrets.Items)

	for _, name := range names {
		if err := lookUp(ctx, n, labelled, name); err != nil {
			return err
		}
		resource := labelled[name]
		if resource == nil {
			continue
		}
		n.State.Resources[name] = resource
		if name == render.ShootWindows || name == providerazure.ShootWebhooks {
			continue // only this extension writes the one, and it never reads the other
		}
		for _, ref := range resource.Spec.SecretRefs {
			if err := lookUp(ctx, n, n.State.Secrets, ref.Name); err != nil {
				return err
			}
		}
	}
	return nil
}

// object is a pointer to a Kubernetes object of type T.
type object[T any] interface {
	*T
	client.Object
}

// get returns an object, or nil if it does not exist.
func get[T any, P object[T]](ctx context.Context, c client.Reader, namespace, name string) (*T, error) {
	found := new(T)
	err := c.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, P(found))
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading %T %s: %w", *found, name, err)
	}
	return found, nil
}

// lookUp adds an object to those that are known, if it is not among them and exists.
func lookUp[T any, P object[T]](ctx context.Context, n *Namespace, known map[string]*T, name string) error {
	if known[name] != nil {
		return nil
	}
	found, err := get[T, P](ctx, n.Client, n.Name, name)
	if found != nil {
		known[name] = found
	}
	return err
}

func byName[T any, P object[T]](items []T) map[string]*T {
	index := make(map[string]*T, len(items))
	for i := range items {
		index[P(&items[i]).GetName()] = &items[i]
	}
	return index
}
