package join

import (
	"context"
	"fmt"

	extensionsv1alpha1helper "github.com/gardener/gardener/pkg/api/extensions/v1alpha1/helper"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	certutil "k8s.io/client-go/util/cert"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/live"
)

// The API server's client certificate for kubelets is not signed by the cluster's CA. In the shoot, its CA can be found only as a
// file in the OperatingSystemConfig that Gardener publishes for each worker pool.
const (
	workerConfigs   = v1beta1constants.GardenRole + "=" + v1beta1constants.GardenRoleOperatingSystemConfig
	workerConfigKey = "osc.yaml"
	workerCAPath    = "/var/lib/kubelet/ca.crt"
)

// readClientCA only warns if it finds no CA, because a node needs that only to answer the API server's requests.
func (j *Join) readClientCA(ctx context.Context, client kubernetes.Interface) error {
	secrets, err := client.CoreV1().Secrets(metav1.NamespaceSystem).List(ctx, metav1.ListOptions{LabelSelector: workerConfigs})
	if err != nil && !apierrors.IsForbidden(err) {
		return live.Unreadable("Secrets", err)
	}
	for _, secret := range secrets.Items {
		if j.clientCA = clientCAIn(secret.Data[workerConfigKey]); j.clientCA != nil {
			return nil
		}
	}
	j.Warnings = append(j.Warnings, fmt.Sprintf("no Secret that you may list in kube-system holds the workers' configuration, so the kubelet will refuse "+
		"the API server's requests. Copy %s from a worker, and name it as authentication.x509.clientCAFile in %s.", workerCAPath, configFile))
	return nil
}

func clientCAIn(workerConfig []byte) []byte {
	var config extensionsv1alpha1.OperatingSystemConfig
	if yaml.Unmarshal(workerConfig, &config) != nil {
		return nil
	}
	for _, file := range config.Spec.Files {
		if file.Path != workerCAPath || file.Content.Inline == nil {
			continue
		}
		bundle, err := extensionsv1alpha1helper.Decode(file.Content.Inline.Encoding, []byte(file.Content.Inline.Data))
		if _, invalid := certutil.ParseCertsPEM(bundle); err == nil && invalid == nil {
			return bundle
		}
	}
	return nil
}
