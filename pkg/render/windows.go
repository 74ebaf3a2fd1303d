package render

import (
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnmservice"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/linuxonly"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// Windows returns the ManagedResource with the shoot's Windows variant.
func Windows(windows *plan.Windows) ManagedResource {
	return group(ShootWindows, append(windowsNodeManager(windows), linuxonly.Objects(windows.PolicyAPIVersion)...))
}

func windowsNodeManager(windows *plan.Windows) []component.Object {
	values := nodeManager(windows.Image, windows.Kubernetes, windows.NodeManager, windows.WaitForRoutes)

	if windows.Mode == shootv1alpha1.WindowsModeService {
		return cnmservice.Objects(cnmservice.Values{
			Image:      values.Image,
			Executable: windows.Executable,
			Args:       values.Args(),
			Nodes:      windows.Nodes,
			Confine:    values.Confine,
		})
	}
	return cnm.HostProcess(cnm.HostProcessValues{
		Values:     values,
		Executable: windows.Executable,
		APIServer:  windows.APIServer,
		Rotation:   windows.Rotation,
		DeclareOS:  windows.Kubernetes >= release.PodOS,
	})
}

// WindowsServiceOff returns the record that makes agents remove the Windows service.
func WindowsServiceOff() ManagedResource {
	return group(ShootWindows, cnmservice.Off())
}
