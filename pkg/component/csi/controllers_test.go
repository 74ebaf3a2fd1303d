package csi_test

import (
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/validation"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/csi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// shortImages returns images that are named disk, file, provisioner and so on.
func shortImages() csi.Images {
	short := csi.Images{}
	for _, name := range images.StorageNames() {
		short[name] = images.Choice{Image: strings.TrimPrefix(strings.TrimPrefix(name, "csi-"), "driver-")}
	}
	return short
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
		values = csi.ControllerValues{Images: shortImages(), VMType: "standard", ControlPlane: component.ControlPlane{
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

	DescribeTable("leave out the flags that a release lacks, and no others",
		func(name string, lacks release.CSIFeatures, dropped ...string) {
			values.ConvertRWCachingMode, values.VolumeAttributesClass = true, true
			before := flags()
			values.Images[name] = images.Choice{Image: values.Images[name].Image, Lacks: lacks}
			after := flags()
			Expect(slices.DeleteFunc(before, func(flag string) bool { return slices.Contains(after, flag) })).To(ConsistOf(dropped))
		},
		Entry(nil, images.CSIDriverDisk, release.ClientLimits,
			"csi-driver-controller-disk disk --kube-api-qps=100", "csi-driver-controller-disk disk --kube-api-burst=200"),
		Entry(nil, images.CSIDriverDisk, release.CachingConversion, "csi-driver-controller-disk disk --convert-rw-caching-mode-for-intree-pv=true"),
		Entry(nil, images.CSISnapshotController, release.ClientLimits,
			"csi-snapshot-controller snapshot-controller --kube-api-qps=100", "csi-snapshot-controller snapshot-controller --kube-api-burst=200"),
		Entry(nil, images.CSIProvisioner, release.AttributesClassBeta,
			"csi-driver-controller-disk provisioner --feature-gates=Topology=true,VolumeAttributesClass=true",
			"csi-driver-controller-file provisioner --feature-gates=Topology=true,VolumeAttributesClass=true"),
		Entry(nil, images.CSIResizer, release.AttributesClassBeta,
			"csi-driver-controller-disk resizer --feature-gates=VolumeAttributesClass=true",
			"csi-driver-controller-file resizer --feature-gates=VolumeAttributesClass=true"),
	)

	It("wait for slow snapshots, resizes and clones", func() {
		Expect(slices.DeleteFunc(flags(), func(flag string) bool { return !strings.Contains(flag, " --timeout=") })).To(ConsistOf(
			"csi-driver-controller-disk provisioner --timeout=120s",
			"csi-driver-controller-disk attacher --timeout=1200s",
			"csi-driver-controller-disk snapshotter --timeout=1200s",
			"csi-driver-controller-disk resizer --timeout=240s",
			"csi-driver-controller-file provisioner --timeout=1200s",
			"csi-driver-controller-file attacher --timeout=1200s",
			"csi-driver-controller-file resizer --timeout=120s",
		))
	})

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

	DescribeTable("take no cloud config from the shoot, even if the release ignores an empty name", func(index int) {
		args := deployments()[index].Spec.Template.Spec.Containers[0].Args
		Expect(args).To(ContainElement("--cloud-config-secret-name="))

		var flag string
		Expect(args).To(ContainElement(MatchRegexp("^--cloud-config-secret-namespace=."), &flag))
		_, namespace, _ := strings.Cut(flag, "=")
		Expect(validation.ValidateNamespaceName(namespace, false)).NotTo(BeEmpty(), "the shoot's owner could create that namespace")
	}, Entry("for disks", 0), Entry("for files", 1))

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
