// Package seedsecret names the Secrets that this extension keeps in a control plane's namespace.
package seedsecret

import (
	"github.com/gardener/gardener/pkg/resourcemanager/controller/garbagecollector/references"
	"github.com/gardener/gardener/pkg/utils"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Unique returns an immutable, garbage-collectable Secret that is named after its content.
func Unique(namespace, prefix string, data map[string][]byte) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: namespace,
			Name:      prefix + "-" + utils.ComputeSecretChecksum(data)[:8],
			Labels:    map[string]string{references.LabelKeyGarbageCollectable: references.LabelValueGarbageCollectable},
		},
		Type:      corev1.SecretTypeOpaque,
		Immutable: new(true),
		Data:      data,
	}
}

// AccessName names the Secret in which Gardener keeps a token of the shoot's ServiceAccount.
func AccessName(account string) string {
	return "shoot-access-" + account
}
