package evidence

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

// isNodeManager reports whether the image is a cloud-node-manager, for Linux or for Windows.
func (l look) isNodeManager() bool {
	return l.Name == images.CloudNodeManager || l.Name == images.CloudNodeManagerWindows
}

// inService reports whether a Node is healthy enough to say anything about the image. A Node may be unable to become ready before
// it is initialized. For a cloud-node-manager, an uninitialized Node therefore counts as long as its kubelet reports.
func (l look) inService(node *corev1.Node) bool {
	if node == nil {
		return false
	}
	ready := readyCondition(node).Status
	return ready == corev1.ConditionTrue || (ready == corev1.ConditionFalse && l.isNodeManager() && isTainted(node))
}

// waitsTooLong reports whether a Node has joined after the move, and should have been initialized by now.
func (l look) waitsTooLong(node *corev1.Node) bool {
	joined := node.CreationTimestamp.Time
	return isTainted(node) && l.inService(node) && joined.After(l.Moved) && l.Now.Sub(joined) >= l.Grace
}

// leavesNodeTainted reports whether a cloud-node-manager's pod has run on a new Node for the grace period without initializing
// it.
func (l look) leavesNodeTainted(container rollout.Container, workload *Workload) bool {
	nodes, err := l.JoiningNodes()
	if err != nil {
		return false
	}
	return slices.ContainsFunc(nodes, func(node corev1.Node) bool {
		if !l.waitsTooLong(&node) {
			return false
		}
		all, err := l.PodsOn(container.Workload, node.Name)
		pods, _ := l.split(container, workload, all)
		return err == nil && slices.ContainsFunc(pods, func(pod corev1.Pod) bool {
			return l.Now.Sub(pod.CreationTimestamp.Time) >= l.Grace && l.atPod(container, &pod).Health != ""
		})
	})
}

func keepsTaint(manager string) rollout.Observation {
	return failing("%s leaves the taint %s on a new Node", manager, agentapi.UninitializedTaint)
}

// atAgents judges the Windows service by the reports on the Nodes.
func (l look) atAgents() rollout.Observation {
	const service = "the Windows service"
	nodes, err := l.WindowsNodes()
	if err != nil {
		return noEvidence(shootIsSilent)
	}
	var (
		ballots     []rollout.Observation
		others      []string
		leavesTaint bool
	)
	for _, node := range nodes {
		report, err := agentapi.ParseReport(node.Annotations[agentapi.ReportAnnotation])
		if err != nil {
			continue
		}
		ballot := l.atAgent(&node, report)
		ballots = append(ballots, ballot)
		leavesTaint = leavesTaint || (ballot.Health == shootv1alpha1.HealthWorking && l.waitsTooLong(&node))
		if report.Image != "" && report.Image != l.Image {
			others = append(others, report.Image)
		}
	}

	observation := vote(ballots)
	switch resource := l.Resources[render.ShootWindows]; {
	case len(ballots) == 0:
		observation = unused("no Windows Node has an agent")
	case resource != nil && managedresource.Ignored(resource):
		observation = noEvidence("the ManagedResource %s is ignored", render.ShootWindows)
	case leavesTaint && observation.Health != shootv1alpha1.HealthFailing:
		observation = keepsTaint(service)
	}
	observation.Others = distinct(others)
	return observation
}

func (l look) atAgent(node *corev1.Node, report agentapi.Report) rollout.Observation {
	switch {
	case !l.inService(node):
		return noEvidence("a Windows Node is not ready")
	case !report.TokenExpires.After(l.Now):
		return noEvidence("the agent of a Windows Node is silent")
	case report.Supplied:
		return noEvidence("a Windows Node runs a supplied executable")
	case report.FailedImage == l.Image:
		return failing("the Windows service fails: %s", quote(report.Problem))
	case report.Image == l.Image:
		return working()
	}
	return noEvidence("the agents have not started the image yet")
}

func isTainted(node *corev1.Node) bool {
	return slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == agentapi.UninitializedTaint })
}

func readyCondition(node *corev1.Node) corev1.NodeCondition {
	for _, condition := range node.Status.Conditions {
		if condition.Type == corev1.NodeReady {
			return condition
		}
	}
	return corev1.NodeCondition{}
}
