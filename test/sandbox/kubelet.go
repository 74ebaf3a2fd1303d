package sandbox

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// ownKubeletAnnotation marks a Node that StartKubelet serves, so that the kubelet of all other Nodes leaves it alone.
const ownKubeletAnnotation = "sandbox.example.com/own-kubelet"

// Kubelet stands in for the kubelets of one Node or of many. It starts no container, but reports what would happen. A pod
// stays pending while a Secret, ConfigMap or key that it mounts is missing, and then behaves as SetImage says. The
// Kubelet does nothing for a Node that a test has marked as not ready. When that Node is ready again, it restarts the
// Node's containers.
type Kubelet struct {
	// Stop ends the kubelet and waits for it. Its Nodes and pods stay as they are.
	Stop func()

	client      corev1client.CoreV1Interface
	only        string
	nodes, pods cache.Store
	runs        map[types.UID]*podRun
	// podRounds counts the finished calls of syncPods.
	podRounds atomic.Int64

	mu    sync.Mutex
	rules []imageRule
}

// StartKubelet registers the Node, unless it exists, and serves its pods with only the kubeconfig's credentials.
func (s *Sandbox) StartKubelet(ctx context.Context, kubeconfig string, node *corev1.Node) (*Kubelet, error) {
	k, err := newKubelet(kubeconfig, node.Name)
	if err != nil {
		return nil, err
	}
	node = node.DeepCopy()
	metav1.SetMetaDataAnnotation(&node.ObjectMeta, ownKubeletAnnotation, "true")
	if _, err := k.client.Nodes().Create(ctx, node, metav1.CreateOptions{}); client.IgnoreAlreadyExists(err) != nil {
		return nil, fmt.Errorf("registering Node %s: %w", node.Name, err)
	}
	k.start(s)
	return k, nil
}

func newKubelet(kubeconfig, only string) (*Kubelet, error) {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return nil, err
	}
	config.QPS = -1
	k := &Kubelet{only: only}
	k.client, err = corev1client.NewForConfig(config)
	return k, err
}

// start runs the kubelet, and the further steps in each of its rounds. A step that fails is repeated in the next round.
func (k *Kubelet) start(s *Sandbox, steps ...func(context.Context)) {
	// The informers would complain whenever an API server is away.
	ctx, cancel := context.WithCancel(logr.NewContext(context.Background(), logr.Discard()))
	var running sync.WaitGroup
	k.Stop = func() { cancel(); running.Wait() }
	s.onClose(k.Stop)

	nodes, pods := fields.Everything(), fields.Everything()
	if k.only != "" {
		nodes, pods = fields.OneTermEqualSelector("metadata.name", k.only), fields.OneTermEqualSelector("spec.nodeName", k.only)
	}
	k.nodes, k.pods = k.watch(ctx, "nodes", &corev1.Node{}, nodes), k.watch(ctx, "pods", &corev1.Pod{}, pods)
	for _, step := range append(steps, k.syncNodes, k.syncPods) {
		running.Go(func() { wait.UntilWithContext(ctx, step, pollInterval) })
	}
}

func (k *Kubelet) watch(ctx context.Context, plural string, kind runtime.Object, selector fields.Selector) cache.Store {
	informer := cache.NewSharedInformer(cache.NewListWatchFromClient(k.client.RESTClient(), plural, metav1.NamespaceAll, selector), kind, 0)
	go informer.RunWithContext(ctx)
	return informer.GetStore()
}

func (k *Kubelet) serves(node *corev1.Node) bool {
	return (k.only != "" || node.Annotations[ownKubeletAnnotation] == "") && !slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status != corev1.ConditionTrue
	})
}

// syncNodes reports each new Node as ready, with room for all the pods of a large seed.
func (k *Kubelet) syncNodes(ctx context.Context) {
	for _, item := range k.nodes.List() {
		node := item.(*corev1.Node)
		if !k.serves(node) || len(node.Status.Allocatable) > 0 {
			continue
		}
		node = node.DeepCopy()
		node.Status.Capacity = corev1.ResourceList{
			corev1.ResourceCPU: resource.MustParse("1000"), corev1.ResourceMemory: resource.MustParse("4Ti"), corev1.ResourcePods: resource.MustParse("2000"),
		}
		node.Status.Allocatable = node.Status.Capacity
		node.Status.Conditions = append(
			slices.DeleteFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool { return c.Type == corev1.NodeReady }),
			corev1.NodeCondition{Type: corev1.NodeReady, Status: corev1.ConditionTrue, Reason: "KubeletReady", LastHeartbeatTime: metav1.Now(), LastTransitionTime: metav1.Now()})
		_, _ = k.client.Nodes().UpdateStatus(ctx, node, metav1.UpdateOptions{})
	}
}

func (k *Kubelet) syncPods(ctx context.Context) {
	runs := map[types.UID]*podRun{}
	for _, item := range k.pods.List() {
		pod := item.(*corev1.Pod)
		run := k.runs[pod.UID]
		if run == nil {
			run = &podRun{mounted: pod.Status.Phase == corev1.PodRunning}
		}
		runs[pod.UID] = run

		if node, found, _ := k.nodes.GetByKey(pod.Spec.NodeName); !found || !k.serves(node.(*corev1.Node)) {
			run.out = true
			continue
		}
		if run.out {
			run.out = false
			run.reboot()
		}
		if pod.DeletionTimestamp != nil {
			_ = k.client.Pods(pod.Namespace).Delete(ctx, pod.Name, metav1.DeleteOptions{GracePeriodSeconds: new(int64(0)), Preconditions: metav1.NewUIDPreconditions(string(pod.UID))})
			continue
		}
		if !run.mounted && time.Since(run.lastMount) > time.Second {
			run.mounted, run.lastMount = k.canMount(ctx, pod), time.Now()
		}
		if status := run.status(pod, k.behaviourOf); !equality.Semantic.DeepEqual(status, pod.Status) {
			pod = pod.DeepCopy()
			pod.Status = status
			_, _ = k.client.Pods(pod.Namespace).UpdateStatus(ctx, pod, metav1.UpdateOptions{})
		}
	}
	k.runs = runs
	k.podRounds.Add(1)
}

// awaitPodRound waits until the kubelet has begun and finished another look at all pods.
func (k *Kubelet) awaitPodRound(ctx context.Context) error {
	underWay := k.podRounds.Load() + 1
	return eventually(ctx, func(context.Context) error {
		if k.podRounds.Load() <= underWay {
			return errors.New("the kubelet has not looked at its pods again")
		}
		return nil
	})
}
