package seed

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	extensionsconfigv1alpha1 "github.com/gardener/gardener/extensions/pkg/apis/config/v1alpha1"
	"github.com/gardener/gardener/extensions/pkg/util"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/takeover"
)

const (
	// longestSweep bounds how long a large shoot holds a worker. The next sweep goes on with what is left.
	longestSweep = time.Minute
	sweepQPS     = 50
)

// sweep removes what the remedy controller has left behind.
func (n *Namespace) sweep(ctx context.Context, sweep takeover.Sweep) error {
	if sweep.Records {
		if err := n.removeRecords(ctx); err != nil {
			return fmt.Errorf("deleting the remedy controller's objects: %w", err)
		}
	}
	if !sweep.Finalizers {
		return nil
	}
	// A shoot that does not answer must not keep its ControlPlane from being deleted or moved.
	if err := n.releaseShoot(ctx); err != nil {
		logf.FromContext(ctx).Info("The remedy controller's finalizers are not yet removed from the shoot", "problem", err.Error())
		return nil
	}
	if !sweep.Mark {
		return nil
	}
	logf.FromContext(ctx).Info("The remedy controller is retired")
	before := n.stored.Resources[render.Seed]
	marked := before.DeepCopy()
	metav1.SetMetaDataAnnotation(&marked.ObjectMeta, takeover.AnnotationRemedyRetired, "true")
	return n.Client.Patch(ctx, marked, client.MergeFrom(before))
}

func (n *Namespace) removeRecords(ctx context.Context) error {
	for _, name := range []string{"PublicIPAddress", "VirtualMachine"} {
		kind := schema.GroupVersionKind{Group: providerazure.RemedyGroup, Version: "v1alpha1", Kind: name}
		records, err := release(ctx, n.Client, kind, n.Name)
		if meta.IsNoMatchError(err) || apierrors.IsNotFound(err) {
			continue // provider-azure no longer installs the kind
		} else if err != nil {
			return err
		}
		for _, record := range records {
			if err := n.Client.Delete(ctx, &record); client.IgnoreNotFound(err) != nil {
				return err
			}
		}
	}
	return nil
}

func (n *Namespace) releaseShoot(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, longestSweep)
	defer cancel()
	shoot, err := n.shootForChanges(ctx)
	if err != nil {
		return err
	}
	// A Service keeps the finalizer also if it has stopped being a LoadBalancer since.
	_, services := release(ctx, shoot, corev1.SchemeGroupVersion.WithKind("Service"), metav1.NamespaceAll)
	_, nodes := release(ctx, shoot, corev1.SchemeGroupVersion.WithKind("Node"), metav1.NamespaceAll)
	return errors.Join(services, nodes)
}

// shootForChanges returns a client that is quick enough to change many objects.
func (n *Namespace) shootForChanges(ctx context.Context) (client.Client, error) {
	_, shoot, err := util.NewClientForShoot(ctx, n.Client, n.Name, client.Options{},
		extensionsconfigv1alpha1.RESTOptions{Timeout: new(shootTimeout), QPS: new(float32(sweepQPS)), Burst: new(int32(sweepQPS))})
	return shoot, err
}

// release takes the remedy controller's finalizer off all objects of a kind, and returns those objects.
// It goes on after one that cannot be changed, as when a webhook protects it.
func release(ctx context.Context, c client.Client, kind schema.GroupVersionKind, namespace string) (all []metav1.PartialObjectMetadata, problem error) {
	finalizer := providerazure.RemedyGroup + "/" + strings.ToLower(kind.Kind)
	for next, more := "", true; more; more = next != "" {
		page := &metav1.PartialObjectMetadataList{}
		page.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		if err := c.List(ctx, page, client.InNamespace(namespace), client.Limit(500), client.Continue(next)); err != nil {
			return nil, err
		}
		all, next = append(all, page.Items...), page.Continue
	}
	for i := range all {
		all[i].SetGroupVersionKind(kind)
		object := all[i].DeepCopy()
		if !controllerutil.RemoveFinalizer(object, finalizer) {
			continue
		}
		// The patch replaces the whole list, to which others add. After a conflict the next sweep starts afresh.
		err := c.Patch(ctx, object, client.MergeFromWithOptions(&all[i], client.MergeFromWithOptimisticLock{}))
		if client.IgnoreNotFound(err) != nil && problem == nil {
			problem = fmt.Errorf("%s %s: %w", kind.Kind, path.Join(all[i].Namespace, all[i].Name), err)
		}
	}
	return all, problem
}
