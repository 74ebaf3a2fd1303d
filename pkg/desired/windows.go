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

// deployableImages names the images that the shoot could get now. The one for Windows may have to wait.
func deployableImages(state State, selection *plan.Selection) []string {
	names := slices.Sorted(maps.Keys(selection.Images))
	if selection.Windows != nil {
		if waitFor, refused := windows.Check(state.windowsShoot(), selection.Windows.Mode); waitFor != "" || refused != nil {
			return slices.DeleteFunc(names, func(name string) bool { return name == images.CloudNodeManagerWindows })
		}
	}
	return names
}

// selectWindows chooses from the Shoot alone, as an Extension and a follow-up must.
func selectWindows(state State) (*plan.Selection, error) {
	if refused := state.operatorRefusal(); refused != nil {
		return nil, refused
	}
	return plan.Select(state.Operator, state.Input.Shoot)
}

// assignWindows selects, and assigns only the image for Windows.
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
	// Another owner of the ControlPlane has its own rule for routes.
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

// updateWindows makes the shoot run the target. If it cannot yet, a follow-up will.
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

// searchAbandoned goes on with TaskAdoptWindows, if that is pending or starts now.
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

// stepWindows writes one step towards the variant, or towards none for nil, and reports whether that was the last.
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

	// Leftovers are followed up in hibernation too, because the deletion of an Extension may be waiting for them.
	unfinished := step.Unfinished
	return combine(searched, stepped, setPending(shootv1alpha1.TaskUpdateWindows, unfinished), followUpIf(unfinished)), searchOver && !unfinished
}

func followWindows(state State) result {
	// The stored state tells of a step that the resource of the other mode has begun.
	unfinished := windows.StateOf(state.Stored).LeavesService() || windows.Adopting(state.Stored) ||
		state.isPending(shootv1alpha1.TaskUpdateWindows) || state.isPending(shootv1alpha1.TaskAdoptWindows)
	if !unfinished || state.Lifecycle.LeavesSeed() {
		return result{}
	}
	if !state.hasEntry() {
		return updateWindows(state, windowsTarget{}, false) // this needs no plan, so no refusal holds it up
	}
	assigned, refused := assignWindows(state)
	if refused != nil {
		return result{} // the next reconcile reports that, and goes on from here
	}
	return combine(assigned.result, updateWindows(state, targetWindows(state, assigned), false))
}

// removeWindows does not tell the agents, as befits a shoot that is leaving the seed.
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
