package sandbox

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Behaviour is what a container does under the stand-in kubelet.
type Behaviour struct {
	unpullable bool
	stuck      bool
	up, down   time.Duration
}

var (
	// Works is the behaviour of every image that no test has named.
	Works = Behaviour{}
	// FailsToPull keeps a pod pending. A container that has started already is not affected.
	FailsToPull = Behaviour{unpullable: true}
	// NeverStarts keeps a pod pending with no error, as happens when a volume cannot be mounted.
	NeverStarts = Behaviour{stuck: true}
	// CrashLoops makes a container crash again and again, so that it is ready for one second in four.
	CrashLoops = CrashLoop(time.Second, 3*time.Second)
)

// CrashLoop returns a behaviour in which a container is ready for the duration up, exits with code 2, and starts again
// after the duration down. If up is 0, the container is never ready.
func CrashLoop(up, down time.Duration) Behaviour { return Behaviour{up: up, down: down} }

type imageRule struct {
	namespace, text string
	behaviour       Behaviour
}

// SetImage sets the behaviour of every container whose image reference contains the text, including those that already
// run. If several calls match an image, the latest one wins.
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
	mounted bool
	// out is set while its Node is not ready.
	out        bool
	lastMount  time.Time
	containers map[string]*containerRun
}

type containerRun struct {
	// started is zero before its first start.
	started  time.Time
	running  bool
	restarts int32
	// ended and endedAt tell of the end of its last run.
	ended   *corev1.ContainerStateTerminated
	endedAt time.Time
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
		state := waiting("ContainerCreating", "")
		if r.mounted {
			state = run.advance(container.Image, behaviourOf(pod.Namespace, container.Image))
		}
		if run.started.IsZero() {
			status.Phase = corev1.PodPending
		}
		if !run.running {
			ready = corev1.ConditionFalse
		}
		status.ContainerStatuses = append(status.ContainerStatuses, corev1.ContainerStatus{
			Name: container.Name, Image: container.Image, State: state, Ready: run.running, Started: new(run.running),
			RestartCount: run.restarts, LastTerminationState: corev1.ContainerState{Terminated: run.ended},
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

// reboot ends the containers as a kubelet finds them after a loss of power.
func (r *podRun) reboot() {
	for _, container := range r.containers {
		if container.running {
			container.end(255, "Unknown")
		}
	}
}

func (c *containerRun) advance(image string, behaviour Behaviour) corev1.ContainerState {
	if c.started.IsZero() && behaviour.unpullable {
		return waiting("ImagePullBackOff", fmt.Sprintf("Back-off pulling image %q", image))
	}
	if c.started.IsZero() && behaviour.stuck {
		return waiting("ContainerCreating", "")
	}
	if c.started.IsZero() {
		c.running, c.started = true, time.Now()
	} else if !c.running && time.Since(c.endedAt) >= behaviour.down {
		c.running, c.started = true, time.Now()
		c.restarts++
	}
	if c.running && behaviour.down > 0 && time.Since(c.started) >= behaviour.up {
		c.end(2, "Error")
	}
	if !c.running {
		return waiting("CrashLoopBackOff", fmt.Sprintf("back-off %s restarting failed container", behaviour.down))
	}
	return corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: inSeconds(c.started)}}
}

func (c *containerRun) end(exitCode int32, reason string) {
	c.running, c.endedAt = false, time.Now()
	c.ended = &corev1.ContainerStateTerminated{ExitCode: exitCode, Reason: reason, StartedAt: inSeconds(c.started), FinishedAt: inSeconds(c.endedAt)}
}

// inSeconds rounds as the API server does, so that an unchanged status is not written again.
func inSeconds(t time.Time) metav1.Time { return metav1.NewTime(t).Rfc3339Copy() }

func waiting(reason, message string) corev1.ContainerState {
	return corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
}
