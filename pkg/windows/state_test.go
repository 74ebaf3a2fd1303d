package windows_test

import (
	"testing"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/windows"
)

func TestWindows(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Windows")
}

var _ = DescribeTable("The state that follows", func(from, withoutWindows, forHostProcess, forService windows.State) {
	Expect(from.Next("")).To(Equal(withoutWindows))
	Expect(from.Next(shootv1alpha1.WindowsModeHostProcess)).To(Equal(forHostProcess))
	Expect(from.Next(shootv1alpha1.WindowsModeService)).To(Equal(forService))
},
	Entry(nil, windows.Off, windows.Off, windows.HostProcess, windows.Service),
	Entry(nil, windows.HostProcess, windows.Off, windows.HostProcess, windows.Service),
	Entry(nil, windows.Service, windows.RetiringService, windows.RetiringService, windows.Service),
	Entry(nil, windows.RetiringService, windows.RetiringService, windows.RetiringService, windows.Service),
	Entry(nil, windows.ServiceRetired, windows.Off, windows.HostProcess, windows.Service),
	Entry(nil, windows.Terminating, windows.Terminating, windows.Terminating, windows.Terminating),
)

var _ = DescribeTable("The stored state", func(mode, retiring string, applied, deleted bool, expected windows.State) {
	resource := &resourcesv1alpha1.ManagedResource{}
	resource.Annotations = map[string]string{
		"azure-cloud-provider.extensions.gardener.cloud/windows-mode":     mode,
		"azure-cloud-provider.extensions.gardener.cloud/retiring-service": retiring,
	}
	if applied {
		resource.Status.Conditions = []gardencorev1beta1.Condition{{Type: resourcesv1alpha1.ResourcesApplied, Status: gardencorev1beta1.ConditionTrue}}
	}
	if deleted {
		resource.DeletionTimestamp = &metav1.Time{}
	}

	stored := managedresource.Stored{Resources: map[string]*resourcesv1alpha1.ManagedResource{render.ShootWindows: resource}}
	Expect(windows.StateOf(stored)).To(Equal(expected))
},
	Entry(nil, "", "false", true, false, windows.Off),
	Entry(nil, "HostProcess", "false", false, false, windows.HostProcess),
	Entry(nil, "Service", "false", true, false, windows.Service),
	Entry(nil, "HostProcess", "true", false, false, windows.RetiringService),
	Entry(nil, "", "true", true, false, windows.ServiceRetired),
	Entry(nil, "Service", "false", true, true, windows.Terminating),
)
