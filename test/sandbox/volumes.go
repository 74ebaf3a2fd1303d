package sandbox

import (
	"context"
	"slices"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// SourcesOf returns what a Secret, ConfigMap or projected volume is filled from, and nil for any other volume.
func SourcesOf(volume corev1.Volume) []corev1.VolumeProjection {
	switch secret, configMap := volume.Secret, volume.ConfigMap; {
	case volume.Projected != nil:
		return volume.Projected.Sources
	case secret != nil:
		name := corev1.LocalObjectReference{Name: secret.SecretName}
		return []corev1.VolumeProjection{{Secret: &corev1.SecretProjection{LocalObjectReference: name, Items: secret.Items, Optional: secret.Optional}}}
	case configMap != nil:
		name := configMap.LocalObjectReference
		return []corev1.VolumeProjection{{ConfigMap: &corev1.ConfigMapProjection{LocalObjectReference: name, Items: configMap.Items, Optional: configMap.Optional}}}
	}
	return nil
}

func (k *Kubelet) canMount(ctx context.Context, pod *corev1.Pod) bool {
	for _, volume := range pod.Spec.Volumes {
		for _, source := range SourcesOf(volume) {
			if secret := source.Secret; secret != nil && !ptr.Deref(secret.Optional, false) && !k.hasSecret(ctx, pod.Namespace, secret) {
				return false
			}
			if configMap := source.ConfigMap; configMap != nil && !ptr.Deref(configMap.Optional, false) && !k.hasConfigMap(ctx, pod.Namespace, configMap) {
				return false
			}
		}
	}
	return true
}

func (k *Kubelet) hasSecret(ctx context.Context, namespace string, source *corev1.SecretProjection) bool {
	secret, err := k.client.Secrets(namespace).Get(ctx, source.Name, metav1.GetOptions{})
	if err != nil {
		return false
	}
	// The token of an access Secret comes from the shoot's API server, and most shoots of a large test have none.
	isAccess := secret.Labels[resourcesv1alpha1.ResourceManagerPurpose] == resourcesv1alpha1.LabelPurposeTokenRequest
	return !slices.ContainsFunc(source.Items, func(item corev1.KeyToPath) bool {
		_, found := secret.Data[item.Key]
		return !found && (!isAccess || item.Key != resourcesv1alpha1.DataKeyToken)
	})
}

func (k *Kubelet) hasConfigMap(ctx context.Context, namespace string, source *corev1.ConfigMapProjection) bool {
	configMap, err := k.client.ConfigMaps(namespace).Get(ctx, source.Name, metav1.GetOptions{})
	return err == nil && !slices.ContainsFunc(source.Items, func(item corev1.KeyToPath) bool {
		_, isText := configMap.Data[item.Key]
		_, isBinary := configMap.BinaryData[item.Key]
		return !isText && !isBinary
	})
}
