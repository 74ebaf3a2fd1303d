package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/windows"
)

const (
	taintKey = agentapi.UninitializedTaint
	taint    = taintKey + "=true:NoSchedule"
)

// node is a Node within its shoot.
type node struct {
	*corev1.Node
	shoot *Shoot
	os    corev1.OSName
	pods  []*corev1.Pod
}

func (n node) diagnose() Node {
	tainted, skipped := n.tainted(), n.skipped()

	// List first the findings that keep a cloud-node-manager from working, because they explain the others.
	var causes []*Finding
	if n.runsService() {
		causes = append(causes, n.missingTokenAccess(), n.missingAgent())
	} else if tainted || skipped {
		causes = append(causes, n.missingNodeManager())
	}
	if n.os == corev1.Windows {
		causes = append(causes, n.oldRuntime(), n.staleServiceToken(), n.troubledAgent())
	}
	findings := found(causes...)

	if tainted {
		findings = append(findings, found(n.whyTainted(len(findings) > 0))...)
	} else if skipped {
		findings = append(findings, found(n.withoutTaint())...)
	}
	if !tainted {
		findings = append(findings, found(n.unready(), n.unrouted())...)
	}
	findings = append(findings, found(n.misnamed(), n.misplaced())...)
	if n.os == corev1.Windows {
		findings = append(findings, found(append(n.stuckDaemonSets(), n.openToLinuxPods())...)...)
	}
	return Node{Name: n.Name, OS: corev1.OSName(harmless(string(n.os))), Initialized: !tainted && !skipped, Findings: findings}
}

func (n node) tainted() bool {
	return slices.ContainsFunc(n.Spec.Taints, func(t corev1.Taint) bool { return t.Key == taintKey })
}

// skipped reports whether the node lacks the fields that initialisation sets. A kubelet that was joined by hand may set its own
// providerID, so on Windows the instance type is checked too.
func (n node) skipped() bool {
	if n.Labels["type"] == "virtual-kubelet" {
		return false // It has no VM.
	}
	instanceType := cmp.Or(n.Labels[corev1.LabelInstanceTypeStable], n.Labels[corev1.LabelInstanceType])
	return n.Spec.ProviderID == "" || (n.os == corev1.Windows && instanceType == "")
}

func (n node) withoutTaint() *Finding {
	return &Finding{
		joinedWithoutTaint,
		"The node lacks its providerID or instance type, and also the taint that asks for them, so it is passed over.",
		fmt.Sprintf("Start its kubelet with --cloud-provider=external, and run: kubectl taint node %s %s", n.Name, taint),
	}
}

// missingNodeManager reports a node without a cloud-node-manager. Call it only for a node that is not initialised, because the
// in-tree fork or a service of the owner's may manage the others.
func (n node) missingNodeManager() *Finding {
	if !n.shoot.knows(DaemonSets) || (n.os == corev1.Windows && !n.shoot.knows(Record)) {
		return nil
	}

	switch daemonSet := n.nodeManager(); {
	case daemonSet == nil && n.os == corev1.Windows:
		return n.windowsIsOff()
	case daemonSet == nil && !n.tainted():
		return nil // The in-tree fork needs none.
	case daemonSet == nil:
		return &Finding{
			noNodeManager,
			"The shoot has no cloud-node-manager for Linux. That is right only with the in-tree cloud-controller-manager, which initialises nodes itself.",
			"Look for errors in the Shoot's status, and reconcile it. If it is in-tree, ask the operator for the cloud-controller-manager's log.",
		}
	case n.shoot.knows(Pods) && n.nodeManagerPod() == nil:
		return &Finding{
			noNodeManager,
			fmt.Sprintf("The DaemonSet %s has no pod on the node.", daemonSet.Name),
			fmt.Sprintf("Check that the node has the label %s=%s, and read the events in: kubectl -n %s describe daemonset %s",
				corev1.LabelOSStable, n.os, daemonSet.Namespace, daemonSet.Name),
		}
	default:
		return nil
	}
}

