package desired_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnmservice"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan/placeholder"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	windowsstate "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/windows"
)

var _ = Describe("The Windows hosts of a released shoot", func() {
	var hosts windowsstate.Hosts
	stateOf := func(name string, addOn bool) desired.State {
		state := releasedState(name, addOn)
		hosts = windowsstate.Hosts{OpenToAll: true, Nodes: []corev1.Node{{ObjectMeta: metav1.ObjectMeta{
			Name: "win-1", Labels: map[string]string{corev1.LabelOSStable: "windows"}, Annotations: map[string]string{agentapi.ReportAnnotation: "{}"},
		}}}}
		state.WindowsHosts = func() (windowsstate.Hosts, error) { return hosts, nil }
		return state
	}

	DescribeTable("are deleted for a hibernation, also while the settings are refused", func(name string, addOn bool) {
		state := stateOf(name, addOn)
		state.Lifecycle.Hibernation = lifecycle.Hibernating
		state.Input.Shoot.Spec.Extensions = placeholder.WindowsEntries("Wrong")
		outcome := must(desired.Decide(state))

		Expect(outcome.Hosts).To(And(HaveField("MarkAbsent", ConsistOf("win-1")), HaveField("DeleteNodes", ConsistOf("win-1"))))
		Expect(outcome.Status.WindowsHostsToRestart).To(ConsistOf("win-1"))
		Expect(outcome.FollowUp).NotTo(BeZero())
	},
		Entry("in owner mode", "storage", false),
		Entry("in add-on mode", "add-on", true),
	)

	It("keep the old access until they are admitted", func() {
		state := stateOf("add-on", true)
		binding := func(outcome desired.Outcome) (binding component.Object) {
			var write desired.Write
			Expect(outcome.Write).To(ContainElement(HaveField("Name", render.ShootWindows), &write))
			Expect(write.Objects).To(ContainElement(And(BeAssignableToTypeOf(&rbacv1.RoleBinding{}), HaveField("GetName()", cnmservice.ListedHosts)), &binding))
			return binding
		}
		ignored := HaveField("Annotations", HaveKeyWithValue("resources.gardener.cloud/ignore", "true"))

		first := must(desired.Decide(state))
		Expect(first.Hosts.Admit).To(ConsistOf("win-1"))
		Expect(binding(first)).To(ignored)
		Expect(first.Status.Pending).To(ContainElement(shootv1alpha1.TaskUpdateWindows))

		hosts.Admitted = []string{"win-1"}
		Expect(binding(must(desired.Decide(state)))).To(And(Not(ignored), HaveField("Subjects", BeEmpty())))

		for _, hibernation := range []lifecycle.Hibernation{lifecycle.Hibernated, lifecycle.WakingUp} {
			state.Lifecycle.Hibernation = hibernation
			Expect(binding(must(desired.Decide(state)))).To(ignored)
		}
	})
})
