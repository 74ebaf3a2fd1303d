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
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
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
)

var (
	// noConfigSecretFlags keep a driver to its config file. It would prefer a Secret in the shoot, through which the
	// shoot's owner could configure a program that runs in the seed. Older releases take an empty name for the default
	// one, so they are sent to a namespace that cannot exist.
	noConfigSecretFlags = []string{"--cloud-config-secret-name=", "--cloud-config-secret-namespace=no/such/namespace"}

	leaderFlags = []string{"--leader-election=true", "--leader-election-namespace=" + metav1.NamespaceSystem}
)

func clientFlags(image images.Choice) []string {
	flags := []string{"--kubeconfig=" + workload.KubeconfigPath}
	if image.Lacks.Contains(release.ClientLimits) {
		return flags
	}
	return append(flags, "--kube-api-qps=100", "--kube-api-burst=200")
}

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
	disk, file := diskControllerOf(values), fileControllerOf(values)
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
	name, kind string
	image      images.Choice
	env        []corev1.EnvVar

	driverFlags, provisionerFlags, snapshotterFlags, resizerFlags []string
}

// diskControllerOf has the timeouts of upstream's manifests, except that it waits longer for a new disk.
func diskControllerOf(values ControllerValues) controller {
	disk := controller{
		name: diskController, kind: "disk", image: values.Images[images.CSIDriverDisk],
		// A disk can only be attached in its own zone.
		provisionerFlags: []string{"--timeout=120s", "--strict-topology"},
		// The copy of a snapshot to another region takes minutes.
		snapshotterFlags: []string{"--timeout=1200s"},
		resizerFlags:     []string{"--timeout=240s"},
	}
	if values.VMType == "vmss" {
		// Otherwise the driver takes every node for an instance of a uniform scale set.
		disk.driverFlags = append(disk.driverFlags, "--disable-avset-nodes=false")
	}
	if values.ConvertRWCachingMode && !disk.image.Lacks.Contains(release.CachingConversion) {
		disk.driverFlags = append(disk.driverFlags, "--convert-rw-caching-mode-for-intree-pv=true")
	}
	return disk
}

// fileControllerOf has the timeouts of upstream's manifests.
func fileControllerOf(values ControllerValues) controller {
	return controller{
		name: fileController, kind: "file", image: values.Images[images.CSIDriverFile],
		driverFlags: []string{"--nodeid=dummy"},
		// The driver clones a share with azcopy, which would otherwise size itself by the CPUs of the seed's node.
		env: []corev1.EnvVar{
			{Name: "AZCOPY_CONCURRENCY_VALUE", Value: "10"},
			{Name: "AZCOPY_CONCURRENT_FILES", Value: "20"},
			{Name: "AZCOPY_BUFFER_GB", Value: "1"},
		},
		// The driver waits up to 19 minutes for such a clone.
		provisionerFlags: []string{"--timeout=1200s"},
		resizerFlags:     []string{"--timeout=120s"},
	}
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
	account string
	image   images.Choice
	memory  string
	flags   []string
}

func (c controller) sidecars(values ControllerValues) []sidecar {
	// A release that uses the API of later Kubernetes versions would wait for that API for ever.
	getsAttributesGate := func(name string) bool {
		return values.VolumeAttributesClass && !values.Images[name].Lacks.Contains(release.AttributesClassBeta)
	}
	provisionerGates := "--feature-gates=Topology=true"
	if getsAttributesGate(images.CSIProvisioner) {
		provisionerGates += ",VolumeAttributesClass=true"
	}
	resizerFlags := []string{flagVerbosity, "--handle-volume-inuse-error=false"}
	if getsAttributesGate(images.CSIResizer) {
		resizerFlags = append(resizerFlags, "--feature-gates=VolumeAttributesClass=true")
	}

	return []sidecar{
		{provisioner, values.Images[images.CSIProvisioner], "40Mi", append([]string{
			flagVerbosity, provisionerGates, "--volume-name-prefix=pv-" + values.Namespace, "--default-fstype=ext4", "--extra-create-metadata=true",
		}, c.provisionerFlags...)},
		{attacher, values.Images[images.CSIAttacher], "40Mi", []string{flagVerbosity, "--timeout=1200s", "--worker-threads=500"}},
		{snapshotter, values.Images[images.CSISnapshotter], "60Mi", append([]string{"--snapshot-name-prefix=" + values.Namespace}, c.snapshotterFlags...)},
		{resizer, values.Images[images.CSIResizer], "50Mi", append(resizerFlags, c.resizerFlags...)},
	}
}

func (c controller) deployment(values ControllerValues) *appsv1.Deployment {
	socket := writable("socket-dir", socketDir, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	probe := corev1.Probe{InitialDelaySeconds: 30, PeriodSeconds: 30, TimeoutSeconds: 10}
	flags := slices.Concat(clientFlags(c.image), noConfigSecretFlags, c.driverFlags)
	driver := driverContainer("azure-csi-driver", c.image.Image, controllerHealthPort, controllerMetricsPort, probe, flags...)
	driver.Env = append(driver.Env, c.env...)

	var pod corev1.PodSpec
	workload.AddContainer(&pod, driver, append(workload.CloudAccess(values.ControlPlane), socket, workload.ShootAccess(values.ControlPlane, c.name))...)
	for _, s := range c.sidecars(values) {
		workload.AddContainer(&pod,
			container("azure-"+s.account, s.image.Image, s.memory, slices.Concat([]string{flagCSIAddress}, clientFlags(s.image), leaderFlags, s.flags)...),
			socket, workload.ShootAccess(values.ControlPlane, s.account))
	}
	workload.AddContainer(&pod,
		container("azure-csi-liveness-probe", values.Images[images.CSILivenessProbe].Image, "40Mi", flagCSIAddress, "--probe-timeout=3s"), socket)

	toAzure := map[string]string{v1beta1constants.LabelNetworkPolicyToPublicNetworks: v1beta1constants.LabelNetworkPolicyAllowed}
	deployment := workload.Controller(values.ControlPlane, c.name, c.selector(), toAzure, pod)
	// provider-azure runs one replica even in a highly available control plane, and seeds are sized for that.
	delete(deployment.Labels, resourcesv1alpha1.HighAvailabilityConfigType)
	return deployment
}

func snapshotDeployment(values ControllerValues) *appsv1.Deployment {
	image := values.Images[images.CSISnapshotController]
	var pod corev1.PodSpec
	workload.AddContainer(&pod,
		container("azure-"+snapshotController, image.Image, "32Mi", slices.Concat(clientFlags(image), leaderFlags)...),
		workload.ShootAccess(values.ControlPlane, snapshotController))

	labels := map[string]string{v1beta1constants.LabelApp: snapshotController, v1beta1constants.LabelRole: "controller"}
	deployment := workload.Controller(values.ControlPlane, snapshotController, labels, nil, pod)
	// Pods start and volumes attach without it.
	deployment.Spec.Template.Spec.PriorityClassName = v1beta1constants.PriorityClassNameShootControlPlane200
	return deployment
}
