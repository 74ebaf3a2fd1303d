package render

import (
	snapshotv1 "github.com/kubernetes-csi/external-snapshotter/client/v8/apis/volumesnapshot/v1"
	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	admissionregistrationv1beta1 "k8s.io/api/admissionregistration/v1beta1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	vpav1 "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/apis/autoscaling.k8s.io/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
)

var scheme = func() *runtime.Scheme {
	builder := runtime.NewSchemeBuilder(
		admissionregistrationv1.AddToScheme, admissionregistrationv1beta1.AddToScheme, appsv1.AddToScheme, corev1.AddToScheme,
		policyv1.AddToScheme, rbacv1.AddToScheme, storagev1.AddToScheme, monitoringv1.AddToScheme, snapshotv1.AddToScheme, vpav1.AddToScheme,
	)
	scheme := runtime.NewScheme()
	utilruntime.Must(builder.AddToScheme(scheme))
	return scheme
}()

// group fills in the apiVersion and kind that components leave out.
func group(name string, objects []component.Object) ManagedResource {
	for _, object := range objects {
		if kind := object.GetObjectKind(); kind.GroupVersionKind().Empty() {
			kinds, _, err := scheme.ObjectKinds(object)
			utilruntime.Must(err) // a component uses a type that the scheme above lacks
			kind.SetGroupVersionKind(kinds[0])
		}
	}
	return ManagedResource{Name: name, Objects: objects}
}
