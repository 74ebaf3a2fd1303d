package desired

import (
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// ExtensionResources names the ManagedResources that Extension needs in its State.
func ExtensionResources() []string {
	return []string{render.ShootWindows}
}

// Extension decides what to do for an Extension resource. In add-on mode it deploys the Windows variant. In owner mode it leaves
// that to the ControlPlane. A refusal is part of the Outcome.
func Extension(state State) Outcome {
	adoption := startAdoptionIf(state.Lifecycle.Operation == lifecycle.Restore)
	if !state.Operator.AddOn {
		return combine(adoption, forgetDeployed(), checkForOwner(state)).outcome(state)
	}
	return withLooks(state, combine(adoption, withHostCare(state, operateAddOn(state)))).outcome(state)
}

func operateAddOn(state State) result {
	switch operation := state.Lifecycle.Operation; {
	case operation == lifecycle.FollowUp:
		return followWindows(state)
	case operation == lifecycle.Reconcile || operation == lifecycle.Restore:
		return reconcileAddOn(state)
	case operation == lifecycle.Delete && state.Lifecycle.Stage != lifecycle.Deleting:
		// Only the Extension is deleted, because its entry in the Shoot was removed or disabled. The shoot keeps running.
		return retireWindows(state)
	default:
		return removeWindows(state)
	}
}

func reconcileAddOn(state State) result {
	assigned, refused := assignWindows(state)
	if refused != nil {
		return refuse(state, refusal.Of(refused))
	}
	target := targetWindows(state, assigned)
	if stopped, stops := stopExtension(state, target); stops {
		return stopped
	}
	return combine(
		assigned.result,
		recordControlPlane(assigned, assigned.Warnings, assigned.Advice),
		updateWindows(state, target, state.Lifecycle.Operation == lifecycle.Restore),
	)
}

// stopExtension refuses an Extension's operation, or makes it wait, if the target cannot be deployed.
func stopExtension(state State, target windowsTarget) (stopped result, stops bool) {
	switch {
	case target.refused != nil:
		return refuse(state, refusal.Of(target.refused)), true
	case target.waitFor != "" && !state.Lifecycle.MustProceed():
		return waitFor(target.waitFor), true
	default:
		return result{}, false
	}
}

const windowsRemoval = "the shoot to be awake and to let go of its Windows objects"

func retireWindows(state State) result {
	stepped, last := stepWindows(state, nil, false)
	if !last {
		return combine(stepped, waitFor(windowsRemoval))
	}
	return combine(stepped, awaitRemoval(state, render.ShootWindows))
}

// checkForOwner is the Extension's work in owner mode. It checks the Windows settings, and delays the Extension's deletion until
// the Windows objects are removed. After a hand-back, no other resource of this extension would be left to finish that removal.
func checkForOwner(state State) result {
	operation := state.Lifecycle.Operation
	if operation == lifecycle.Migrate || operation == lifecycle.ForceDelete {
		return result{}
	}
	lostEntry := operation == lifecycle.Delete && state.Lifecycle.Stage != lifecycle.Deleting && !state.hasEntry()
	if lostEntry && state.Lifecycle.Stage == lifecycle.Migrating {
		// In a migration gardenlet waits for this deletion before it reconciles the ControlPlane, so the Extension must remove
		// the Windows objects itself.
		return retireWindows(state)
	}

	searched, _, searchOver := searchAbandoned(state, operation == lifecycle.Restore)
	checked := combine(searched, setPending(shootv1alpha1.TaskUpdateWindows, false))
	switch {
	case operation == lifecycle.Reconcile || operation == lifecycle.Restore:
		return combine(checked, checkWindowsSettings(state))
	case lostEntry && (state.Live(render.ShootWindows) != nil || !searchOver):
		return combine(checked, waitFor(windowsRemoval))
	default:
		return checked
	}
}

func checkWindowsSettings(state State) result {
	selection, refused := selectWindows(state)
	if refused != nil {
		return refuse(state, refusal.Of(refused))
	}
	stopped, _ := stopExtension(state, targetWindows(state, assignment{Selection: selection}))
	return stopped
}
