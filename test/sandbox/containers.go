package sandbox

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Behaviour is what a container does under the stand-in kubelet.
type Behaviour struct {
	unpullable bool
	up, down   time.Duration
}

var (
	// Works is the behaviour of every image that no test has named.
	Works = Behaviour{}
	// FailsToPull keeps a pod pending. A container that has started already is not affected.
	FailsToPull = Behaviour{unpullable: true}
	// CrashLoops is ready for one second in four.
	CrashLoops = CrashLoop(time.Second, 3*time.Second)
)

// CrashLoop is ready for up, crashes, and starts again after down. With an up of 0 it is never ready.
func CrashLoop(up, down time.Duration) Behaviour { return Behaviour{up: up, down: down} }

type imageRule struct {
	namespace, text string
	behaviour       Behaviour
}

// SetImage decides what containers do whose image holds the text, also those that run already. The latest call that
// matches wins.
func (k *Kubelet) SetImage(text string, behaviour Behaviour) {
	k.SetImageIn(metav1.NamespaceAll, text, behaviour)
}

// SetImageIn is SetImage for one namespace.
func (k *Kubelet) SetImageIn(namespace, text string, behaviour Behaviour) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.rules = append(k.rules, imageRule{namespace, text, behaviour})
}

func (k *Kubelet) behaviourOf(namespace, image string) Behaviour {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, rule := range slices.Backward(k.rules) {
		if strings.Contains(image, rule.text) && (rule.namespace == metav1.NamespaceAll || rule.namespace == namespace) {
			return rule.behaviour
		}
	}
	return Works
}

// podRun is what the kubelet remembers of a pod.
type podRun struct {
	mounted    bool
	lastMount  time.Time
	containers map[string]*containerRun
}

type containerRun struct {
	// since is when it last started or crashed, and zero before its first start.
	since   time.Time
	running bool
	crashes int32
}

// status moves the containers on, and returns what the pod's status should be.
func (r *podRun) status(pod *corev1.Pod, behaviourOf func(namespace, image string) Behaviour) corev1.PodStatus {
	if r.containers == nil {
		r.containers = map[string]*containerRun{}
	}
	status := *pod.Status.DeepCopy()
	status.Phase, status.ContainerStatuses = corev1.PodRunning, nil
	ready := corev1.ConditionTrue
	for _, container := range pod.Spec.Containers {
		run := r.containers[container.Name]
		if run == nil {
			run = &containerRun{}
			r.containers[container.Name] = run
		}
		state := waiting("ContainerCreating")
		if r.mounted {
			state = run.advance(behaviourOf(pod.Namespace, container.Image))
		}
		if run.since.IsZero() {
			status.Phase = corev1.PodPending
		}
		if !run.running {
			ready = corev1.ConditionFalse
		}
		status.ContainerStatuses = append(status.ContainerStatuses, corev1.ContainerStatus{
			Name: container.Name, Image: container.Image, State: state, Ready: run.running, RestartCount: run.crashes,
		})
	}

	for _, kind := range []corev1.PodConditionType{corev1.ContainersReady, corev1.PodReady} {
		condition := corev1.PodCondition{Type: kind, Status: ready, LastTransitionTime: metav1.Now()}
		if i := slices.IndexFunc(status.Conditions, func(c corev1.PodCondition) bool { return c.Type == kind }); i < 0 {
			status.Conditions = append(status.Conditions, condition)
		} else if status.Conditions[i].Status != ready {
			status.Conditions[i] = condition
		}
	}
	return status
}

func (c *containerRun) advance(behaviour Behaviour) corev1.ContainerState {
	if c.since.IsZero() && behaviour.unpullable {
		return waiting("ImagePullBackOff")
	}
	if !c.running && time.Since(c.since) >= behaviour.down {
		c.running, c.since = true, time.Now()
	}
	if c.running && behaviour.down > 0 && time.Since(c.since) >= behaviour.up {
		c.running, c.since = false, time.Now()
		c.crashes++
	}
	if !c.running {
		return waiting("CrashLoopBackOff")
	}
	return corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(c.since).Rfc3339Copy()}}
}

func waiting(reason string) corev1.ContainerState {
	return corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason}}
}
