package extension

import (
	"context"
	"errors"
	"fmt"
	"time"

	extensionscontroller "github.com/gardener/gardener/extensions/pkg/controller"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	reconcilerutils "github.com/gardener/gardener/pkg/controllerutils/reconciler"
	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/controller/internal/report"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/controller/internal/seed"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/controller/internal/windows"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/refusal"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
)

type actuator struct {
	client   client.Client
	operator plan.Operator
	reporter report.Reporter
}

// operation is one call of the actuator, with all that it has read.
type operation struct {
	shoot     *gardencorev1beta1.Shoot
	namespace *seed.Namespace
	asleep    bool
}

func (a *actuator) read(ctx context.Context, ex *extensionsv1alpha1.Extension) (o operation, err error) {
	if o.shoot, err = extensionscontroller.GetShoot(ctx, a.client, ex.Namespace); err != nil {
		return o, fmt.Errorf("reading the Cluster: %w", err)
	}
	if o.shoot == nil {
		return o, fmt.Errorf("the Cluster %s holds no Shoot", ex.Namespace)
	}
	if o.namespace, err = seed.Open(ctx, a.client, ex.Namespace); err != nil {
		return o, err
	}
	o.asleep, err = o.namespace.Asleep(ctx, o.shoot)
	return o, err
}

// Reconcile checks the settings, and in add-on mode deploys the Windows variant.
func (a *actuator) Reconcile(ctx context.Context, _ logr.Logger, ex *extensionsv1alpha1.Extension) error {
	o, err := a.read(ctx, ex)
	if err != nil {
		return err
	}
	report := a.reporter.On(ex)

	selection, wanted, err := a.plan(ctx, o)
	problems, mustProceed := refusal.Of(err), seed.MustProceed(o.shoot, ex)
	if err == nil {
		err = windows.CheckVacant(ctx, o.namespace, wanted, o.asleep)
		if problems = refusal.Of(err); err != nil && problems == nil && mustProceed {
			report.Warn("WindowsUnchanged", "keeping the last good Windows objects: "+err.Error())
			return report.Publish(ctx, nil)
		}
	}

	switch {
	case problems != nil && mustProceed:
		report.Tolerate(problems)
	case problems != nil:
		// No error code: it would mark the whole Shoot as Failed.
		return report.Refuse(ctx, problems, false)
	case err != nil:
		return err
	case a.operator.AddOn:
		// If the service is retiring, the next operation takes the second step. Nothing depends on it until then.
		if _, err := windows.Apply(ctx, o.namespace, wanted); err != nil {
			return err
		}
		report.Deployed(selection, true)
	}
	return report.Publish(ctx, o.namespace.Written)
}

func (a *actuator) plan(ctx context.Context, o operation) (*plan.Selection, *plan.Windows, error) {
	selection, err := plan.Select(a.operator, o.shoot)
	if err != nil {
		return nil, nil, err
	}
	internalDomain, err := o.namespace.InternalDomain(ctx, o.shoot)
	if err != nil {
		return nil, nil, err
	}
	wanted, err := plan.ForWindows(a.operator, selection, o.shoot, internalDomain)
	if wanted == nil || !a.operator.AddOn {
		return selection, wanted, err
	}

	// The owner of the ControlPlane has its own rule for routes, so its cloud-controller-manager is asked.
	deployment, err := seed.Get[appsv1.Deployment](ctx, a.client, o.namespace.Name, ccm.Name)
	if deployment != nil {
		wanted.WaitForRoutes = ccm.CreatesRoutes(deployment)
	}
	return selection, wanted, err
}

// Restore has no state to bring back.
func (a *actuator) Restore(ctx context.Context, log logr.Logger, ex *extensionsv1alpha1.Extension) error {
	return a.Reconcile(ctx, log, ex)
}

// Delete runs when the shoot is deleted, and when it loses or disables this extension's entry.
func (a *actuator) Delete(ctx context.Context, _ logr.Logger, ex *extensionsv1alpha1.Extension) error {
	return a.asAddOn(ctx, ex, func(o operation) error {
		if !plan.Leaving(o.shoot) && !o.asleep {
			retiring, err := windows.Apply(ctx, o.namespace, nil)
			if err != nil {
				return err
			}
			if retiring {
				return &reconcilerutils.RequeueAfterError{
					Cause:        errors.New("waiting for the shoot to receive the record that turns the Windows service off"),
					RequeueAfter: 2 * time.Second,
				}
			}
		}
		return windows.Remove(ctx, o.namespace, seed.Removal{Wait: !o.asleep})
	})
}

// ForceDelete waits for nothing.
func (a *actuator) ForceDelete(ctx context.Context, _ logr.Logger, ex *extensionsv1alpha1.Extension) error {
	return a.asAddOn(ctx, ex, func(o operation) error {
		return windows.Remove(ctx, o.namespace, seed.Removal{})
	})
}

// Migrate leaves the shoot's objects in place.
func (a *actuator) Migrate(ctx context.Context, _ logr.Logger, ex *extensionsv1alpha1.Extension) error {
	return a.asAddOn(ctx, ex, func(o operation) error {
		return windows.Remove(ctx, o.namespace, seed.Removal{KeepObjects: true, Wait: !o.asleep})
	})
}

// asAddOn does nothing in owner mode, where the ControlPlane controller removes the Windows variant.
func (a *actuator) asAddOn(ctx context.Context, ex *extensionsv1alpha1.Extension, remove func(operation) error) error {
	if !a.operator.AddOn {
		return nil
	}
	o, err := a.read(ctx, ex)
	if err != nil {
		return err
	}
	return remove(o)
}
