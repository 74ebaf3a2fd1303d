package seed

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/seedsecret"
)

// Apply carries out a decision's writes in the namespace.
func (n *Namespace) Apply(ctx context.Context, writes desired.Writes) error {
	// This comes first, or the token requestor would bring back a token Secret that a write deletes.
	for _, account := range writes.Revoke {
		if err := n.removeSecret(ctx, seedsecret.AccessName(account)); err != nil {
			return err
		}
	}
	for _, write := range writes.Write {
		if err := n.write(ctx, write); err != nil {
			return err
		}
	}
	if writes.Reserve != "" {
		if err := n.reserve(ctx, writes.Reserve); err != nil {
			return err
		}
	}
	for _, access := range writes.Grant {
		if err := n.grant(ctx, access); err != nil {
			return err
		}
	}
	if err := n.sweep(ctx, writes.Sweep); err != nil {
		return err
	}
	n.changeHosts(ctx, writes.Hosts)
	for _, removal := range writes.Remove {
		if err := n.remove(ctx, removal); err != nil {
			return fmt.Errorf("deleting ManagedResource %s: %w", removal.Name, err)
		}
	}
	for name, secret := range n.stored.Secrets {
		if writes.Purge && secret.Labels[managedresource.Label] == managedresource.LabelValue {
			if err := n.removeSecret(ctx, name); err != nil {
				return err
			}
		}
	}
	return n.cleanUpCertificates(ctx, writes.Certificates)
}

func (n *Namespace) remove(ctx context.Context, removal desired.Removal) error {
	resource := n.stored.Resources[removal.Name]
	if removal.KeepObjects {
		patch := client.MergeFrom(resource.DeepCopy())
		resource.Spec.KeepObjects = new(true)
		if err := n.Client.Patch(ctx, resource, patch); err != nil {
			return client.IgnoreNotFound(err)
		}
	}
	// The Secrets go first: once the ManagedResource is gone, nothing names them.
	for _, ref := range resource.Spec.SecretRefs {
		if err := n.removeSecret(ctx, ref.Name); err != nil {
			return err
		}
	}
	n.Written = append(n.Written, resource.Name)
	return client.IgnoreNotFound(n.Client.Delete(ctx, resource))
}

func (n *Namespace) removeSecret(ctx context.Context, name string) error {
	if err := n.Client.Delete(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: n.Name, Name: name}}); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("deleting Secret %s: %w", name, err)
	}
	delete(n.stored.Secrets, name)
	return nil
}
