package seed

import (
	"context"
	"time"

	extensionsconfigv1alpha1 "github.com/gardener/gardener/extensions/pkg/apis/config/v1alpha1"
	"github.com/gardener/gardener/extensions/pkg/util"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/windows"
)

// shootTimeout bounds how long an unreachable shoot holds a worker.
const shootTimeout = 5 * time.Second

// askShoot puts a question to the shoot's API server, with Gardener's own access.
func askShoot[T any](ctx context.Context, n *Namespace, question func(context.Context, client.Reader) (T, error)) (answer T, err error) {
	_, shoot, err := util.NewClientForShoot(ctx, n.Client, n.Name, client.Options{}, extensionsconfigv1alpha1.RESTOptions{Timeout: new(shootTimeout)})
	if apierrors.IsNotFound(err) {
		return answer, windows.ErrNoAccess
	}
	if err == nil {
		answer, err = question(ctx, shoot)
	}
	if err != nil {
		logf.FromContext(ctx).Info("The shoot's API server does not answer", "problem", err.Error())
	}
	return answer, err
}

func windowsOrigins(ctx context.Context, shoot client.Reader) (windows.Origins, error) {
	origins := windows.Origins{}
	for mark := range windows.Marks {
		object := &metav1.PartialObjectMetadata{}
		object.SetGroupVersionKind(schema.GroupVersionKind{Group: mark.Group, Version: "v1", Kind: mark.Kind})
		if err := shoot.Get(ctx, client.ObjectKey{Namespace: mark.Namespace, Name: mark.Name}, object); err == nil {
			origins[mark] = object.Annotations[resourcesv1alpha1.OriginAnnotation]
		} else if !apierrors.IsNotFound(err) {
			return nil, err
		}
	}
	return origins, nil
}
