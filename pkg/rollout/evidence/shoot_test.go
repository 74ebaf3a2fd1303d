package evidence_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout/evidence"
)

func TestEvidence(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Evidence")
}

const oldImage, newImage = "example.com/image:old", "example.com/image:new"

var now = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

func minutesAgo(minutes time.Duration) metav1.Time {
	return metav1.NewTime(now.Add(-minutes * time.Minute))
}

// shoot holds the objects of a shoot that moved to newImage an hour ago, and was last looked at five minutes ago.
// The first workload of the image has one pod, in which all containers run. Its other workloads have none.
type shoot struct {
	question  rollout.Question
	container rollout.Container
	workload  evidence.Workload
	resource  resourcesv1alpha1.ManagedResource
	mode      shootv1alpha1.WindowsMode

	nodes                              []*corev1.Node
	apiServer                          appsv1.Deployment
	lease                              *coordinationv1.Lease
	refusals, egressEvents, userEvents []corev1.Event
	// silence is what the shoot's API server answers with.
	silence error
}

var errSilent = errors.New("timeout")

func newShoot(name string) *shoot {
	s := &shoot{
		question:  rollout.Question{Name: name, Image: newImage, Moved: minutesAgo(60).Time, Since: minutesAgo(5).Time, Grace: 5 * time.Minute, Now: now},
		container: rollout.Containers[name][0],
	}
	for _, containers := range rollout.Containers {
		for _, container := range containers {
			if container.Workload == s.container.Workload {
				s.workload.Template.Containers = append(s.workload.Template.Containers, corev1.Container{Name: container.Container, Image: newImage})
			}
		}
	}
	s.apiServerCameUp(minutesAgo(600))
	s.addPod()
	return s
}

func (s *shoot) observe() rollout.Observation {
	resources := map[string]*resourcesv1alpha1.ManagedResource{s.container.ManagedResource: &s.resource}
	return evidence.Shoot{Source: s, Resources: resources, WindowsMode: s.mode}.Observe(s.question)
}

func (s *shoot) apiServerCameUp(since metav1.Time) {
	s.apiServer.Status = appsv1.DeploymentStatus{AvailableReplicas: 1, Conditions: []appsv1.DeploymentCondition{
		{Type: appsv1.DeploymentAvailable, Status: corev1.ConditionTrue, LastTransitionTime: since},
	}}
}

func (s *shoot) applied(status gardencorev1beta1.ConditionStatus, reason string) {
	s.resource.Status.Conditions = []gardencorev1beta1.Condition{{Type: resourcesv1alpha1.ResourcesApplied, Status: status, Reason: reason, Message: "denied\nmore"}}
}

// keepOldImage leaves the workload and its pods as they were before the move.
func (s *shoot) keepOldImage() {
	s.workload.Template.Containers[0].Image = oldImage
	s.pod().holds(oldImage)
}

func (s *shoot) addNode() *corev1.Node {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("node-", len(s.nodes)), CreationTimestamp: minutesAgo(600)}}
	setReady(node, corev1.ConditionTrue, minutesAgo(600))
	s.nodes = append(s.nodes, node)
	return node
}

func setReady(node *corev1.Node, status corev1.ConditionStatus, since metav1.Time) {
	node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: status, LastTransitionTime: since}}
}

func joinsUninitialized(node *corev1.Node, when metav1.Time) {
	node.CreationTimestamp, node.Spec.Taints = when, []corev1.Taint{{Key: agentapi.UninitializedTaint}}
	setReady(node, corev1.ConditionFalse, when)
}

// addHost adds a Windows Node whose agent is alive, unless the report says otherwise.
func (s *shoot) addHost(report agentapi.Report) *corev1.Node {
	if report.TokenExpires.IsZero() {
		report.TokenExpires = now.Add(time.Hour)
	}
	node := s.addNode()
	node.Annotations = map[string]string{agentapi.ReportAnnotation: report.Encode()}
	return node
}

func (s *shoot) elect(pod string, when metav1.Time) {
	s.lease = &coordinationv1.Lease{Spec: coordinationv1.LeaseSpec{HolderIdentity: new(pod + "_1234"), AcquireTime: new(metav1.MicroTime(when))}}
}

