package csi_test

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/csi"
)

var images = csi.Images{
	Disk: "disk", File: "file", Provisioner: "provisioner", Attacher: "attacher", Resizer: "resizer", Snapshotter: "snapshotter",
	SnapshotController: "snapshot-controller", LivenessProbe: "liveness", NodeDriverRegistrar: "registrar",
}

func all[T component.Object](objects []component.Object) []T {
	var found []T
	for _, object := range objects {
		if typed, ok := object.(T); ok {
			found = append(found, typed)
		}
	}
	return found
}

// secretsOf maps each container to the Secrets that it mounts.
func secretsOf(pod corev1.PodSpec) map[string][]string {
	secrets := map[string][]string{}
	for _, container := range pod.Containers {
		for _, mount := range container.VolumeMounts {
			volume := pod.Volumes[slices.IndexFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })]
			if volume.Secret != nil {
				secrets[container.Name] = append(secrets[container.Name], volume.Secret.SecretName)
			}
			if volume.Projected != nil {
				for _, source := range volume.Projected.Sources {
					secrets[container.Name] = append(secrets[container.Name], source.Secret.Name)
				}
			}
		}
	}
	return secrets
}

var _ = Describe("The controllers", func() {
	var values csi.ControllerValues

	BeforeEach(func() {
		values = csi.ControllerValues{Images: images, VMType: "standard", ControlPlane: component.ControlPlane{
			Namespace: "shoot--a--b", Replicas: 1, GenericKubeconfigSecret: "kubeconfig", CloudConfigSecret: "config",
		}}
	})

	deployments := func() []*appsv1.Deployment { return all[*appsv1.Deployment](csi.Controllers(values)) }

	flags := func() []string {
		var found []string
		for _, deployment := range deployments() {
			for _, container := range deployment.Spec.Template.Spec.Containers {
				for _, flag := range container.Args {
					found = append(found, deployment.Name+" "+container.Image+" "+flag)
				}
			}
		}
		return found
	}

	DescribeTable("pass a setting to the containers that know it, and to no others",
		func(set func(), added ...string) {
			before := flags()
			set()
			Expect(slices.DeleteFunc(flags(), func(flag string) bool { return slices.Contains(before, flag) })).To(ConsistOf(added))
		},
		Entry("flexible scale sets", func() { values.VMType = "vmss" },
			"csi-driver-controller-disk disk --disable-avset-nodes=false"),
		Entry("caching mode", func() { values.ConvertRWCachingMode = true },
			"csi-driver-controller-disk disk --convert-rw-caching-mode-for-intree-pv=true"),
		Entry("volume attributes classes", func() { values.VolumeAttributesClass = true },
			"csi-driver-controller-disk provisioner --feature-gates=Topology=true,VolumeAttributesClass=true",
			"csi-driver-controller-file provisioner --feature-gates=Topology=true,VolumeAttributesClass=true",
			"csi-driver-controller-disk resizer --feature-gates=VolumeAttributesClass=true",
			"csi-driver-controller-file resizer --feature-gates=VolumeAttributesClass=true"),
	)

	It("give Azure's credentials to the driver alone, and each container its own token", func() {
		values.WorkloadIdentitySecret = "cloudprovider"

		Expect(secretsOf(deployments()[1].Spec.Template.Spec)).To(Equal(map[string][]string{
			"azure-csi-driver":      {"config", "cloudprovider", "kubeconfig", "shoot-access-csi-driver-controller-file"},
			"azure-csi-provisioner": {"kubeconfig", "shoot-access-csi-provisioner"},
			"azure-csi-attacher":    {"kubeconfig", "shoot-access-csi-attacher"},
			"azure-csi-snapshotter": {"kubeconfig", "shoot-access-csi-snapshotter"},
			"azure-csi-resizer":     {"kubeconfig", "shoot-access-csi-resizer"},
		}))
	})

	It("use every account, and each is bound in the shoot", func() {
		var mounted []string
		for _, deployment := range deployments() {
			for _, secrets := range secretsOf(deployment.Spec.Template.Spec) {
				mounted = append(mounted, secrets...)
			}
		}
		bindings := all[*rbacv1.ClusterRoleBinding](csi.Nodes(csi.NodeValues{}))

		Expect(csi.Accounts()).To(HaveLen(7))
		for _, account := range csi.Accounts() {
			Expect(mounted).To(ContainElement("shoot-access-" + account))
			Expect(bindings).To(ContainElement(HaveField("Subjects", ConsistOf(HaveField("Name", account)))))
		}
	})

	It("take no cloud config from the shoot", func() {
		Expect(flags()).To(ContainElements(
			"csi-driver-controller-disk disk --cloud-config-secret-name=", "csi-driver-controller-file file --cloud-config-secret-name=",
		))
	})

	DescribeTable("are scraped under provider-azure's names", func(index int, kind string) {
		name, objects := "csi-driver-controller-"+kind, csi.Controllers(values)
		pod := deployments()[index].Spec.Template
		service, monitor := all[*corev1.Service](objects)[index], all[*monitoringv1.ServiceMonitor](objects)[index]

		Expect(pod.Spec.Containers[0].Args).To(ContainElement("--metrics-address=0.0.0.0:29604"))
		Expect(service.Name).To(Equal(name))
		Expect(service.Annotations).To(HaveKeyWithValue(
			"networking.resources.gardener.cloud/from-all-scrape-targets-allowed-ports", `[{"port":29604,"protocol":"TCP"}]`))
		Expect(service.Spec).To(And(
			HaveField("ClusterIP", "None"),
			HaveField("Selector", map[string]string{"app": "csi", "role": "controller-" + kind}),
			HaveField("Selector", deployments()[index].Spec.Selector.MatchLabels),
			HaveField("Ports", ConsistOf(And(HaveField("Name", "metrics"), HaveField("TargetPort.IntVal", int32(29604))))),
		))
		Expect(monitor).To(And(
			HaveField("Name", "shoot-"+name),
			HaveField("Labels", HaveKeyWithValue("prometheus", "shoot")),
			HaveField("Spec.Selector.MatchLabels", service.Labels),
			HaveField("Spec.Endpoints", ConsistOf(HaveField("Port", "metrics"))),
		))
		kept := MatchRegexp(monitor.Spec.Endpoints[0].MetricRelabelConfigs[0].Regex)
		prefix := "azure" + kind + "_csi_driver_"
		Expect([]string{prefix + "operations_total", prefix + "operation_duration_seconds_labeled_bucket", "process_start_time_seconds"}).To(HaveEach(kept))
		Expect("go_goroutines").NotTo(kept)
	}, Entry(nil, 0, "disk"), Entry(nil, 1, "file"))

	It("all scale down with the control plane", func() {
		values.Replicas = 0

		Expect(deployments()).To(And(HaveLen(3), HaveEach(HaveField("Spec.Replicas", HaveValue(BeZero())))))
	})
})
