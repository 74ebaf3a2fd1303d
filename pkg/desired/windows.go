package desired

import (
	"maps"
	"slices"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnmservice"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/seedsecret"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/windows"
)

// windowsTarget is the Windows variant that a shoot should get, or why it cannot get it now. The zero value turns Windows off.
type windowsTarget struct {
	variant *plan.Windows
	image   shootv1alpha1.Image

	refused error
	waitFor string
}

func (s State) windowsShoot() windows.Shoot {
	return windows.Shoot{Spec: s.Input.Shoot, Lifecycle: s.Lifecycle, Stored: s.Stored, Origins: s.WindowsOrigins, Hosts: s.WindowsHosts}
}

// deployableImages names the images that can be deployed now. It leaves out the one for Windows while that variant is refused or
// has to wait.
func deployableImages(state State, selection *plan.Selection) []string {
	names := slices.Sorted(maps.Keys(selection.Images))
	if selection.Windows != nil {
		if waitFor, refused := windows.Check(state.windowsShoot(), selection.Windows.Mode); waitFor != "" || refused != nil {
			return slices.DeleteFunc(names, func(name string) bool { return name == images.CloudNodeManagerWindows })
		}
	}
	return names
}

// selectWindows selects from the Shoot alone, because an Extension and a follow-up have no other input.
func selectWindows(state State) (*plan.Selection, error) {
	if refused := state.operatorRefusal(); refused != nil {
		return nil, refused
	}
	return plan.Select(state.Operator, state.Input.Shoot)
}

// assignWindows makes a selection, and asks the rollout only about the image for Windows.
func assignWindows(state State) (assignment, error) {
	selection, refused := selectWindows(state)
	if refused != nil {
		return assignment{}, refused
	}
	names := slices.DeleteFunc(deployableImages(state, selection), func(name string) bool { return name != images.CloudNodeManagerWindows })
	return assign(state, selection, names)
}

func targetWindows(state State, assigned assignment) windowsTarget {
	variant, refused := assigned.PlanWindows(state.Input)
	if variant == nil {
		return windowsTarget{refused: refused}
	}
	// In add-on mode provider-azure decides whether there are routes, so read that from its Deployment.
	if state.ControllerManager != nil {
		variant.WaitForRoutes = ccm.CreatesRoutes(state.ControllerManager)
	}
	waitFor, refused := windows.Check(state.windowsShoot(), variant.Mode)
	return windowsTarget{variant: variant, image: assigned.status(images.CloudNodeManagerWindows), waitFor: waitFor, refused: refused}
}

// startAdoptionIf notes that the shoot may have Windows objects that another seed or another mode has deployed.
func startAdoptionIf(needed bool) result {
	if !needed {
		return result{}
	}
	return setPending(shootv1alpha1.TaskAdoptWindows, true)
}

// updateWindows takes the next step towards the target. If the target has to wait, it schedules a follow-up.
func updateWindows(state State, target windowsTarget, startsAdoption bool) result {
	const unchanged = "keeping the last good Windows objects: "
	switch {
	case target.refused != nil:
		return combine(
			result{windowsRefusal: refusal.Of(target.refused)},
			recheck(WarningWindowsUnchanged),
			warn(WarningWindowsUnchanged, unchanged+target.refused.Error()),
			setPending(shootv1alpha1.TaskUpdateWindows, false),
		)
	case target.waitFor != "":
		return combine(
			recheck(WarningWindowsUnchanged),
			warn(WarningWindowsUnchanged, unchanged+"waiting for "+target.waitFor),
			setPending(shootv1alpha1.TaskUpdateWindows, true),
			followUpIfAwake(state),
		)
	}

	recorded := &deployedWindows{image: target.image}
	if target.variant != nil {
		recorded.mode = target.variant.Mode
	}
	stepped, _ := stepWindows(state, target.variant, startsAdoption)
	return combine(recheck(WarningWindowsUnchanged), stepped, result{statusChange: statusChange{windows: recorded}})
}

// searchAbandoned looks for Windows variants that no ManagedResource manages, if TaskAdoptWindows is pending or starts now.
func searchAbandoned(state State, starts bool) (searched result, modes []shootv1alpha1.WindowsMode, over bool) {
	if !starts && !state.isPending(shootv1alpha1.TaskAdoptWindows) && !windows.Adopting(state.Stored) {
		return result{}, nil, true
	}
	modes, over = windows.FindAbandoned(state.windowsShoot())
	if over {
		return setPending(shootv1alpha1.TaskAdoptWindows, false), nil, true
	}
	return combine(setPending(shootv1alpha1.TaskAdoptWindows, true), followUpIfAwake(state)), modes, false
}

// stepWindows takes one step towards the variant, or towards turning Windows off if that is nil. It reports whether this was the
// last step.
func stepWindows(state State, variant *plan.Windows, startsAdoption bool) (stepped result, last bool) {
	searched, abandoned, searchOver := searchAbandoned(state, startsAdoption)
	step := windows.StepTowards(state.windowsShoot(), variant, abandoned)
	write := Write{
		ManagedResource: render.ManagedResource{Name: render.ShootWindows, Objects: step.Objects},
		Leftovers:       step.Leftovers,
		Annotations:     step.Annotations,
	}

	switch {
	case len(write.Content()) == 0:
		stepped = remove(state, Removal{Name: render.ShootWindows})
	case step.State != windows.Terminating:
		stepped.Write = []Write{write.withChecksum()}
	}
	if step.State == windows.Service {
		stepped.Grant = []Access{{Account: agentapi.AgentAccount, TargetSecret: agentapi.TokenSecret, Lifetime: cnmservice.TokenLifetime}}
	} else {
		stepped = combine(stepped, revokeAgentAccess(state))
	}

	// An unfinished step gets a follow-up even in a hibernated shoot, because the deletion of an Extension may be waiting for it.
	unfinished := step.Unfinished
	return combine(searched, stepped, setPending(shootv1alpha1.TaskUpdateWindows, unfinished), followUpIf(unfinished)), searchOver && !unfinished
}

func followWindows(state State) result {
	// Check the ManagedResource as well as the status. After a change between add-on and owner mode, the pending task is in the
	// other resource's status.
	unfinished := windows.StateOf(state.Stored).LeavesService() || windows.Adopting(state.Stored) ||
		state.isPending(shootv1alpha1.TaskUpdateWindows) || state.isPending(shootv1alpha1.TaskAdoptWindows)
	if !unfinished || state.Lifecycle.LeavesSeed() {
		return result{}
	}
	if !state.hasEntry() {
		return updateWindows(state, windowsTarget{}, false) // Turning Windows off needs no plan, so no refusal can block it.
	}
	assigned, refused := assignWindows(state)
	if refused != nil {
		return result{} // The next reconcile reports the refusal, and continues from this step.
	}
	return combine(assigned.result, updateWindows(state, targetWindows(state, assigned), false))
}

// removeWindows deletes the Windows ManagedResource of a shoot that is migrated or deleted. It does not tell the agents to remove
// the service.
func removeWindows(state State) result {
	migrating := state.Lifecycle.Operation == lifecycle.Migrate
	return combine(revokeAgentAccess(state), removeFromShoot(state, Removal{Name: render.ShootWindows, KeepObjects: migrating}))
}

func revokeAgentAccess(state State) result {
	if state.Secrets[seedsecret.AccessName(agentapi.AgentAccount)] == nil {
		return result{}
	}
	return result{Writes: Writes{Revoke: []string{agentapi.AgentAccount}}}
}
