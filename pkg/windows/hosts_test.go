package windows_test

import (
	"errors"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnmservice"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/windows"
)

var _ = Describe("The care for hosts", func() {
	const soon = 30 * time.Second
	type (
		care    = windows.HostCare
		changes = windows.HostChanges
		answer  = func() (windows.Hosts, error)
	)
	names := func(names ...string) []string { return names }
	node := func(name, pool string, ready corev1.ConditionStatus, report string) corev1.Node {
		return corev1.Node{
			ObjectMeta: metav1.ObjectMeta{
				Name:        name,
				Labels:      map[string]string{corev1.LabelOSStable: "windows", "worker.gardener.cloud/pool": pool},
				Annotations: map[string]string{agentapi.ReportAnnotation: report},
			},
			Status: corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: ready}}},
		}
	}
	answers := func(hosts windows.Hosts) answer {
		hosts.Nodes = []corev1.Node{node("a", "", "True", "{}"), node("b", "", "Unknown", ""), node("pooled", "pool", "Unknown", "{}")}
		return func() (windows.Hosts, error) { return hosts, nil }
	}
	fails := func(err error) answer { return func() (windows.Hosts, error) { return windows.Hosts{}, err } }
	notAsked := func() (windows.Hosts, error) { panic("the shoot was asked") }

	at := func(stage lifecycle.Stage, hibernation lifecycle.Hibernation) lifecycle.Lifecycle {
		return lifecycle.Lifecycle{Operation: lifecycle.Reconcile, Stage: stage, Hibernation: hibernation}
	}
	running, hibernating := at(lifecycle.Settled, lifecycle.Awake), at(lifecycle.Settled, lifecycle.Hibernating)
	waking, restoring := at(lifecycle.Settled, lifecycle.WakingUp), at(lifecycle.Restoring, lifecycle.Awake)

	service := func(subjects ...rbacv1.Subject) windows.Deployed {
		return windows.Deployed{Mode: shootv1alpha1.WindowsModeService, Objects: func() []component.Object {
			return []component.Object{&rbacv1.RoleBinding{ObjectMeta: metav1.ObjectMeta{Name: cnmservice.ListedHosts}, Subjects: subjects}}
		}}
	}
	off, pods := windows.Deployed{}, windows.Deployed{Mode: shootv1alpha1.WindowsModeHostProcess}
	open := service(rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: "Group", Name: "system:nodes"})

	DescribeTable("of a shoot", func(life lifecycle.Lifecycle, deployed windows.Deployed, toRestart []string, hosts answer, want care) {
		Expect(windows.CareForHosts(windows.Shoot{Lifecycle: life, Hosts: hosts}, deployed, toRestart)).To(Equal(want))
	},
		Entry("that runs is none", running, service(), nil, notAsked, care{}),
		Entry("without Windows is none", hibernating, off, nil, notAsked, care{}),
		Entry("that sleeps keeps the names", at(lifecycle.Settled, lifecycle.Hibernated), open, names("a"), notAsked, care{ToRestart: names("a")}),
		Entry("that is started for a migration is none", at(lifecycle.Migrating, lifecycle.Hibernating), open, nil, notAsked, care{}),

		Entry("that goes into hibernation deletes the Nodes of no pool", hibernating, pods, nil, answers(windows.Hosts{Absent: names("b", "c")}),
			care{Changes: changes{MarkAbsent: names("a"), DeleteNodes: names("a", "b")}, ToRestart: names("a", "b", "c"), FollowUp: soon}),
		Entry("that goes into hibernation admits first", hibernating, open, nil, answers(windows.Hosts{OpenToAll: true}),
			care{Changes: changes{Admit: names("a"), MarkAbsent: names("a", "b"), DeleteNodes: names("a", "b")}, ToRestart: names("a", "b"), FollowUp: soon}),
		Entry("that wakes up names who is missing, and admits nobody yet", waking, open, nil, answers(windows.Hosts{OpenToAll: true, Absent: names("c", "a")}),
			care{Changes: changes{UnmarkAbsent: names("a")}, ToRestart: names("c"), FollowUp: soon}),
		Entry("whose hosts are back ends", running, pods, names("a"), answers(windows.Hosts{Absent: names("a")}), care{Changes: changes{UnmarkAbsent: names("a")}}),
		Entry("whose owner has struck a host off ends", running, pods, names("c"), answers(windows.Hosts{}), care{}),
		Entry("that turns Windows off ends", running, off, names("c"), notAsked, care{Changes: changes{UnmarkAbsent: names("c")}}),
		Entry("that does not answer goes on", running, pods, names("c"), fails(errors.New("timeout")), care{ToRestart: names("c"), FollowUp: soon}),
		Entry("that is restored waits for access", restoring, pods, nil, fails(windows.ErrNoAccess), care{FollowUp: soon}),
		Entry("that is deleted removes the silent Nodes", at(lifecycle.Deleting, lifecycle.Awake), pods, nil, answers(windows.Hosts{}),
			care{Changes: changes{DeleteNodes: names("b")}}),

		Entry("open to all admits those of no pool that report", running, open, nil, answers(windows.Hosts{OpenToAll: true}), care{Changes: changes{Admit: names("a")}}),
		Entry("that never was open admits nobody", running, open, nil, answers(windows.Hosts{}), care{}),
	)
})
