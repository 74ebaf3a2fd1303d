// Package csi runs the Azure Disk and Azure File CSI drivers: their controllers and the snapshot controller in the
// seed, and their node plugins in the shoot.
//
// Names, selectors and role references equal those of gardener-extension-provider-azure, so that either extension
// can adopt the other's objects in place.
package csi

import (
	"fmt"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/cloudconfig"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/workload"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
)

// The names under which the drivers register.
const (
	DiskDriver = "disk.csi.azure.com"
	FileDriver = "file.csi.azure.com"
)

const (
	socketDir  = "/csi"
	socketPath = socketDir + "/csi.sock"

	flagEndpoint   = "--endpoint=unix://" + socketPath
	flagCSIAddress = "--csi-address=" + socketPath
	flagVerbosity  = "--v=5"

	healthPortName = "healthz"
)

// Images are the drivers and the sidecars that Kubernetes provides for them, by their names in the vector.
// Each gets only the flags that its release has.
type Images = map[string]images.Choice

func selector(role string) map[string]string {
	return map[string]string{v1beta1constants.LabelApp: "csi", v1beta1constants.LabelRole: role}
}

// container runs as its image's user, since the driver and its sidecars share a socket that the driver owns.
func container(name, image, memory string, args ...string) corev1.Container {
	return corev1.Container{
		Name:            name,
		Image:           image,
		ImagePullPolicy: corev1.PullIfNotPresent,
		Args:            args,
		Resources:       corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse(memory)}},
		SecurityContext: &corev1.SecurityContext{AllowPrivilegeEscalation: new(false)},
	}
}

// driverContainer is restarted when the liveness sidecar, which listens on healthPort, gets no answer from it.
func driverContainer(name, image string, healthPort, metricsPort int32, probe corev1.Probe, args ...string) corev1.Container {
	probe.HTTPGet = &corev1.HTTPGetAction{Path: "/healthz", Port: intstr.FromString(healthPortName)}
	probe.FailureThreshold = 5

	flags := []string{flagEndpoint, flagVerbosity, fmt.Sprintf("--metrics-address=0.0.0.0:%d", metricsPort)}
	driver := container(name, image, "50Mi", append(flags, args...)...)
	driver.Env = []corev1.EnvVar{{Name: "AZURE_CREDENTIAL_FILE", Value: cloudconfig.FilePath}}
	driver.Ports = []corev1.ContainerPort{
		{Name: healthPortName, ContainerPort: healthPort, Protocol: corev1.ProtocolTCP},
		{Name: workload.MetricsPortName, ContainerPort: metricsPort, Protocol: corev1.ProtocolTCP},
	}
	driver.LivenessProbe = &probe
	return driver
}

func writable(name, dir string, source corev1.VolumeSource) workload.Mount {
	mount := workload.ReadOnly(name, dir, source)
	mount.At.ReadOnly = false
	return mount
}
