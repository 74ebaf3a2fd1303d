package cnm

import (
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/workload"
)

// LinuxName is the name of the Linux DaemonSet and of the objects around it.
const LinuxName = "cloud-node-manager"

// LinuxExecutable is looked for in the image's PATH.
const LinuxExecutable = "cloud-node-manager"

// LinuxValues configures the Linux DaemonSet.
type LinuxValues struct {
	Values
	// Autoscale adds a VerticalPodAutoscaler.
	Autoscale bool
}

// Linux returns the objects for Linux nodes.
func Linux(values LinuxValues) []component.Object {
	container := values.container(LinuxExecutable)
	container.SecurityContext = workload.Unprivileged()

	daemonSet := workload.NodeAgent(LinuxName, corev1.Linux, selector(LinuxName), corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{
			Labels:      map[string]string{v1beta1constants.LabelNodeCriticalComponent: "true"},
			Annotations: map[string]string{"cluster-autoscaler.kubernetes.io/daemonset-pod": "true"},
		},
		Spec: corev1.PodSpec{
			ServiceAccountName: LinuxName,
			HostNetwork:        true, // the pod network starts only after the node is initialised
			Containers:         []corev1.Container{container},
		},
	})

	objects := append(values.identity(LinuxName, corev1.Linux), daemonSet)
	if values.Autoscale {
		objects = append(objects, workload.Autoscaler(LinuxName, "DaemonSet", daemonSet, containerName))
	}
	return objects
}
