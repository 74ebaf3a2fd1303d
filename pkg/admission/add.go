// Package admission checks Shoots in the garden with the code that the controllers run in the seed. It refuses only
// what an edit of this extension's entry or of the feature gates gets wrong. Every other problem is a warning.
package admission

import (
	"context"

	extensionswebhook "github.com/gardener/gardener/extensions/pkg/webhook"
	webhookcmd "github.com/gardener/gardener/extensions/pkg/webhook/cmd"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	azurev1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/azure/v1alpha1"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
)

const (
	// componentName names the certificates and, after Gardener's prefix, the ValidatingWebhookConfiguration.
	componentName = "azure-cloud-provider-admission"

	// gardener-apiserver sets these labels before it calls any validating webhook.
	labelEnabled = v1beta1constants.LabelExtensionExtensionTypePrefix + shootv1alpha1.ExtensionType
	labelAzure   = v1beta1constants.LabelExtensionProviderTypePrefix + azurev1alpha1.ProviderType

	timeoutSeconds int32 = 5
)

// AddToManager serves the webhooks, registers them in the garden, and keeps their certificates fresh.
func AddToManager(ctx context.Context, mgr manager.Manager, operator plan.Operator, server webhookcmd.ServerOptions) error {
	if err := gardencorev1beta1.AddToScheme(mgr.GetScheme()); err != nil {
		return err
	}

	switches := webhookcmd.NewSwitchOptions(
		webhook("settings", operator, &metav1.LabelSelector{MatchLabels: map[string]string{labelEnabled: "true"}}),
	)
	if !operator.AddOn {
		// An owner serves Azure shoots without an entry too, so their version and their feature gates are checked.
		switches.Register(webhook("versions", operator, &metav1.LabelSelector{
			MatchLabels:      map[string]string{labelAzure: "true"},
			MatchExpressions: []metav1.LabelSelectorRequirement{{Key: labelEnabled, Operator: metav1.LabelSelectorOpDoesNotExist}},
		}))
	}

	options := webhookcmd.NewAddToManagerOptions(componentName, "", nil, nil, &server, switches)
	if err := options.Complete(); err != nil {
		return err
	}
	_, err := options.Completed().AddToManager(ctx, mgr, nil)
	return err
}

// webhook lets requests pass while it is down, or it would stop forced upgrades and deletions. The controllers
// refuse what slips through. It does without extensionswebhook.New, whose validators cannot warn.
func webhook(name string, operator plan.Operator, selector *metav1.LabelSelector) webhookcmd.NameToFactory {
	return webhookcmd.Switch(name, func(manager.Manager) (*extensionswebhook.Webhook, error) {
		return &extensionswebhook.Webhook{
			Name:           name,
			Path:           "/webhooks/" + name,
			Action:         extensionswebhook.ActionValidating,
			Target:         extensionswebhook.TargetSeed, // the manager's own cluster, here the garden
			Types:          []extensionswebhook.Type{{Obj: &gardencorev1beta1.Shoot{}}},
			ObjectSelector: selector,
			FailurePolicy:  new(admissionregistrationv1.Ignore),
			TimeoutSeconds: new(timeoutSeconds),
			// A recovered panic would be answered with a denial; a dropped connection falls under the failure policy.
			Webhook: &admission.Webhook{Handler: NewHandler(operator), RecoverPanic: new(false)},
		}, nil
	})
}
