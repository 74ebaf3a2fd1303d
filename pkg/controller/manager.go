// Package controller reconciles ControlPlanes and Extensions.
package controller

import (
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// ConfigureManager sets the scheme, cache and client that the controllers rely on.
// Only the watched resources and the Clusters are cached, so that memory does not grow with the rest of the seed.
func ConfigureManager(options *manager.Options) error {
	options.Scheme = runtime.NewScheme()
	options.Cache.DefaultTransform = cache.TransformStripManagedFields()
	options.NewCache = newCache
	options.NewClient = newClient

	builder := runtime.NewSchemeBuilder(
		appsv1.AddToScheme, coordinationv1.AddToScheme, corev1.AddToScheme, extensionsv1alpha1.AddToScheme, resourcesv1alpha1.AddToScheme,
	)
	return builder.AddToScheme(options.Scheme)
}
