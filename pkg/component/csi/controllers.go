package csi

import (
	"slices"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/workload"
)

// The shoot's ServiceAccounts that containers in the seed act as. The first three also name a Deployment.
const (
	diskController     = "csi-driver-controller-disk"
	fileController     = "csi-driver-controller-file"
	snapshotController = "csi-snapshot-controller"
	provisioner        = "csi-provisioner"
	attacher           = "csi-attacher"
	snapshotter        = "csi-snapshotter"
	resizer            = "csi-resizer"
)

const (
	// controllerHealthPort is where the liveness sidecar listens unless told otherwise.
	controllerHealthPort  = 9808
	controllerMetricsPort = 29604

	// flagNoConfigSecret keeps a driver to its config file. It would prefer a Secret in the shoot, through which the
	// shoot's owner could configure a program that runs in the seed.
	flagNoConfigSecret = "--cloud-config-secret-name="
)

var (
	clientFlags = []string{"--kubeconfig=" + workload.KubeconfigPath, "--kube-api-qps=100", "--kube-api-burst=200"}
	leaderFlags = []string{"--leader-election=true", "--leader-election-namespace=" + metav1.NamespaceSystem}
)

// ControllerValues configure the controllers.
type ControllerValues struct {
	component.ControlPlane
	Images Images
	// VMType is the cloud config's vmType.
	VMType string
	// VolumeAttributesClass turns on the feature gate of that name in the provisioner and the resizer.
	VolumeAttributesClass bool
	// ConvertRWCachingMode attaches disks of in-tree volumes with read-only in place of read-write caching.
	ConvertRWCachingMode bool
}

// Accounts names the shoot's ServiceAccounts for which the controllers need an access Secret.
func Accounts() []string {
	return []string{diskController, fileController, provisioner, attacher, snapshotter, resizer, snapshotController}
}

// Controllers returns the controllers of both drivers and the snapshot controller. They go to the seed.
func Controllers(values ControllerValues) []component.Object {
	disk := controller{
		name: diskController, kind: "disk", image: values.Images.Disk,
		// A disk can only be attached in its own zone.
		provisionerFlags: []string{"--strict-topology"},
	}
	if values.VMType == "vmss" {
		// Otherwise the driver takes every node for an instance of a uniform scale set.
		disk.driverFlags = append(disk.driverFlags, "--disable-avset-nodes=false")
	}
	if values.ConvertRWCachingMode {
		disk.driverFlags = append(disk.driverFlags, "--convert-rw-caching-mode-for-intree-pv=true")
	}
	file := controller{
		name: fileController, kind: "file", image: values.Images.File,
		driverFlags: []string{"--nodeid=dummy"},
	}

	objects := slices.Concat(disk.monitoring(values.Namespace), file.monitoring(values.Namespace))
	for _, deployment := range []*appsv1.Deployment{disk.deployment(values), file.deployment(values), snapshotDeployment(values)} {
		var containers []string
		for _, container := range deployment.Spec.Template.Spec.Containers {
			containers = append(containers, container.Name)
		}
		objects = append(objects,
			deployment,
			workload.DisruptionBudget(deployment),
			workload.Autoscaler(deployment.Name+"-vpa", "Deployment", deployment, containers...),
		)
	}
	return objects
}

// controller is what sets one driver's controller apart from the other's.
type controller struct {
	name, kind, image             string
	driverFlags, provisionerFlags []string
}

func (c controller) selector() map[string]string {
	return selector("controller-" + c.kind)
}

func (c controller) monitoring(namespace string) []component.Object {
	service := workload.MetricsService(namespace, c.name, c.selector(), controllerMetricsPort)
	prefix := "azure" + c.kind + "_csi_driver_"
	return []component.Object{service, workload.ServiceMonitor(service,
		prefix+"operations_total", prefix+"operation_duration_seconds_labeled_(bucket|sum|count)", "process_start_time_seconds",
	)}
}

// sidecar watches the shoot as its own account and calls the driver.
type sidecar struct {
	account, image, memory string
	flags                  []string
}

func (c controller) sidecars(values ControllerValues) []sidecar {
	provisionerGates := "--feature-gates=Topology=true"
	resizerFlags := []string{flagVerbosity, "--handle-volume-inuse-error=false"}
	if values.VolumeAttributesClass {
		provisionerGates += ",VolumeAttributesClass=true"
		resizerFlags = append(resizerFlags, "--feature-gates=VolumeAttributesClass=true")
	}

	return []sidecar{
		{provisioner, values.Images.Provisioner, "40Mi", append([]string{
			flagVerbosity, provisionerGates, "--timeout=120s", "--volume-name-prefix=pv-" + values.Namespace,
			"--default-fstype=ext4", "--extra-create-metadata=true",
		}, c.provisionerFlags...)},
		{attacher, values.Images.Attacher, "40Mi", []string{flagVerbosity, "--timeout=1200s", "--worker-threads=500"}},
		{snapshotter, values.Images.Snapshotter, "60Mi", []string{"--snapshot-name-prefix=" + values.Namespace}},
		{resizer, values.Images.Resizer, "50Mi", resizerFlags},
	}
}

func (c controller) deployment(values ControllerValues) *appsv1.Deployment {
	socket := writable("socket-dir", socketDir, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	probe := corev1.Probe{InitialDelaySeconds: 10, PeriodSeconds: 10, TimeoutSeconds: 3}
	flags := slices.Concat(clientFlags, []string{flagNoConfigSecret}, c.driverFlags)

	var pod corev1.PodSpec
	workload.AddContainer(&pod,
		driverContainer("azure-csi-driver", c.image, controllerHealthPort, controllerMetricsPort, probe, flags...),
		append(workload.CloudAccess(values.ControlPlane), socket, workload.ShootAccess(values.ControlPlane, c.name))...)
	for _, s := range c.sidecars(values) {
		workload.AddContainer(&pod,
			container("azure-"+s.account, s.image, s.memory, slices.Concat([]string{flagCSIAddress}, clientFlags, leaderFlags, s.flags)...),
			socket, workload.ShootAccess(values.ControlPlane, s.account))
	}
	workload.AddContainer(&pod, container("azure-csi-liveness-probe", values.Images.LivenessProbe, "40Mi", flagCSIAddress), socket)

	toAzure := map[string]string{v1beta1constants.LabelNetworkPolicyToPublicNetworks: v1beta1constants.LabelNetworkPolicyAllowed}
	deployment := workload.Controller(values.ControlPlane, c.name, c.selector(), toAzure, pod)
	// provider-azure runs one replica even in a highly available control plane, and seeds are sized for that.
	delete(deployment.Labels, resourcesv1alpha1.HighAvailabilityConfigType)
	return deployment
}

func snapshotDeployment(values ControllerValues) *appsv1.Deployment {
	var pod corev1.PodSpec
	workload.AddContainer(&pod,
		container("azure-"+snapshotController, values.Images.SnapshotController, "32Mi", slices.Concat(clientFlags, leaderFlags)...),
		workload.ShootAccess(values.ControlPlane, snapshotController))

	labels := map[string]string{v1beta1constants.LabelApp: snapshotController, v1beta1constants.LabelRole: "controller"}
	deployment := workload.Controller(values.ControlPlane, snapshotController, labels, nil, pod)
	// Pods start and volumes attach without it.
	deployment.Spec.Template.Spec.PriorityClassName = v1beta1constants.PriorityClassNameShootControlPlane200
	return deployment
}
