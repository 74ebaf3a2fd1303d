package evidence

import (
	"slices"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

// Workload is what a Deployment and a DaemonSet have in common.
type Workload struct {
	Template corev1.PodSpec
	// Updated is set if all its pods were made from the Template.
	Updated bool
	// WantsNoPod is set for a DaemonSet that matches no Node.
	WantsNoPod bool
	// Refusal says why a Deployment's pods cannot be created.
	Refusal string
	Pods    []corev1.Pod
}

// OfDeployment describes a Deployment, without its pods.
func OfDeployment(deployment *appsv1.Deployment) *Workload {
	status := deployment.Status
	workload := &Workload{
		Template: deployment.Spec.Template.Spec,
		Updated:  status.ObservedGeneration == deployment.Generation && status.UpdatedReplicas > 0 && status.UpdatedReplicas == status.Replicas,
	}
	for _, condition := range status.Conditions {
		if condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue && condition.Reason == ReasonFailedCreate {
			workload.Refusal = condition.Message
		}
	}
	return workload
}

// OfDaemonSet describes a DaemonSet, without its pods.
func OfDaemonSet(daemonSet *appsv1.DaemonSet) *Workload {
	status := daemonSet.Status
	current := status.ObservedGeneration == daemonSet.Generation
	return &Workload{
		Template:   daemonSet.Spec.Template.Spec,
		Updated:    current && status.UpdatedNumberScheduled > 0 && status.UpdatedNumberScheduled == status.CurrentNumberScheduled,
		WantsNoPod: current && status.DesiredNumberScheduled == 0,
	}
}

// ReasonFailedCreate is the reason that Kubernetes' controllers give when a pod is refused.
const ReasonFailedCreate = "FailedCreate"

func (l look) atWorkload(container rollout.Container) rollout.Observation {
	workload, err := l.Workload(container.Workload)
	if err != nil {
		return unreadable(container.Workload)
	}
	if workload == nil {
		workload = &Workload{}
	}
	pods, others := l.split(container, workload, workload.Pods)

	observation := l.judge(container, workload, pods)
	if l.Name == images.CloudControllerManager {
		observation = l.withLoadBalancers(observation, pods)
	}
	observation.Others = others
	return observation
}

func (l look) judge(container rollout.Container, workload *Workload, pods []corev1.Pod) rollout.Observation {
	name, resource := container.Name, l.Resources[container.ManagedResource]
	switch {
	case workload.WantsNoPod:
		return unused("no Node would run " + name)
	case resource == nil:
		return noEvidence("%s is not deployed", name)
	case managedresource.Ignored(resource):
		return noEvidence("the ManagedResource %s is ignored", container.ManagedResource)
	case imageIn(workload.Template, container) != l.Image:
		// Check the condition's reason and not its status, because the reason stays while gardener-resource-manager retries.
		applied := v1beta1helper.GetCondition(resource.Status.Conditions, resourcesv1alpha1.ResourcesApplied)
		if applied != nil && applied.Reason == resourcesv1alpha1.ConditionApplyFailed {
			return failing("%s cannot be applied: %s", name, quote(applied.Message))
		}
		return noEvidence("%s has not been applied yet", name)
	case len(pods) == 0:
		return l.withoutPods(container, workload)
	}

	var ballots []rollout.Observation
	for i := range pods {
		ballots = append(ballots, l.atPod(container, &pods[i]))
	}
	if !container.InShoot() {
		return merge(ballots)
	}
	observation := vote(ballots)
	if l.isNodeManager() && observation.Health != shootv1alpha1.HealthFailing && l.leavesNodeTainted(container, workload) {
		return keepsTaint(name)
	}
	return observation
}

// withoutPods judges a workload that has no pod with the image. It fails only if the API server refuses its pods.
func (l look) withoutPods(container rollout.Container, workload *Workload) rollout.Observation {
	refusal := workload.Refusal
	if container.InShoot() {
		events, err := l.Refusals(container.Workload)
		if err != nil {
			return unreadable(container.Workload)
		}
		if event := latest(events, l.Moved, ReasonFailedCreate); event != nil {
			refusal = event.Message
		}
	}
	if refusal != "" {
		return failing("the pods of %s are refused: %s", container.Name, quote(refusal))
	}
	return noEvidence("%s has no pod with the image yet", container.Name)
}

// split returns the pods that hold the image, and the other references that still run.
func (l look) split(container rollout.Container, workload *Workload, all []corev1.Pod) (pods []corev1.Pod, others []string) {
	// A webhook may have rewritten the reference in the pods, so all pods of a fully updated workload count as having the image.
	allHoldIt := workload.Updated && imageIn(workload.Template, container) == l.Image
	for _, pod := range all {
		switch image := imageIn(pod.Spec, container); {
		case pod.DeletionTimestamp != nil || pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded:
		case image == l.Image || allHoldIt:
			pods = append(pods, pod)
		case statusOf(&pod, container.Container).State.Running != nil:
			others = append(others, image)
		}
	}
	return pods, distinct(others)
}

func imageIn(pod corev1.PodSpec, container rollout.Container) string {
	i := slices.IndexFunc(pod.Containers, func(c corev1.Container) bool { return c.Name == container.Container })
	if i < 0 {
		return ""
	}
	return pod.Containers[i].Image
}

const shootIsSilent = "the shoot's API server does not answer"

func unreadable(workload rollout.Workload) rollout.Observation {
	if workload.InShoot() {
		return noEvidence(shootIsSilent)
	}
	return noEvidence("the pods of %s cannot be read; the extension's log says why", workload.Name)
}
