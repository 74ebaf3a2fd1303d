package evidence

import (
	"cmp"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

// cannotStart maps the kubelet's reasons for a container that cannot start to the words for the status.
var cannotStart = map[string]string{
	"ErrImagePull":               "cannot be pulled",
	"ImagePullBackOff":           "cannot be pulled",
	"ErrImageNeverPull":          "cannot be pulled",
	"InvalidImageName":           "cannot be pulled",
	"ImageInspectError":          "cannot be pulled",
	"RegistryUnavailable":        "cannot be pulled",
	"SignatureValidationFailed":  "cannot be pulled",
	"CreateContainerConfigError": "cannot be created",
	"CreateContainerError":       "cannot be created",
}

func (l look) atPod(container rollout.Container, pod *corev1.Pod) rollout.Observation {
	if pod.Spec.NodeName == "" {
		return noEvidence("a pod of %s waits for a Node", container.Name)
	}
	status := statusOf(pod, container.Container)
	problem, exit := startProblem(status), l.recentExit(status)
	if exit == nil && isReady(pod) && status.Ready {
		return working()
	}

	// When a Node goes down, the statuses of its containers stay as they were, and only the pod is marked as not ready. So check
	// the Node before trusting them.
	node, err := l.Node(container.Workload, pod.Spec.NodeName)
	switch {
	case err != nil:
		return unreadable(container.Workload)
	case !l.inService(node):
		return noEvidence("a pod of %s is on a Node that is not ready", container.Name)
	case problem != "":
		return failing("container %s of %s %s", container.Container, container.Name, problem)
	case slices.ContainsFunc(pod.Status.ContainerStatuses, func(other corev1.ContainerStatus) bool { return startProblem(other) != "" }):
		return noEvidence("another container of %s cannot start", container.Name)
	case exit != nil:
		excuse := l.excuse(container, pod, node, exit)
		if excuse == "" {
			return failing("container %s of %s exits with code %d (%s)", container.Container, container.Name, exit.ExitCode, quote(cmp.Or(exit.Reason, "Error")))
		}
		if status.Ready && l.Now.Sub(l.outageEnd(status)) > l.settling() {
			return working()
		}
		return noEvidence("container %s of %s has restarted while %s", container.Container, container.Name, excuse)
	case status.Ready:
		return working()
	}
	return noEvidence("a pod of %s is starting", container.Name)
}

// excuse names an outage that explains a container's exit, if there was one.
func (l look) excuse(container rollout.Container, pod *corev1.Pod, node *corev1.Node, exit *corev1.ContainerStateTerminated) string {
	during := func(outageEnd time.Time) bool { return !exit.FinishedAt.After(outageEnd.Add(l.settling())) }

	// The runtime gives these reasons for a container that it has lost, as in a reboot.
	if exit.Reason == "Unknown" || exit.Reason == "ContainerStatusUnknown" || during(readyCondition(node).LastTransitionTime.Time) {
		return "its Node was out"
	}
	if during(l.apiServerOutageEnd()) {
		return "the shoot's API server was away"
	}
	if cause := failedFirst(container, pod); cause != nil && during(l.outageEnd(*cause)) {
		return "container " + cause.Name + " was failing"
	}
	return ""
}

// apiServerOutageEnd returns when the shoot's API server last became available. It returns the current time during an outage, and
// zero if it is unknown.
func (l look) apiServerOutageEnd() time.Time {
	deployment, err := l.APIServer()
	if err != nil || deployment == nil {
		return time.Time{}
	}
	if deployment.Status.AvailableReplicas == 0 {
		return l.Now
	}
	for _, condition := range deployment.Status.Conditions {
		if condition.Type == appsv1.DeploymentAvailable && condition.Status == corev1.ConditionTrue {
			return condition.LastTransitionTime.Time
		}
	}
	return time.Time{}
}

// outageEnd returns when a container began to run again, or the current time if it is not running.
func (l look) outageEnd(status corev1.ContainerStatus) time.Time {
	if running := status.State.Running; running != nil {
		return running.StartedAt.Time
	}
	return l.Now
}

// failedFirst returns the container whose exit may have caused this one's, or nil.
//
// Every CSI sidecar needs the driver's socket, and the driver needs the sidecar that answers its liveness probe. Of these two,
// the one that has failed more often is blamed, or else the one that failed earlier. The failure of any other container does not
// spread.
func failedFirst(container rollout.Container, pod *corev1.Pod) *corev1.ContainerStatus {
	driver := statusOf(pod, containerOf(container.Workload, images.CSIDriverDisk, images.CSIDriverFile))
	probe := statusOf(pod, containerOf(container.Workload, images.CSILivenessProbe))
	probeWasFirst := lastExit(probe) != nil && (lastExit(driver) == nil ||
		cmp.Or(cmp.Compare(probe.RestartCount, driver.RestartCount), lastExit(driver).FinishedAt.Compare(lastExit(probe).FinishedAt.Time)) > 0)

	switch {
	case container.Container == driver.Name && probeWasFirst:
		return &probe
	case container.Container == driver.Name, container.Container == probe.Name && probeWasFirst, lastExit(driver) == nil:
		return nil
	}
	return &driver
}

// containerOf returns the container of a workload that holds one of the named images, or "".
func containerOf(workload rollout.Workload, names ...string) string {
	for _, name := range names {
		for _, container := range rollout.Containers[name] {
			if container.Workload == workload {
				return container.Container
			}
		}
	}
	return ""
}

// recentExit returns the container's last exit, unless an earlier look has counted it and the container runs again.
func (l look) recentExit(status corev1.ContainerStatus) *corev1.ContainerStateTerminated {
	exit := lastExit(status)
	if exit != nil && status.State.Running != nil && exit.FinishedAt.Time.Before(l.Since.Truncate(time.Second)) {
		return nil
	}
	return exit
}

func lastExit(status corev1.ContainerStatus) *corev1.ContainerStateTerminated {
	return cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated)
}

func startProblem(status corev1.ContainerStatus) string {
	if status.State.Waiting == nil {
		return ""
	}
	return cannotStart[status.State.Waiting.Reason]
}

// statusOf returns the zero value for a container that the kubelet has not reported.
func statusOf(pod *corev1.Pod, container string) corev1.ContainerStatus {
	for _, status := range pod.Status.ContainerStatuses {
		if status.Name == container {
			return status
		}
	}
	return corev1.ContainerStatus{}
}

func isReady(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(condition corev1.PodCondition) bool {
		return condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue
	})
}
