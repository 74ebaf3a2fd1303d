package seed

import (
	"context"
	"time"

	extensionsconfigv1alpha1 "github.com/gardener/gardener/extensions/pkg/apis/config/v1alpha1"
	"github.com/gardener/gardener/extensions/pkg/util"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
)

// shootTimeout bounds how long an unreachable shoot holds a worker.
const shootTimeout = 5 * time.Second

// ReadShoot sets State.InShoot.
func (n *Namespace) ReadShoot(ctx context.Context) {
	inShoot := &desired.InShoot{Origins: map[managedresource.ID]string{}, Pods: map[string]int32{}}
	if inShoot.Problem = n.readShoot(ctx, inShoot); inShoot.Problem != nil {
		logf.FromContext(ctx).Info("The shoot's API server does not answer", "problem", inShoot.Problem.Error())
	}
	n.State.InShoot = inShoot
}

func (n *Namespace) readShoot(ctx context.Context, inShoot *desired.InShoot) error {
	_, shoot, err := util.NewClientForShoot(ctx, n.Client, n.Name, client.Options{}, extensionsconfigv1alpha1.RESTOptions{Timeout: new(shootTimeout)})
	if err != nil {
		return client.IgnoreNotFound(err) // Gardener itself has no access yet, so the shoot is empty
	}
	for mark := range desired.WindowsMarks {
		object := &metav1.PartialObjectMetadata{}
		object.SetGroupVersionKind(schema.GroupVersionKind{Group: mark.Group, Version: "v1", Kind: mark.Kind})
		if err := shoot.Get(ctx, client.ObjectKey{Namespace: mark.Namespace, Name: mark.Name}, object); err == nil {
			inShoot.Origins[mark] = object.Annotations[resourcesv1alpha1.OriginAnnotation]
		} else if !apierrors.IsNotFound(err) {
			return err
		}
	}
	if n.State.Operator.Config.Rollout == nil {
		return nil
	}

	var daemonSets appsv1.DaemonSetList
	err = shoot.List(ctx, &daemonSets, client.InNamespace(metav1.NamespaceSystem))
	for _, daemonSet := range daemonSets.Items {
		inShoot.Pods[daemonSet.Name] = daemonSet.Status.DesiredNumberScheduled
	}
	return err
}
