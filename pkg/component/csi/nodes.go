package csi

import (
	"fmt"
	"path"
	"slices"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	"github.com/gardener/gardener/pkg/utils"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/cloudconfig"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/workload"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

const (
	nodeConfigName = "cloud-provider-disk-config"
	kubeletDir     = "/var/lib/kubelet"
	nodeNameEnv    = "KUBE_NODE_NAME"
)

// NodeValues configure the node plugins.
type NodeValues struct {
	Kubernetes release.Minor
	Images     Images
	// CloudConfig is readable in the shoot, so it must hold no credentials.
	CloudConfig []byte
	// VolumeAttachLimit replaces the number of disks that a node reports it can take.
	VolumeAttachLimit *int64
	// ReservedDataDiskSlots is subtracted from the number of disks that a node's machine type can take.
	ReservedDataDiskSlots *int64
}

// Nodes returns the node plugins of both drivers, and the permissions of plugins and controllers. They go to the shoot.
func Nodes(values NodeValues) []component.Object {
	objects := []component.Object{&corev1.ConfigMap{
		ObjectMeta: workload.SystemMeta(nodeConfigName, nil),
		Data:       map[string]string{cloudconfig.SecretKey: string(values.CloudConfig)},
	}}
	disk := diskPlugin(values)
	for _, plugin := range []plugin{disk, filePlugin(values)} {
		objects = append(objects,
			workload.ServiceAccount(plugin.name()),
			workload.ClusterRoleBinding(rolePrefix+"csi-driver-"+plugin.kind, pluginRole, workload.Account(plugin.name())),
			plugin.daemonSet(values),
			workload.Annotate(
				&storagev1.CSIDriver{ObjectMeta: metav1.ObjectMeta{Name: plugin.driver}, Spec: plugin.spec},
				resourcesv1alpha1.DeleteOnInvalidUpdate, "true"),
		)
	}
	return slices.Concat(objects, permissions(), taintRemoval(disk.name()))
}

// plugin is what sets one driver's node plugin apart from the other's.
type plugin struct {
	kind, driver, image string
	// The ports are on the host's network.
	healthPort, metricsPort int32
	// The liveness sidecar waits driverTimeout seconds for the driver, and the kubelet probeTimeout for the sidecar.
	driverTimeout, probeTimeout int32
	flags                       []string
	mounts                      []workload.Mount
	spec                        storagev1.CSIDriverSpec
}

func diskPlugin(values NodeValues) plugin {
	image := values.Images[images.CSIDriverDisk]
	disk := plugin{
		kind: "disk", driver: DiskDriver, image: image.Image, healthPort: 29603, metricsPort: 29605,
		driverTimeout: 10, probeTimeout: 30,
		mounts: []workload.Mount{
			hostDir("sys-devices-dir", "/sys/bus/scsi/devices", "/sys/bus/scsi/devices", corev1.HostPathDirectory),
			hostDir("scsi-host-dir", "/sys/class/scsi_host", "/sys/class/scsi_host", corev1.HostPathDirectory),
		},
		spec: storagev1.CSIDriverSpec{
			AttachRequired: new(true),
			PodInfoOnMount: new(false),
			FSGroupPolicy:  new(storagev1.FileFSGroupPolicy),
		},
	}
	if limit := values.VolumeAttachLimit; limit != nil {
		disk.flags = append(disk.flags, fmt.Sprintf("--volume-attach-limit=%d", *limit))
	}
	if slots := values.ReservedDataDiskSlots; slots != nil && !image.Lacks.Contains(release.ReservedSlots) {
		disk.flags = append(disk.flags, fmt.Sprintf("--reserved-data-disk-slot-num=%d", *slots))
	}
	return disk
}

func filePlugin(values NodeValues) plugin {
	file := plugin{
		kind: "file", driver: FileDriver, image: values.Images[images.CSIDriverFile].Image, healthPort: 29613, metricsPort: 29615,
		driverTimeout: 3, probeTimeout: 10,
		spec: storagev1.CSIDriverSpec{
			AttachRequired:       new(false),
			PodInfoOnMount:       new(true),
			FSGroupPolicy:        new(storagev1.ReadWriteOnceWithFSTypeFSGroupPolicy),
			VolumeLifecycleModes: []storagev1.VolumeLifecycleMode{storagev1.VolumeLifecyclePersistent, storagev1.VolumeLifecycleEphemeral},
			// Without the pod's token, the driver skips the mount of a volume with workload identity and reports success.
			// The pod would then write to the node's own disk.
			TokenRequests:     []storagev1.TokenRequest{{Audience: "api://AzureADTokenExchange", ExpirationSeconds: new(int64(3600))}},
			RequiresRepublish: new(true),
		},
	}
	if values.Kubernetes >= release.TokenInSecrets {
		// The driver looks for the token only among the volume's attributes, and keeps it out of its log.
		file.spec.ServiceAccountTokenInSecrets = new(false)
	}
	return file
}

func (p plugin) name() string {
	return "csi-driver-node-" + p.kind
}

func (p plugin) daemonSet(values NodeValues) *appsv1.DaemonSet {
	hostSocketDir := path.Join(kubeletDir, "plugins", p.driver)
	socket := hostDir("plugin-dir", hostSocketDir, socketDir, corev1.HostPathDirectoryOrCreate)
	registry := hostDir("registration-dir", path.Join(kubeletDir, "plugins_registry"), "/registration", corev1.HostPathDirectoryOrCreate)
	devices := hostDir("device-dir", "/dev", "/dev", corev1.HostPathDirectory)
	kubelet := hostDir("kubelet-dir", kubeletDir, kubeletDir, corev1.HostPathDirectoryOrCreate)
	// What the driver mounts must become visible to the kubelet.
	kubelet.At.MountPropagation = new(corev1.MountPropagationBidirectional)
	config := workload.ReadOnly("cloud-provider-config", path.Dir(cloudconfig.FilePath), corev1.VolumeSource{
		ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: nodeConfigName}},
	})

	pod := corev1.PodSpec{HostNetwork: true, ServiceAccountName: p.name()}
	workload.AddContainer(&pod, p.container(), append([]workload.Mount{kubelet, socket, devices, config}, p.mounts...)...)
	workload.AddContainer(&pod, container("csi-node-driver-registrar", values.Images[images.CSINodeDriverRegistrar].Image, "32Mi",
		flagCSIAddress, flagVerbosity, "--kubelet-registration-path="+path.Join(hostSocketDir, path.Base(socketPath)),
	), socket, registry)
	workload.AddContainer(&pod, container("csi-liveness-probe", values.Images[images.CSILivenessProbe].Image, "32Mi",
		flagCSIAddress, flagVerbosity, fmt.Sprintf("--probe-timeout=%ds", p.driverTimeout), fmt.Sprintf("--health-port=%d", p.healthPort),
	), socket)

	return workload.NodeAgent(p.name(), corev1.Linux, selector("driver-"+p.kind), corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{
			// A new node takes no workload until the driver has registered on it.
			Labels: map[string]string{v1beta1constants.LabelNodeCriticalComponent: "true"},
			Annotations: map[string]string{
				v1beta1constants.AnnotationPrefixWaitForCSINode + "azure": p.driver,
				"checksum/configmap-" + nodeConfigName:                    utils.ComputeSHA256Hex(values.CloudConfig),
			},
		},
		Spec: pod,
	})
}

func (p plugin) container() corev1.Container {
	probe := corev1.Probe{InitialDelaySeconds: 30, PeriodSeconds: 30, TimeoutSeconds: p.probeTimeout}
	flags := append([]string{"--nodeid=$(" + nodeNameEnv + ")"}, p.flags...)

	driver := driverContainer("csi-driver", p.image, p.healthPort, p.metricsPort, probe, flags...)
	driver.Env = append(driver.Env, workload.NodeNameEnv(nodeNameEnv))
	driver.SecurityContext = &corev1.SecurityContext{Privileged: new(true)}
	return driver
}

func hostDir(name, onHost, inContainer string, kind corev1.HostPathType) workload.Mount {
	return writable(name, inContainer, corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: onHost, Type: &kind}})
}