func event(name, reason string, when metav1.Time) corev1.Event {
	return corev1.Event{InvolvedObject: corev1.ObjectReference{Namespace: "ns", Name: name}, Reason: reason, Message: "denied", FirstTimestamp: when, LastTimestamp: when}
}

// pod changes the container that holds the image, or the one that other names.
type pod struct {
	*corev1.Pod
	node      *corev1.Node
	container string
}

func (s *shoot) pod() pod { return pod{&s.workload.Pods[0], s.nodes[0], s.container.Container} }

func (s *shoot) addPod() pod {
	node := s.addNode()
	added := corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("pod-", len(s.workload.Pods)), CreationTimestamp: minutesAgo(50)}, Spec: *s.workload.Template.DeepCopy()}
	added.Spec.NodeName = node.Name
	added.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	for _, container := range added.Spec.Containers {
		added.Status.ContainerStatuses = append(added.Status.ContainerStatuses, corev1.ContainerStatus{
			Name: container.Name, Ready: true, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: minutesAgo(50)}},
		})
	}
	s.workload.Pods = append(s.workload.Pods, added)
	return pod{&s.workload.Pods[len(s.workload.Pods)-1], node, s.container.Container}
}

func (p pod) other(container string) pod { return pod{p.Pod, p.node, container} }

func (p pod) status() *corev1.ContainerStatus {
	return &p.Status.ContainerStatuses[slices.IndexFunc(p.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool { return c.Name == p.container })]
}

func (p pod) holds(image string) pod {
	p.Spec.Containers[slices.IndexFunc(p.Spec.Containers, func(c corev1.Container) bool { return c.Name == p.container })].Image = image
	return p
}

func (p pod) waits(reason string) pod {
	p.status().State, p.status().Ready = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason}}, false
	p.Status.Conditions[0].Status = corev1.ConditionFalse
	return p
}

// restarted has the container run again.
func (p pod) restarted(times int32, last metav1.Time) pod {
	p.status().RestartCount, p.status().State.Running.StartedAt = times, last
	p.status().LastTerminationState.Terminated = &corev1.ContainerStateTerminated{ExitCode: 2, Reason: "Error", FinishedAt: last}
	return p
}

func (p pod) crashLoops(times int32, last metav1.Time) pod {
	return p.restarted(times, last).waits("CrashLoopBackOff")
}

func (p pod) losesNode() {
	setReady(p.node, corev1.ConditionUnknown, minutesAgo(1))
	p.Status.Conditions[0].Status = corev1.ConditionFalse
}

func (s *shoot) Workload(workload rollout.Workload) (*evidence.Workload, error) {
	switch {
	case workload.InShoot() && s.silence != nil:
		return nil, s.silence
	case workload != s.container.Workload:
		return &evidence.Workload{WantsNoPod: workload.InShoot()}, nil
	}
	return &s.workload, nil
}

func (s *shoot) Node(_ rollout.Workload, name string) (*corev1.Node, error) {
	if i := slices.IndexFunc(s.nodes, func(node *corev1.Node) bool { return node.Name == name }); i >= 0 {
		return s.nodes[i], nil
	}
	return nil, nil
}

func (s *shoot) PodsOn(_ rollout.Workload, node string) ([]corev1.Pod, error) {
	return slices.DeleteFunc(slices.Clone(s.workload.Pods), func(pod corev1.Pod) bool { return pod.Spec.NodeName != node }), s.silence
}

func (s *shoot) JoiningNodes() (nodes []corev1.Node, err error) {
	for _, node := range s.nodes {
		nodes = append(nodes, *node)
	}
	return nodes, s.silence
}

func (s *shoot) WindowsNodes() ([]corev1.Node, error)              { return s.JoiningNodes() }
func (s *shoot) APIServer() (*appsv1.Deployment, error)            { return &s.apiServer, nil }
func (s *shoot) Refusals(rollout.Workload) ([]corev1.Event, error) { return s.refusals, s.silence }
func (s *shoot) Lease() (*coordinationv1.Lease, error)             { return s.lease, s.silence }
func (s *shoot) EgressEvents() ([]corev1.Event, error)             { return s.egressEvents, s.silence }
func (s *shoot) UserEvents() ([]corev1.Event, error)               { return s.userEvents, s.silence }
