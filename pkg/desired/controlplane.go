package desired

import (
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/takeover"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// ControlPlaneResources names the ManagedResources that ControlPlane needs in its State.
func ControlPlaneResources() []string {
	return append(render.SharedNames(), render.ShootWindows, providerazure.ShootWebhooks)
}

// ControlPlane decides what to do for a ControlPlane resource, which the extension reconciles only in owner mode. A refusal is
// part of the Outcome. An error comes from one of the Costly inputs, and a retry may cure it.
func ControlPlane(state State) (Outcome, error) {
	state.Input.RanWithoutRoutes = ranWithoutRoutes(state)
	operated, err := operateControlPlane(state)
	if err != nil {
		return Outcome{}, err
	}
	if state.Foreign(render.Seed) {
		operated = combine(forgetDeployed(), operated) // The images in the status date from before a hand-back.
	}
	deploying := operated.controlPlane != nil
	return withLooks(state, combine(withHostCare(state, operated), retireRemedyController(state, deploying))).outcome(state), nil
}

func operateControlPlane(state State) (result, error) {
	switch state.Lifecycle.Operation {
	case lifecycle.FollowUp:
		return followControlPlane(state), nil
	case lifecycle.Migrate:
		return combine(recordLeftBehind(state), removeControlPlane(state)), nil
	case lifecycle.Delete:
		return deleteControlPlane(state)
	case lifecycle.ForceDelete:
		return removeControlPlane(state), nil
	default:
		reconciled, err := reconcileControlPlane(state)
		return combine(reconciled, awaitHibernation(state)), err
	}
}

func reconcileControlPlane(state State) (result, error) {
	restored := state.Lifecycle.Operation == lifecycle.Restore
	planned, refused := planControlPlane(state)
	if refused != nil {
		kept, err := keepRefusedShoot(state)
		return combine(planned.guard, refuse(state, refusal.Of(refused)), startAdoptionIf(restored), kept), err
	}

	deployed, err := deployControlPlane(state, planned)
	// A problem with Windows never fails the ControlPlane. The Extension reports it instead.
	adopt := restored || takeover.Needed(state.Stored)
	return combine(planned.guard, deployed, startAdoptionIf(adopt), updateWindows(state, targetWindows(state, planned.assigned), adopt)), err
}

// plannedControlPlane is a plan that has passed every check. If it is returned with a refusal, only guard is set.
type plannedControlPlane struct {
	assigned assignment
	plan     *plan.Plan
	guard    result
}

// planControlPlane runs all the steps that can refuse a shoot.
func planControlPlane(state State) (planned plannedControlPlane, refused error) {
	if refused := state.operatorRefusal(); refused != nil {
		return planned, refused
	}
	selection, refused := plan.SelectFor(state.Operator, state.Input)
	if refused != nil {
		return planned, refused
	}
	assigned, refused := assign(state, selection, deployableImages(state, selection))
	if refused != nil {
		return planned, refused
	}
	p, refused := assigned.Plan(state.Input)
	if refused != nil {
		return planned, refused
	}
	guarded, refused := guard(state, p)
	return plannedControlPlane{assigned: assigned, plan: p, guard: guarded}, refused
}

// keepRefusedShoot does the least that lets a refused shoot still hibernate, wake up, migrate or be deleted.
func keepRefusedShoot(state State) (result, error) {
	if !state.Lifecycle.MustProceed() {
		return result{}, nil
	}
	// If the Shoot no longer lists this extension, gardenlet deletes the Extension and waits for that. The Extension in turn
	// waits until the Windows objects are removed.
	var windowsRemoved result
	if !state.hasEntry() && !state.Lifecycle.LeavesSeed() {
		windowsRemoved = updateWindows(state, windowsTarget{}, state.Lifecycle.Operation == lifecycle.Restore)
	}
	if state.Resources[render.Seed] != nil {
		kept, err := keepLastGood(state)
		return combine(windowsRemoved, kept), err
	}

	// A shoot that is restored from another seed has no last good objects here, so try to deploy it with the default settings.
	planned, refused := planControlPlane(state.withoutSettings())
	if refused != nil {
		return windowsRemoved, nil
	}
	deployed, err := deployControlPlane(state, planned)
	return combine(windowsRemoved, planned.guard, deployed), err
}

func followControlPlane(state State) result {
	followed := combine(awaitHibernation(state), recordLeftBehind(state))
	if state.Lifecycle.ScaledDown() {
		followed.Write = amend(state.Stored, render.Seed, func(objects []component.Object) { scale(state, objects) })
	}
	followed = combine(followed, followClusterAdmin(state))
	// After a hand-back, the Extension follows up on Windows. If the Shoot no longer lists this extension, there is no Extension,
	// so the ControlPlane must still do it.
	if state.Foreign(render.Seed) && state.hasEntry() {
		return followed
	}
	return combine(followed, followWindows(state))
}

// awaitHibernation asks for a follow-up, which scales the controllers down once the shoot's API server has stopped.
func awaitHibernation(state State) result {
	return followUpIf(state.Lifecycle.Hibernation == lifecycle.Hibernating && !state.Lifecycle.LeavesSeed())
}
