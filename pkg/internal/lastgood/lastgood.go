// Package lastgood keeps a control plane alive when there is no plan for it: the objects stay as they are,
// and only replicas and credentials follow. It works on gardener-extension-provider-azure's objects too.
package lastgood

import (
	"errors"
	"fmt"

	"github.com/gardener/gardener/pkg/resourcemanager/controller/garbagecollector/references"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/cloudconfig"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
)

// Amendment is the content of a ManagedResource after an edit.
type Amendment struct {
	Objects []component.Object
	Changed bool
}

// WithCredentials puts the credentials into the cloud config among the objects.
func WithCredentials(objects []*unstructured.Unstructured, credentials cloudconfig.Credentials) (Amendment, error) {
	return amend(objects, "Secret", func(secret *corev1.Secret) error {
		if !cloudconfig.IsSecret(secret.Name) {
			return nil
		}
		config, err := cloudconfig.Parse(secret.Data[cloudconfig.SecretKey])
		if err != nil || config.Credentials == credentials {
			return err
		}
		if config.WorkloadIdentity != credentials.WorkloadIdentity {
			return errors.New("a switch between client secret and workload identity changes the pods, which needs valid input")
		}
		config.Credentials = credentials
		renewed := cloudconfig.Secret(secret.Namespace, config.ForControllers())
		renewed.TypeMeta = secret.TypeMeta
		*secret = *renewed
		return nil
	})
}

// CloudConfigSecret returns the name of the cloud config among the objects, or "" if there is none.
func CloudConfigSecret[T component.Object](objects []T) string {
	for _, object := range objects {
		if cloudconfig.IsSecret(object.GetName()) {
			return object.GetName()
		}
	}
	return ""
}

// Workloads scales the Deployments among the objects, and points them at a cloud config unless that is "".
func Workloads(objects []*unstructured.Unstructured, cloudConfigSecret string, replicas func(deployment string, current int32) int32) (Amendment, error) {
	return amend(objects, "Deployment", func(deployment *appsv1.Deployment) error {
		deployment.Spec.Replicas = new(replicas(deployment.Name, ptr.Deref(deployment.Spec.Replicas, 1)))

		for _, volume := range deployment.Spec.Template.Spec.Volumes {
			if secret := volume.Secret; secret != nil && cloudConfigSecret != "" &&
				secret.SecretName != cloudConfigSecret && cloudconfig.IsSecret(secret.SecretName) {
				secret.SecretName = cloudConfigSecret
				return references.InjectAnnotations(deployment)
			}
		}
		return nil
	})
}

// amend edits the objects of one kind, and passes all others through untouched.
func amend[T any, P interface {
	*T
	component.Object
}](objects []*unstructured.Unstructured, kind string, edit func(P) error) (Amendment, error) {
	var amendment Amendment
	for _, object := range objects {
		if object.GetKind() != kind {
			amendment.Objects = append(amendment.Objects, object)
			continue
		}
		typed := P(new(T))
		if runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, typed) != nil {
			return Amendment{}, fmt.Errorf("%s %s is malformed", kind, object.GetName())
		}
		before := typed.DeepCopyObject()
		if err := edit(typed); err != nil {
			return Amendment{}, err
		}
		amendment.Objects = append(amendment.Objects, typed)
		amendment.Changed = amendment.Changed || !equality.Semantic.DeepEqual(before, typed)
	}
	return amendment, nil
}
