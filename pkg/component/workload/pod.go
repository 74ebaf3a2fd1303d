package workload

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	vpav1 "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/apis/autoscaling.k8s.io/v1"
)

// Mount is a volume together with its place in a container.
type Mount struct {
	Volume corev1.Volume
	At     corev1.VolumeMount
}

// ReadOnly mounts a volume read-only at dir.
func ReadOnly(name, dir string, source corev1.VolumeSource) Mount {
	return Mount{
		Volume: corev1.Volume{Name: name, VolumeSource: source},
		At:     corev1.VolumeMount{Name: name, MountPath: dir, ReadOnly: true},
	}
}

// SecretSource is a volume that holds every key of a Secret.
func SecretSource(name string) corev1.VolumeSource {
	return corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: name}}
}

// AddContainer adds a container to the pod, with the mounts and the volumes behind them.
func AddContainer(pod *corev1.PodSpec, container corev1.Container, mounts ...Mount) {
	for _, mount := range mounts {
		container.VolumeMounts = append(container.VolumeMounts, mount.At)
		if !slices.ContainsFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Volume.Name }) {
			pod.Volumes = append(pod.Volumes, mount.Volume)
		}
	}
	pod.Containers = append(pod.Containers, container)
}

// Unprivileged is the security context of a Linux container that needs nothing of its host.
func Unprivileged() *corev1.SecurityContext {
	const nonRoot = int64(65532)
	return &corev1.SecurityContext{
		AllowPrivilegeEscalation: new(false),
		Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		RunAsNonRoot:             new(true),
		RunAsUser:                new(nonRoot),
		RunAsGroup:               new(nonRoot),
	}
}

// Requests asks for CPU and memory and sets no limits.
func Requests(cpu, memory string) corev1.ResourceRequirements {
	return corev1.ResourceRequirements{Requests: corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse(cpu),
		corev1.ResourceMemory: resource.MustParse(memory),
	}}
}

// NodeNameEnv is a variable that holds the name of the pod's Node.
func NodeNameEnv(name string) corev1.EnvVar {
	return corev1.EnvVar{
		Name:      name,
		ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "spec.nodeName"}},
	}
}

// NodeAgent returns a DaemonSet in kube-system for every node of one operating system, whatever its taints.
func NodeAgent(name string, os corev1.OSName, selector map[string]string, template corev1.PodTemplateSpec) *appsv1.DaemonSet {
	pod := &template.Spec
	pod.PriorityClassName = "system-node-critical"
	pod.NodeSelector = map[string]string{corev1.LabelOSStable: string(os)}
	pod.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	if os == corev1.Linux {
		pod.SecurityContext = &corev1.PodSecurityContext{
			SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		}
	}
	for key, value := range selector {
		metav1.SetMetaDataLabel(&template.ObjectMeta, key, value)
	}

	return &appsv1.DaemonSet{
		ObjectMeta: SystemMeta(name, template.Labels),
		Spec: appsv1.DaemonSetSpec{
			RevisionHistoryLimit: new(int32(revisionHistoryLimit)),
			Selector:             &metav1.LabelSelector{MatchLabels: selector},
			Template:             template,
		},
	}
}

// Autoscaler scales the memory requests of the named containers of a Deployment or DaemonSet, and of no others.
func Autoscaler(name, kind string, target metav1.Object, containers ...string) *vpav1.VerticalPodAutoscaler {
	var policies []vpav1.ContainerResourcePolicy
	for _, container := range containers {
		policies = append(policies, vpav1.ContainerResourcePolicy{
			ContainerName:       container,
			ControlledValues:    new(vpav1.ContainerControlledValuesRequestsOnly),
			ControlledResources: &[]corev1.ResourceName{corev1.ResourceMemory},
		})
	}
	policies = append(policies, vpav1.ContainerResourcePolicy{
		ContainerName: vpav1.DefaultContainerResourcePolicy,
		Mode:          new(vpav1.ContainerScalingModeOff),
	})

	return &vpav1.VerticalPodAutoscaler{
		ObjectMeta: Meta(target.GetNamespace(), name, nil),
		Spec: vpav1.VerticalPodAutoscalerSpec{
			TargetRef: &autoscalingv1.CrossVersionObjectReference{
				APIVersion: appsv1.SchemeGroupVersion.String(),
				Kind:       kind,
				Name:       target.GetName(),
			},
			UpdatePolicy:   &vpav1.PodUpdatePolicy{UpdateMode: new(vpav1.UpdateModeInPlaceOrRecreate)},
			ResourcePolicy: &vpav1.PodResourcePolicy{ContainerPolicies: policies},
		},
	}
}
