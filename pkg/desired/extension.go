package desired

import (
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// ExtensionResources names the ManagedResources that Extension looks at.
func ExtensionResources() []string {
	return []string{render.ShootWindows}
}

// Extension decides for an Extension. In add-on mode it deploys the Windows variant. In owner mode it leaves that to the ControlPlane.
func Extension(state State) Outcome {
	d := newDecision(state)
	if state.Operation == Restore {
		d.setPending(shootv1alpha1.TaskAdoptWindows, true)
	}
	if state.Operator.AddOn {
		d.addOn()
	} else {
		d.checkForOwner()
	}
	return d.finish()
}

// planWindows plans from the Shoot alone. The variant is nil while Windows is off.
func (d *decision) planWindows() (*plan.Selection, *plan.Windows, error) {
	if err := d.operatorRefusal(); err != nil {
		return nil, nil, err
	}
	return d.planWindowsFor(d.Operator, d.Input.Shoot)
}

func (d *decision) planWindowsFor(operator plan.Operator, shoot *gardencorev1beta1.Shoot) (*plan.Selection, *plan.Windows, error) {
	selection, err := plan.Select(operator, shoot)
	if err != nil {
		return nil, nil, err
	}
	variant, err := plan.ForWindows(operator, selection, shoot, d.Input.InternalDomain)
	// Another owner of the ControlPlane has its own rule for routes.
	if variant != nil && d.Operator.AddOn && d.ControllerManager != nil {
		variant.WaitForRoutes = ccm.CreatesRoutes(d.ControllerManager)
	}
	return selection, variant, err
}

func (d *decision) addOn() {
	switch {
	case d.Operation == FollowUp:
		d.followWindows()
	case d.Operation == Reconcile || d.Operation == Restore:
		selection, variant, err := d.planWindows()
		if d.admitWindows(variant, err) {
			d.recordSelection(selection)
			d.updateWindows(selection, variant, nil)
		}
	case d.Operation == Delete && d.Input.Shoot.DeletionTimestamp == nil:
		// The Shoot has lost or disabled its entry, and lives on.
		d.retireWindows()
	default:
		d.removeWindows()
		d.awaitRemoval(render.ShootWindows)
	}
}

const windowsRemoval = "the shoot to be awake and to let go of its Windows objects"

func (d *decision) retireWindows() {
	d.writeWindows(nil)
	if d.windowsPending() {
		d.wait(windowsRemoval)
	} else {
		d.awaitRemoval(render.ShootWindows)
	}
}

// admitWindows reports whether an Extension's operation can go on with the variant.
func (d *decision) admitWindows(variant *plan.Windows, err error) bool {
	var obstacle string
	if err == nil {
		obstacle, err = d.checkWindows(variant)
	}
	switch {
	case err != nil:
		d.refuse(refusal.Of(err))
	case obstacle != "" && !d.mustProceed():
		d.wait(obstacle)
	default:
		return true
	}
	return false
}

// checkForOwner keeps the Extension while Windows objects are on their way out, because after a hand-back no other
// resource of this extension would be left to finish that.
func (d *decision) checkForOwner() {
	d.forgetDeployed()
	if d.Operation == Migrate || d.Operation == ForceDelete {
		return
	}
	if d.pending(shootv1alpha1.TaskAdoptWindows) {
		d.findLeftovers()
	}
	d.setPending(shootv1alpha1.TaskUpdateWindows, false)

	switch {
	case d.Operation == Reconcile || d.Operation == Restore:
		_, variant, err := d.planWindows()
		d.admitWindows(variant, err)
	case d.Operation != Delete || d.Input.Shoot.DeletionTimestamp != nil || d.hasEntry():
	case plan.Leaving(d.Input.Shoot):
		// In a migration gardenlet waits for this deletion before it turns to the ControlPlane.
		d.retireWindows()
	case d.live(render.ShootWindows) != nil || d.pending(shootv1alpha1.TaskAdoptWindows):
		d.wait(windowsRemoval)
	}
	d.followPendingWindows()
}
