package qualify

import (
	"cmp"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// checkCompleteness checks that the shoot gets what it asked for. Without it, an empty output would pass the other checks.
func checkCompleteness(s *subject) {
	expect := func(what string, present, due bool) {
		if due && !present {
			s.failf("%s is missing", what)
		} else if present && !due {
			s.failf("%s should not be there", what)
		}
	}
	runs := func(name string) bool {
		return slices.ContainsFunc(s.programs, func(p program) bool { return p.name == name })
	}
	expect("the cloud-controller-manager", runs(images.CloudControllerManager), !s.keepsInTree())
	expect("the in-tree fork", runs(images.CloudControllerManagerInTree), s.keepsInTree())
	expect("the Linux cloud-node-manager", runs(images.CloudNodeManager), !s.keepsInTree())
	expect("the Windows cloud-node-manager", runs(images.CloudNodeManagerWindows), s.Windows != "")
	expect("the hostProcess DaemonSet", slices.ContainsFunc(s.workloads, workload.isHostProcess), s.Windows == shootv1alpha1.WindowsModeHostProcess)

	for _, protocol := range []corev1.Protocol{corev1.ProtocolTCP, corev1.ProtocolUDP} {
		expect("the egress Service for "+string(protocol), s.hasLoadBalancer(protocol), !s.network().natGateway)
	}
	expect("ConfigMap kubelet-acr-config", s.seed.find("ConfigMap", seedNamespace, "kubelet-acr-config") != nil,
		s.network().registryIdentity && s.Kubernetes.Minor < 30) // Later kubelets would not start with it.

	storage := s.Kubernetes.Minor >= release.Storage
	for _, driver := range []string{"disk", "file"} {
		expect("the "+driver+" CSI controller", s.seed.find("Deployment", seedNamespace, "csi-driver-controller-"+driver) != nil, storage)
		expect("the "+driver+" CSI node plugin", s.shoot.find("DaemonSet", metav1.NamespaceSystem, "csi-driver-node-"+driver) != nil, storage)
	}
	expect("the snapshot controller", s.seed.find("Deployment", seedNamespace, "csi-snapshot-controller") != nil, storage)
	expect("StorageClass default", s.shoot.find("StorageClass", "", "default") != nil, storage)
	expect("VolumeSnapshotClass default", s.shoot.find("VolumeSnapshotClass", "", "default") != nil, storage)
	if storage {
		checkDefaultClass(s)
	}

	for _, p := range s.programs {
		checkPurpose(s, p)
	}
}

// checkDefaultClass checks that exactly the requested class is the default. Without a default a claim stays pending, and of
// several the newest wins.
func checkDefaultClass(s *subject) {
	var marked []string
	for _, object := range s.shoot {
		if object.GetAnnotations()["storageclass.kubernetes.io/is-default-class"] == "true" {
			marked = append(marked, object.GetName())
		}
	}
	wanted := []string{cmp.Or(ptr.Deref(s.settings().Storage, shootv1alpha1.Storage{}).DefaultClass, "default")}
	if s.setting == commonSettings {
		wanted = nil // These settings leave it to the owner to mark a class.
	}
	if !slices.Equal(marked, wanted) {
		s.failf("the StorageClasses that are marked as the default should be %q, but are %q", wanted, marked)
	}
}

// checkPurpose demands the flags without which a program starts, but does the wrong thing.
func checkPurpose(s *subject, p program) {
	expect := func(flag string, want bool) {
		if value, _ := flagValue(p.args, flag); value != strconv.FormatBool(want) {
			s.failf("%s: --%s should be %t", p.where, flag, want)
		}
	}
	// A node that waits for routes which nobody creates never takes a pod.
	routes := !s.network().overlay
	if p.isControllerManager() {
		expect("configure-cloud-routes", routes)
		expect("use-service-account-credentials", true)
		for _, flag := range []string{"cloud-config", "kubeconfig", "cluster-name", "cluster-cidr"} {
			if value, _ := flagValue(p.args, flag); value == "" {
				s.failf("%s: --%s is missing", p.where, flag)
			}
		}
		return
	}
	expect("wait-routes", routes)
	if flag := newerSettings[s.setting].nodeManagerFlag; flag != "" {
		expect(flag, true)
	}
	if p.name == images.CloudNodeManagerWindows && s.Windows == shootv1alpha1.WindowsModeService {
		expect("windows-service", true)
	}
}

func (s *subject) hasLoadBalancer(protocol corev1.Protocol) bool {
	return slices.ContainsFunc(all[*corev1.Service](s.shoot), func(service *corev1.Service) bool {
		return service.Spec.Type == corev1.ServiceTypeLoadBalancer &&
			slices.ContainsFunc(service.Spec.Ports, func(port corev1.ServicePort) bool { return port.Protocol == protocol })
	})
}

func (w workload) isHostProcess() bool {
	context := w.pod.Spec.SecurityContext
	return context != nil && context.WindowsOptions != nil && isTrue(context.WindowsOptions.HostProcess)
}

func isTrue(value *bool) bool  { return value != nil && *value }
func isFalse(value *bool) bool { return value != nil && !*value }
