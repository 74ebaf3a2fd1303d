//go:build linux

package e2e_test

import (
	"context"
	"fmt"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	"github.com/gardener/gardener/pkg/component/gardener/resourcemanager"
	"github.com/gardener/gardener/pkg/resourcemanager/webhook/projectedtokenmount"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

const shootAPIServerHost = "api.internal.example.com"

// webhooks turns on those of a gardener-resource-manager, as gardenlet does.
type webhooks struct {
	url string
	ca  []byte
}

var (
	everywhere  = &metav1.LabelSelector{}
	webhookMeta = metav1.ObjectMeta{Name: "gardener-resource-manager"}
)

func (w *webhooks) enable(config *sandbox.ResourceManagerConfig) {
	w.url = fmt.Sprintf("https://%s:%d", config.Server.Webhooks.BindAddress, config.Server.Webhooks.Port)
	config.Webhooks.HighAvailabilityConfig.Enabled = true
	config.Webhooks.PodTopologySpreadConstraints.Enabled = true
	config.Webhooks.ProjectedTokenMount.Enabled = true
	config.Webhooks.VPAInPlaceUpdates.Enabled = true
}

func (w *webhooks) enableForSeed(config *sandbox.ResourceManagerConfig) {
	w.enable(config)
	config.Webhooks.CRDDeletionProtection.Enabled = true
	config.Webhooks.ExtensionValidation.Enabled = true
	config.Webhooks.SeccompProfile.Enabled = true
}

func (w *webhooks) enableForShoot(config *sandbox.ResourceManagerConfig) {
	w.enable(config)
	config.Webhooks.KubernetesServiceHost.Enabled = true
	config.Webhooks.KubernetesServiceHost.Host = shootAPIServerHost
	config.Webhooks.SystemComponentsConfig.Enabled = true
	config.Webhooks.SystemComponentsConfig.NodeSelector = map[string]string{v1beta1constants.LabelWorkerPoolSystemComponents: "true"}
	config.Webhooks.SystemComponentsConfig.PodNodeSelector = config.Webhooks.SystemComponentsConfig.NodeSelector
}

func (w *webhooks) clientConfig(_ *corev1.Secret, path string) admissionregistrationv1.WebhookClientConfig {
	return admissionregistrationv1.WebhookClientConfig{URL: new(w.url + path), CABundle: w.ca}
}

func (w *webhooks) registerInSeed(ctx context.Context, seed *sandbox.APIServer) {
	GinkgoHelper()
	w.ca = seed.CA
	w.register(ctx, seed, nil, resourcemanager.NewSeccompProfileMutatingWebhook("", everywhere, nil, w.clientConfig))
	Expect(seed.Client.Create(ctx, &admissionregistrationv1.ValidatingWebhookConfiguration{ObjectMeta: webhookMeta, Webhooks: append(
		resourcemanager.NewCRDDeletionProtectionValidatingWebhooks(nil, w.clientConfig),
		resourcemanager.NewExtensionValidationValidatingWebhooks(nil, w.clientConfig)...,
	)})).To(Succeed())
}

func (w *webhooks) registerInShoot(ctx context.Context, shoot *sandbox.APIServer) {
	GinkgoHelper()
	w.ca = shoot.CA
	managed := &metav1.LabelSelector{MatchLabels: map[string]string{resourcesv1alpha1.ManagedBy: resourcesv1alpha1.GardenerManager}}
	serviceHost := resourcemanager.NewKubernetesServiceHostMutatingWebhook(nil, nil, w.clientConfig)
	// Gardener admits a pod unchanged after two seconds, and a busy machine can take longer.
	serviceHost.FailurePolicy = new(admissionregistrationv1.Fail)
	w.register(ctx, shoot, managed, serviceHost, resourcemanager.NewSystemComponentsConfigMutatingWebhook(everywhere, managed, nil, w.clientConfig))
}

func (w *webhooks) register(ctx context.Context, server *sandbox.APIServer, objects *metav1.LabelSelector, own ...admissionregistrationv1.MutatingWebhook) {
	GinkgoHelper()
	// Gardener does not export the constructor of this one. That of another webhook for new pods has the same rules.
	tokenMount := resourcemanager.NewPodSchedulerNameMutatingWebhook(everywhere, nil, w.clientConfig)
	tokenMount.Name = "projected-token-mount.resources.gardener.cloud"
	tokenMount.ClientConfig = w.clientConfig(nil, projectedtokenmount.WebhookPath)
	tokenMount.FailurePolicy = new(admissionregistrationv1.Fail)

	Expect(server.Client.Create(ctx, &admissionregistrationv1.MutatingWebhookConfiguration{ObjectMeta: webhookMeta, Webhooks: append(own,
		tokenMount,
		resourcemanager.NewHighAvailabilityConfigMutatingWebhook(everywhere, objects, nil, w.clientConfig),
		resourcemanager.NewPodTopologySpreadConstraintsMutatingWebhook("", everywhere, objects, nil, w.clientConfig),
		resourcemanager.NewInPlaceUpdatesWebhook(everywhere, nil, w.clientConfig),
	)})).To(Succeed())
}
