package sandbox

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// NodeOptions gives a seed or a shoot nodes: the real kube-controller-manager and kube-scheduler, and a stand-in Kubelet.
type NodeOptions struct {
	// Linux and Windows are the numbers of Nodes to begin with. They are named linux-1, windows-1 and so on.
	Linux, Windows int
	// HealthSyncPeriod is how often gardener-resource-manager checks health, in addition to each change of a workload. The
	// default is one minute, as in Gardener. A period below 15 seconds is raised to 15, because gardener-resource-manager
	// would refuse it.
	HealthSyncPeriod time.Duration
	// WithoutLoadBalancers leaves LoadBalancer Services to a cloud-controller-manager. Otherwise each gets an address,
	// unless it has the AzureErrorAnnotation.
	WithoutLoadBalancers bool
}

// healthSyncPeriod is long where there are no nodes, because health then never changes.
func (o *NodeOptions) healthSyncPeriod() time.Duration {
	if o == nil {
		return time.Hour
	}
	return max(cmp.Or(o.HealthSyncPeriod, time.Minute), 15*time.Second)
}

// Nodes manages the Nodes of one API server. Its Kubelet serves every Node, including those that a test creates itself.
type Nodes struct {
	*Kubelet
	server *APIServer
}

// NewNode returns a worker's Node, without taints and status.
func NewNode(name string, os corev1.OSName) *corev1.Node {
	return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{
		corev1.LabelHostname:                             name,
		corev1.LabelOSStable:                             string(os),
		corev1.LabelArchStable:                           v1beta1constants.ArchitectureAMD64,
		v1beta1constants.LabelWorkerPoolSystemComponents: "true",
	}}}
}

// StartNodes gives a bare API server nodes and a garbage collector. Seeds and shoots have an option for it.
func (a *APIServer) StartNodes(ctx context.Context, options NodeOptions) (*Nodes, error) {
	if err := a.startWorkloadControllers(ctx); err != nil {
		return nil, err
	}
	kubelet, err := newKubelet(a.Kubeconfig, "")
	if err != nil {
		return nil, err
	}
	nodes := &Nodes{Kubelet: kubelet, server: a}
	if options.WithoutLoadBalancers {
		kubelet.start(a.sandbox)
	} else {
		kubelet.start(a.sandbox, nodes.serveLoadBalancers)
	}
	for os, count := range map[corev1.OSName]int{corev1.Linux: options.Linux, corev1.Windows: options.Windows} {
		for i := range count {
			if err := nodes.Add(ctx, NewNode(fmt.Sprintf("%s-%d", os, i+1), os)); err != nil {
				return nil, err
			}
		}
	}
	return nodes, nil
}

// Add creates the Node, and waits until it is ready for pods.
func (n *Nodes) Add(ctx context.Context, node *corev1.Node) error {
	if err := n.server.Client.Create(ctx, node); err != nil {
		return err
	}
	return eventually(ctx, func(ctx context.Context) error {
		if err := n.server.Client.Get(ctx, client.ObjectKeyFromObject(node), node); err != nil {
			return err
		}
		if slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == corev1.TaintNodeNotReady }) {
			return fmt.Errorf("Node %s is not ready", node.Name)
		}
		return nil
	})
}

// PowerOff marks a Node and its pods as Kubernetes does when a kubelet stops reporting. The containers keep their last
// status.
func (n *Nodes) PowerOff(ctx context.Context, name string) error {
	if err := n.setReady(ctx, name, corev1.ConditionUnknown, "NodeStatusUnknown"); err != nil {
		return err
	}
	// Until the kubelet has seen the outage, it would undo the change to the pods, and would not restart them afterwards.
	noticed := func(context.Context) error {
		if node, found, _ := n.nodes.GetByKey(name); !found || n.serves(node.(*corev1.Node)) {
			return fmt.Errorf("the kubelet still serves Node %s", name)
		}
		return nil
	}
	if err := eventually(ctx, noticed); err != nil {
		return err
	}
	if err := n.awaitPodRound(ctx); err != nil {
		return err
	}
	notReady := client.RawPatch(types.StrategicMergePatchType, []byte(`{"status": {"conditions": [{"type": "Ready", "status": "False"}]}}`))
	return n.forPodsOn(ctx, name, func(pod *corev1.Pod) error { return n.server.Client.Status().Patch(ctx, pod, notReady) })
}

// PowerOn brings a Node back. Each of its containers starts again.
func (n *Nodes) PowerOn(ctx context.Context, name string) error {
	return n.setReady(ctx, name, corev1.ConditionTrue, "KubeletReady")
}

func (n *Nodes) setReady(ctx context.Context, name string, status corev1.ConditionStatus, reason string) error {
	patch, err := json.Marshal(map[string]map[string][]corev1.NodeCondition{"status": {"conditions": {
		{Type: corev1.NodeReady, Status: status, Reason: reason, LastHeartbeatTime: metav1.Now(), LastTransitionTime: metav1.Now()},
	}}})
	if err == nil {
		_, err = n.client.Nodes().PatchStatus(ctx, name, patch)
	}
	return err
}

// Remove deletes a Node and its pods. Kubernetes would take a minute to collect those.
func (n *Nodes) Remove(ctx context.Context, name string) error {
	c := n.server.Client
	if err := c.Delete(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}); err != nil {
		return err
	}
	return n.forPodsOn(ctx, name, func(pod *corev1.Pod) error { return c.Delete(ctx, pod, client.GracePeriodSeconds(0)) })
}

func (n *Nodes) forPodsOn(ctx context.Context, node string, change func(*corev1.Pod) error) error {
	pods := &corev1.PodList{}
	if err := n.server.Client.List(ctx, pods, client.MatchingFields{"spec.nodeName": node}); err != nil {
		return err
	}
	for _, pod := range pods.Items {
		if err := change(&pod); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}