// isNodeManager recognises a cloud-node-manager's DaemonSet by its name, so that it also finds provider-azure's and that of
// upstream's chart.
func isNodeManager(daemonSet string) bool {
	return strings.Contains(daemonSet, cnm.LinuxName)
}

// nodeManager returns the DaemonSet for the node's operating system, if there is one.
func (n node) nodeManager() *appsv1.DaemonSet {
	for i, daemonSet := range n.shoot.NodeManagers {
		if forWindows(&daemonSet.Spec.Template.Spec) == (n.os == corev1.Windows) {
			return &n.shoot.NodeManagers[i]
		}
	}
	return nil
}

func (n node) nodeManagerPod() *corev1.Pod {
	for _, pod := range n.pods {
		if isNodeManager(daemonSetOf(pod)) && forWindows(&pod.Spec) == (n.os == corev1.Windows) {
			return pod
		}
	}
	return nil
}

func daemonSetOf(pod *corev1.Pod) string {
	if owner := metav1.GetControllerOf(pod); owner != nil && owner.Kind == "DaemonSet" {
		return owner.Name
	}
	return ""
}

func (n node) whyTainted(explained bool) *Finding {
	why, remedy := "", "Fix the findings above; the taint then goes by itself. Do not remove it by hand."
	if !explained {
		why, remedy = n.suspect()
	}
	message := fmt.Sprintf("The node joined %s and still has the taint %s. %s", n.shoot.ago(n.CreationTimestamp.Time), taintKey, why)
	return &Finding{stillTainted, strings.TrimSpace(message), remedy}
}

// suspect says where to look if a node stays tainted although no other finding explains that.
func (n node) suspect() (why, remedy string) {
	const needs = "It needs the instance metadata service, and a Node that is named after its VM."

	if windows.IsSilent(n.Node) {
		return "Its kubelet has stopped reporting.", checkKubelet
	}
	if n.runsService() {
		return "Its cloud-node-agent reports no problem.", "On the host, run cloud-node-agent status and read the cloud-node-manager's log. " + needs
	}

	pod := n.nodeManagerPod()
	if pod == nil {
		return "Its cloud-node-manager could not be looked at.", "Run this again with the permissions that are listed as missing."
	}
	kubectl := func(command string) string {
		return fmt.Sprintf("kubectl -n %s %s %s", pod.Namespace, command, pod.Name)
	}
	logs := "Run: " + kubectl("logs") + "."
	if n.os == corev1.Windows {
		logs = `Read the pod's log in C:\var\log\pods on the host; kubectl logs cannot reach a node that was joined by hand.`
	}

	switch state := stateOf(pod); state {
	case string(corev1.PodRunning):
		return "Its cloud-node-manager runs, and normally needs less than a minute.", logs + " " + needs
	case "CrashLoopBackOff", "Error":
		return "Its cloud-node-manager keeps stopping.", logs + " " + needs
	case "ErrImagePull", "ImagePullBackOff":
		return fmt.Sprintf("The node cannot pull %s.", pod.Spec.Containers[0].Image),
			"Let the node reach that registry, or ask the operator for a mirror. The reason is in: " + kubectl("describe pod")
	default:
		return fmt.Sprintf("Its cloud-node-manager does not run (%s).", state), "Read the events in: " + kubectl("describe pod")
	}
}

// stateOf returns what kubectl shows as a pod's status.
func stateOf(pod *corev1.Pod) string {
	for _, container := range pod.Status.ContainerStatuses {
		if waiting := container.State.Waiting; waiting != nil && waiting.Reason != "" {
			return waiting.Reason
		}
		if terminated := container.State.Terminated; terminated != nil && terminated.Reason != "" {
			return terminated.Reason
		}
	}
	return cmp.Or(pod.Status.Reason, string(pod.Status.Phase))
}
