package controlplane

import (
	"cmp"
	"context"
	"fmt"

	extensionscontroller "github.com/gardener/gardener/extensions/pkg/controller"
	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/controller/internal/report"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/controller/internal/seed"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/controller/internal/windows"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/refusal"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// shootWebhooks is a ManagedResource that gardener-extension-provider-azure's webhook server fills where it exists,
// but that only the owner of the ControlPlane creates and deletes.
const shootWebhooks = "extension-controlplane-shoot-webhooks"

type actuator struct {
	client   client.Client
	operator plan.Operator
	reporter report.Reporter
	// settled maps a namespace to the state of its certificates.
	settled *cache.Expiring
}

// operation is one call of the actuator, with all that it has read.
type operation struct {
	*actuator
	log       logr.Logger
	cluster   *extensionscontroller.Cluster
	input     plan.Input
	namespace *seed.Namespace
	report    *report.Report
	// asleep is set once a hibernating shoot's API server has stopped.
	asleep bool
}

func (a *actuator) read(ctx context.Context, log logr.Logger, cp *extensionsv1alpha1.ControlPlane, cluster *extensionscontroller.Cluster) (*operation, error) {
	shoot := cluster.Shoot
	if shoot == nil {
		return nil, fmt.Errorf("the Cluster %s holds no Shoot", cp.Namespace)
	}
	o := &operation{
		actuator: a,
		log:      log,
		cluster:  cluster,
		input:    plan.Input{Shoot: shoot, ControlPlane: cp, ClusterAnnotations: cluster.ObjectMeta.Annotations},
		report:   a.reporter.On(cp),
	}

	var err error
	if o.namespace, err = seed.Open(ctx, a.client, cp.Namespace); err != nil {
		return nil, err
	}
	if o.namespace.Labelled(render.Seed) == nil {
		if err := o.namespace.ListNames(ctx); err != nil {
			return nil, err
		}
	}
	if ref := cp.Spec.SecretRef; ref.Name != "" {
		if o.input.Credentials, err = seed.Get[corev1.Secret](ctx, a.client, cmp.Or(ref.Namespace, cp.Namespace), ref.Name); err != nil {
			return nil, err
		}
	}
	if o.input.InternalDomain, err = o.namespace.InternalDomain(ctx, shoot); err != nil {
		return nil, err
	}
	o.asleep, err = o.namespace.Asleep(ctx, shoot)
	return o, err
}

// runtime scales down only after the API server has, because load balancers and Nodes need looking after until then.
func (o *operation) runtime() render.Runtime {
	return render.Runtime{ServerCertificateSecret: render.ServerCertificate, ScaledDown: o.asleep && !plan.Leaving(o.input.Shoot)}
}

func (o *operation) fallingAsleep() bool {
	return v1beta1helper.HibernationIsEnabled(o.input.Shoot) && !o.asleep && !plan.Leaving(o.input.Shoot)
}

// Reconcile reads, plans and guards, and only then writes.
func (a *actuator) Reconcile(ctx context.Context, log logr.Logger, cp *extensionsv1alpha1.ControlPlane, cluster *extensionscontroller.Cluster) (requeue bool, err error) {
	o, err := a.read(ctx, log, cp, cluster)
	if err != nil {
		return false, err
	}

	p, err := o.plan(ctx, o.input)
	switch problems := refusal.Of(err); {
	case err == nil:
		requeue, err = o.deploy(ctx, p)
	case problems == nil:
		return false, err
	case seed.MustProceed(cluster.Shoot, cp):
		o.report.Tolerate(problems)
		err = o.makeDo(ctx)
	default:
		return false, o.report.Refuse(ctx, problems, true)
	}
	if err != nil {
		return false, err
	}
	return requeue || o.fallingAsleep(), o.report.Publish(ctx, o.namespace.Written)
}

// Restore has no state to bring back: gardenlet restores the CA, and the shoot kept its objects.
func (a *actuator) Restore(ctx context.Context, log logr.Logger, cp *extensionsv1alpha1.ControlPlane, cluster *extensionscontroller.Cluster) (bool, error) {
	return a.Reconcile(ctx, log, cp, cluster)
}

func (o *operation) plan(ctx context.Context, input plan.Input) (*plan.Plan, error) {
	p, err := plan.For(o.operator, input)
	if err != nil {
		return nil, err
	}
	return p, o.guard(ctx, p)
}

func (o *operation) deploy(ctx context.Context, p *plan.Plan) (requeue bool, err error) {
	if err := o.deployControlPlane(ctx, p); err != nil {
		return false, err
	}

	// Trouble with Windows never fails the ControlPlane. The Extension resource reports it.
	err = p.WindowsRefusal
	if err == nil {
		err = windows.CheckVacant(ctx, o.namespace, p.WindowsVariant, o.asleep)
	}
	o.report.Deployed(p.Selection, err == nil)
	if err != nil {
		o.report.Warn("WindowsUnchanged", "keeping the last good Windows objects: "+err.Error())
		return refusal.Of(err) == nil && !o.asleep, nil
	}
	retiring, err := windows.Apply(ctx, o.namespace, p.WindowsVariant)
	return retiring && !o.asleep, err
}

func (o *operation) deployControlPlane(ctx context.Context, p *plan.Plan) error {
	return o.withCertificates(ctx, func(serverSecret string) error {
		for _, account := range render.Accounts(p) {
			if err := o.namespace.Grant(ctx, seed.Access{Account: account}); err != nil {
				return err
			}
		}
		runtime := o.runtime()
		runtime.ServerCertificateSecret = serverSecret
		for _, resource := range render.ControlPlane(p, runtime) {
			if err := o.namespace.Write(ctx, resource, nil); err != nil {
				return err
			}
		}
		if v1beta1helper.IsShootSelfHosted(o.input.Shoot.Spec.Provider.Workers) {
			return nil
		}
		return o.namespace.Reserve(ctx, shootWebhooks)
	})
}
