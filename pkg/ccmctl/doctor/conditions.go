package doctor

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

const checkKubelet = "Check that the VM and its kubelet run, and can reach the API server."

func conditionOf(node *corev1.Node, kind corev1.NodeConditionType) corev1.NodeCondition {
	for _, condition := range node.Status.Conditions {
		if condition.Type == kind {
			return condition
		}
	}
	return corev1.NodeCondition{}
}

func (n node) unready() *Finding {
	switch ready := conditionOf(n.Node, corev1.NodeReady); {
	case ready.Status == corev1.ConditionUnknown:
		return &Finding{notReady, "The node is not ready: its kubelet has stopped reporting.", checkKubelet}
	case ready.Status != corev1.ConditionFalse:
		return nil
	default:
		remedy := "Read its events with: kubectl describe node " + n.Name
		if n.os == corev1.Windows {
			remedy = "A Windows node is ready only once containerd and your CNI work. Check those on the host."
		}
		return &Finding{notReady, "The node is not ready. Its kubelet says: " + ready.Message, remedy}
	}
}

// lacksRoute reports whether a Node waits for its route. A CNI sets the same condition, so only the reasons of the
// cloud-node-manager and of the route controller count.
func lacksRoute(node corev1.Node) bool {
	network := conditionOf(&node, corev1.NodeNetworkUnavailable)
	return network.Status == corev1.ConditionTrue && (network.Reason == "NodeInitialization" || network.Reason == "NoRouteCreated")
}

func (n node) unrouted() *Finding {
	if !lacksRoute(*n.Node) {
		return nil
	}
	// Up to v0.34 of k8s.io/cloud-provider, the route controller writes the Node's name into the UID field of its events.
	events := slices.Concat(n.shoot.Events[n.UID], n.shoot.Events[types.UID(n.Name)])
	var failure *corev1.Event
	if len(events) > 0 {
		failure = new(slices.MaxFunc(events, func(a, b corev1.Event) int { return a.LastTimestamp.Compare(b.LastTimestamp.Time) }))
	}
	why, remedy := n.shoot.explain(failure, "kubectl describe node "+n.Name)
	return &Finding{noRoute, fmt.Sprintf("The node joined %s and has no route, so it gets no pods. %s", n.shoot.ago(n.CreationTimestamp.Time), why), remedy}
}
