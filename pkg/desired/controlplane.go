package desired

import (
	"maps"
	"slices"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// ControlPlaneResources names the ManagedResources that ControlPlane looks at.
func ControlPlaneResources() []string {
	return append(render.SharedNames(), render.ShootWindows, providerazure.ShootWebhooks)
}

// ControlPlane decides for a ControlPlane, and so for owner mode.
func ControlPlane(state State) Outcome {
	d := newDecision(state)
	if d.foreign(render.Seed) {
		d.forgetDeployed() // it dates from before a hand-back
	}
	switch state.Operation {
	case Reconcile, Restore:
		d.reconcileControlPlane()
	case FollowUp:
		d.followControlPlane()
	case Migrate:
		d.recordFindings()
		d.removeControlPlane()
	case Delete:
		// The cloud-controller-manager still has load balancers to remove, and the old credentials may have expired.
		d.keepLastGood()
		d.removeControlPlane()
	case ForceDelete:
		d.removeControlPlane()
	}
	d.retireRemedyController()
	return d.finish()
}

func (d *decision) plan(input plan.Input) (*plan.Plan, error) {
	if err := d.operatorRefusal(); err != nil {
		return nil, err
	}
	return plan.For(d.Operator, input)
}

// withoutSettings returns the input as if the Shoot had no entry for this extension.
func (d *decision) withoutSettings() plan.Input {
	input := d.Input
	input.Shoot = input.Shoot.DeepCopy()
	input.Shoot.Spec.Extensions = nil
	return input
}

func (d *decision) reconcileControlPlane() {
	p, err := d.plan(d.Input)
	if err == nil {
		err = d.guard(p)
	}
	if err == nil {
		err = d.deploy(p, d.Input)
	}
	if d.Operation == Restore || (d.out.Takeover && err == nil) {
		d.setPending(shootv1alpha1.TaskAdoptWindows, true)
	}

	if err != nil {
		d.refuseControlPlane(refusal.Of(err))
	} else {
		// Trouble with Windows never fails the ControlPlane. The Extension resource reports it.
		d.updateWindows(p.Selection, p.WindowsVariant, p.WindowsRefusal)
	}
	if d.hibernating() && !d.Asleep() && !plan.Leaving(d.Input.Shoot) {
		d.followUp(patience)
	}
}

func (d *decision) refuseControlPlane(problems refusal.Problems) {
	d.refuse(problems)
	if !d.out.GoesOn {
		return
	}
	// gardenlet waits for a stale Extension, and that waits for the Windows objects to go.
	if !d.hasEntry() && !plan.Leaving(d.Input.Shoot) {
		d.updateWindows(nil, nil, nil)
	}
	if d.Resources[render.Seed] != nil {
		d.keepLastGood()
		return
	}
	// A shoot that arrives from another seed has no last good objects here. The defaults serve it better than nothing.
	if p, err := d.plan(d.withoutSettings()); err == nil && d.guard(p) == nil {
		_ = d.deploy(p, d.withoutSettings()) // the shoot is refused already
	}
}

// deploy writes all but the Windows variant.
func (d *decision) deploy(p *plan.Plan, input plan.Input) (err error) {
	if d.ServerCertificate == "" {
		d.need(NeedServerCertificate)
		return nil
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(p.Images)), func(name string) bool { return name == images.CloudNodeManagerWindows })
	if operator := d.stage(p.Selection, names...); operator.Held != nil {
		if p, err = plan.For(operator, input); err != nil {
			return err
		}
	}

	d.out.Certificates = DeleteOldCertificates
	resources := render.ControlPlane(p, d.runtime())
	for _, resource := range resources {
		if d.live(resource.Name) == nil && d.Resources[resource.Name] != nil {
			d.awaitDeletion(resource)
			continue
		}
		changed := d.write(Write{ManagedResource: resource})
		// The first machines are made as soon as this succeeds, and silently go without a registry config that is missing.
		if resource.Name == render.SeedConfiguration && p.RegistryIdentity != "" && (changed || !managedresource.Applied(d.live(resource.Name))) {
			d.wait("ManagedResource " + resource.Name + " to be applied")
		}
	}
	if d.Resources[providerazure.ShootWebhooks] == nil && !v1beta1helper.IsShootSelfHosted(d.Input.Shoot.Spec.Provider.Workers) {
		d.out.Reserve = providerazure.ShootWebhooks
	}
	for _, account := range render.Accounts(p) {
		d.out.Grant = append(d.out.Grant, Access{Account: account})
	}
	d.recordSelection(p.Selection)
	d.reportLeftBehind(resources)
	return nil
}

// awaitDeletion waits until a ManagedResource that someone has deleted can be created again.
func (d *decision) awaitDeletion(resource render.ManagedResource) {
	d.out.Certificates = ""
	if d.Asleep() && !resource.InSeed() {
		d.warn("Terminating", "ManagedResource "+resource.Name+" is being deleted. It is created again when the shoot wakes up.")
		return
	}
	d.wait("ManagedResource " + resource.Name + " to be deleted before it is created again")
}

func (d *decision) followControlPlane() {
	d.followHibernation()
	d.recordFindings()
	if !d.foreign(render.Seed) || !d.hasEntry() {
		d.followWindows()
	}
}

func (d *decision) followHibernation() {
	switch {
	case !d.hibernating() || plan.Leaving(d.Input.Shoot):
	case d.Asleep():
		d.amend(render.Seed, d.scale)
	default:
		d.followUp(patience)
	}
}

// recordSelection puts all images but the one for Windows into the status.
func (d *decision) recordSelection(selection *plan.Selection) {
	d.out.Status.Kubernetes = selection.Kubernetes.String()
	d.out.Status.Images = maps.Clone(d.out.Status.Images)
	maps.DeleteFunc(d.out.Status.Images, func(name string, _ shootv1alpha1.Image) bool { return name != images.CloudNodeManagerWindows })
	for name, choice := range selection.Images {
		if name != images.CloudNodeManagerWindows {
			d.recordImage(name, &shootv1alpha1.Image{Image: choice.Image, Reason: choice.Reason, Rollout: d.notes[name]})
		}
	}
	d.out.Status.Advice = selection.Advice
	for _, warning := range selection.Warnings {
		d.warn("ImageWarning", warning)
	}
}

// recordImage sets one image in the status, or removes it for nil.
func (d *decision) recordImage(name string, image *shootv1alpha1.Image) {
	recorded := map[string]shootv1alpha1.Image{}
	maps.Copy(recorded, d.out.Status.Images)
	if delete(recorded, name); image != nil {
		recorded[name] = *image
	}
	d.out.Status.Images = recorded
}

// forgetDeployed empties the status of a resource that deploys nothing.
func (d *decision) forgetDeployed() {
	status := &d.out.Status
	status.Kubernetes, status.Images, status.WindowsMode, status.Advice = "", nil, "", nil
}
