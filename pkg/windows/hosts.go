package windows

import (
	"maps"
	"slices"
	"time"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
)

// AbsentHosts is the ConfigMap in kube-system whose keys name the hosts whose Node was deleted for a hibernation. It is kept in
// the shoot, because the status is lost in a migration and the shoot's owner cannot read it.
const AbsentHosts = "cloud-node-manager-windows-absent-hosts"

// hostsPause is the longest time between two checks of hosts that are expected to change.
const hostsPause = 30 * time.Second

// Hosts is what a shoot's API server knows about its Windows hosts.
type Hosts struct {
	// Nodes holds the Nodes that are labelled as Windows.
	Nodes []corev1.Node
	// OpenToAll is set while every kubelet may read the agents' token.
	OpenToAll bool
	Admitted  []string
	// Absent holds the keys of AbsentHosts.
	Absent []string
}

// HostChanges are writes to a shoot. They are made in the order of the fields, and stop at the first failure. A host must be
// recorded before its Node is deleted, because nothing else shows that it exists.
type HostChanges struct {
	Admit []string
	// MarkAbsent names the hosts to add to AbsentHosts, and UnmarkAbsent those to remove from it.
	MarkAbsent, UnmarkAbsent []string
	DeleteNodes              []string
}

// And returns both changes as one.
func (c HostChanges) And(other HostChanges) HostChanges {
	return HostChanges{
		Admit:        slices.Concat(c.Admit, other.Admit),
		MarkAbsent:   slices.Concat(c.MarkAbsent, other.MarkAbsent),
		UnmarkAbsent: slices.Concat(c.UnmarkAbsent, other.UnmarkAbsent),
		DeleteNodes:  slices.Concat(c.DeleteNodes, other.DeleteNodes),
	}
}

// Deployed is what the ManagedResource holds once a decision has been carried out.
type Deployed struct {
	Mode shootv1alpha1.WindowsMode
	// Objects decodes the content, which is slow. It is called only in Service mode.
	Objects func() []component.Object
}

// HostCare is what a shoot's hosts need now.
type HostCare struct {
	Changes HostChanges
	// ToRestart names the hosts whose kubelet must start again before they have a Node.
	ToRestart []string
	// FollowUp is the longest time until the hosts must be checked again, or zero if they need not be.
	FollowUp time.Duration
}

// JoinedByHand reports whether a Node is a Windows node that belongs to none of Gardener's worker pools.
func JoinedByHand(node *corev1.Node) bool {
	return node.Labels[corev1.LabelOSStable] == string(corev1.Windows) && node.Labels[v1beta1constants.LabelWorkerPool] == ""
}

// CareForHosts keeps hosts that were joined by hand from blocking a hibernation or a deletion. After a wake-up it tracks them
// until their Nodes are back. toRestart is the ToRestart of the previous decision. It sends no request to a shoot that is awake
// and has no host to admit or to wait for.
func CareForHosts(shoot Shoot, deployed Deployed, toRestart []string) HostCare {
	life := shoot.Lifecycle
	if life.Hibernation == lifecycle.Hibernated || life.Stage == lifecycle.Migrating || life.Operation == lifecycle.ForceDelete {
		return HostCare{ToRestart: toRestart}
	}
	if deployed.Mode == "" {
		return HostCare{Changes: HostChanges{UnmarkAbsent: toRestart}}
	}
	admitting := deployed.Mode == shootv1alpha1.WindowsModeService && canAdmit(life) && keepsOldAccess(deployed.Objects())
	inTransit := life.Hibernation != lifecycle.Awake || life.Stage == lifecycle.Restoring || life.Stage == lifecycle.Deleting
	if !admitting && !inTransit && len(toRestart) == 0 {
		return HostCare{}
	}

	hosts, err := askForHosts(shoot)
	if err != nil {
		return HostCare{ToRestart: toRestart, FollowUp: hostsPause}
	}
	var care HostCare
	switch {
	case life.Stage == lifecycle.Deleting:
		// Pods never terminate on a Node whose kubelet is silent, and gardener-resource-manager waits for the pods of each
		// DaemonSet that it deletes.
		care.Changes.DeleteNodes = hosts.joinedByHand(IsSilent)
	case life.Hibernation == lifecycle.Hibernating:
		care = hosts.hibernate()
	default:
		care = hosts.awaitReturn()
	}
	if admitting {
		care.Changes.Admit = hosts.toAdmit()
	}
	return care
}

func askForHosts(shoot Shoot) (Hosts, error) {
	hosts, err := shoot.Hosts()
	if shoot.isNew(err) {
		return Hosts{}, nil
	}
	return hosts, err
}

// hibernate deletes the Nodes, because gardenlet stops the API server only once no Node is left. It asks for a follow-up, because
// a kubelet that restarts registers its Node again.
func (h Hosts) hibernate() HostCare {
	registered := h.joinedByHand()
	return HostCare{
		Changes:   HostChanges{MarkAbsent: without(registered, h.Absent), DeleteNodes: registered},
		ToRestart: without(slices.Concat(h.Absent, registered), nil),
		FollowUp:  hostsPause,
	}
}

func (h Hosts) awaitReturn() HostCare {
	absent := without(h.Absent, h.joinedByHand())
	care := HostCare{Changes: HostChanges{UnmarkAbsent: without(h.Absent, absent)}, ToRestart: absent}
	if len(absent) > 0 {
		care.FollowUp = hostsPause
	}
	return care
}

// joinedByHand names the Nodes that were joined by hand, meet all conditions, and are not being deleted.
func (h Hosts) joinedByHand(conditions ...func(*corev1.Node) bool) (names []string) {
	for _, node := range h.Nodes {
		unmet := slices.ContainsFunc(conditions, func(met func(*corev1.Node) bool) bool { return !met(&node) })
		if JoinedByHand(&node) && node.DeletionTimestamp == nil && !unmet {
			names = append(names, node.Name)
		}
	}
	return names
}

// IsSilent reports whether a Node's kubelet has stopped reporting, as when its VM is powered off.
func IsSilent(node *corev1.Node) bool {
	return slices.ContainsFunc(node.Status.Conditions, func(condition corev1.NodeCondition) bool {
		return condition.Type == corev1.NodeReady && condition.Status == corev1.ConditionUnknown
	})
}

// without returns the distinct names that are not excluded, sorted. It returns nil if there is none.
func without(names, excluded []string) []string {
	return slices.Sorted(maps.Keys(sets.New(names...).Delete(excluded...)))
}
