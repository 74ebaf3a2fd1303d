package desired

import (
	"slices"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/windows"
)

// withHostCare adds the changes that the Windows hosts need, such as deleting their Nodes for a hibernation. It goes by the
// deployed objects and not by the Shoot's settings, so that a refused shoot can hibernate too.
func withHostCare(state State, decided result) result {
	deployed := windows.Deployed{
		Mode:    windows.DeployedMode(state.Stored),
		Objects: func() []component.Object { return state.Objects(render.ShootWindows) },
	}
	if decided.windows != nil {
		deployed.Mode = decided.windows.mode
	}
	if i := slices.IndexFunc(decided.Write, func(write Write) bool { return write.Name == render.ShootWindows }); i >= 0 {
		deployed.Objects = func() []component.Object { return decided.Write[i].Objects }
	}

	care := windows.CareForHosts(state.windowsShoot(), deployed, state.Status.WindowsHostsToRestart)
	return combine(decided, result{
		Writes:       Writes{Hosts: care.Changes},
		statusChange: statusChange{hostsToRestart: &care.ToRestart},
		followUp:     care.FollowUp,
	})
}
