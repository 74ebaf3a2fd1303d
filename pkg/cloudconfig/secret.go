package cloudconfig

import (
	"regexp"

	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/seedsecret"
)

const (
	// SecretKey is the cloud config's key in its Secret.
	SecretKey = "cloudprovider.conf"
	// FilePath is where a container in the seed finds the cloud config.
	FilePath = "/etc/kubernetes/cloudprovider/" + SecretKey
	// FederatedTokenPath is where such a container finds the workload identity token.
	FederatedTokenPath = "/var/run/secrets/gardener.cloud/workload-identity/token"

	secretPrefix = "cloud-provider-config"
)

var secretNames = regexp.MustCompile(`^` + secretPrefix + `(-[0-9a-f]{8})?$`)

// Secret returns the Secret for a cloud config. Its name depends on the content, so that a change restarts the pods that mount
// it.
func Secret(namespace string, file []byte) *corev1.Secret {
	return seedsecret.Unique(namespace, secretPrefix, map[string][]byte{SecretKey: file})
}

// IsSecret reports whether a name is that of a cloud config's Secret, from this extension or from provider-azure.
func IsSecret(name string) bool {
	return secretNames.MatchString(name)
}
