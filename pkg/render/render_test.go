package render_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan/placeholder"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

var _ = Describe("All", func() {
	var (
		operator plan.Operator
		shoot    *gardencorev1beta1.Shoot
		running  render.Runtime
	)

	BeforeEach(func() {
		operator = plan.Operator{Images: images.BuiltIn()}
		running = render.Runtime{ServerCertificateSecret: "certificate"}
		shoot = &gardencorev1beta1.Shoot{ObjectMeta: metav1.ObjectMeta{Namespace: "garden-team", Name: "dev"}}
		shoot.Spec.Region = "westeurope"
		shoot.Spec.DNS = &gardencorev1beta1.DNS{Domain: new("dev.example.com")}
	})

	resources := func(version, settings string) []render.ManagedResource {
		GinkgoHelper()
		shoot.Spec.Kubernetes.Version = version
		shoot.Spec.Extensions = []gardencorev1beta1.Extension{{Type: "azure-cloud-provider", ProviderConfig: &runtime.RawExtension{
			Raw: []byte(`{"apiVersion": "azure-cloud-provider.extensions.gardener.cloud/v1alpha1", "kind": "ShootConfig"` + settings + `}`),
		}}}
		input, err := placeholder.Input(shoot)
		Expect(err).NotTo(HaveOccurred())
		p, err := plan.For(operator, input)
		Expect(err).NotTo(HaveOccurred())
		Expect(p.WindowsRefusal).To(Succeed())
		resources := render.ControlPlane(p, running)
		if p.WindowsVariant != nil {
			resources = append(resources, render.Windows(p.WindowsVariant))
		}
		return resources
	}
	const hostProcess = `, "cloudNodeManager": {"windows": {"mode": "HostProcess"}}`
	windowsResources := func() []render.ManagedResource {
		return slices.DeleteFunc(resources("1.34.3", hostProcess), func(r render.ManagedResource) bool { return r.Name != render.ShootWindows })
	}

	DescribeTable("equals the golden file, which UPDATE_GOLDEN=1 rewrites",
		func(file, outOfTreeSince, version, settings string) {
			operator.Config.OutOfTreeSince = outOfTreeSince
			var manifests strings.Builder
			for _, resource := range resources(version, settings) {
				if resource.Name == render.ShootCRDs {
					continue // upstream's, and the same for every version
				}
				for _, object := range resource.Objects {
					manifest, err := yaml.Marshal(object)
					Expect(err).NotTo(HaveOccurred())
					fmt.Fprintf(&manifests, "--- # %s\n%s", resource.Name, manifest)
				}
			}
			path := filepath.Join("testdata", file)
			if os.Getenv("UPDATE_GOLDEN") != "" {
				Expect(os.WriteFile(path, []byte(manifests.String()), 0o644)).To(Succeed())
			}
			Expect(os.ReadFile(path)).To(WithTransform(func(golden []byte) string { return string(golden) }, Equal(manifests.String())))
		},
		Entry(nil, "1.22-in-tree.yaml", "1.23", "1.22.4", ""),
		Entry(nil, "1.31-hostprocess.yaml", "", "1.31.4", hostProcess),
		Entry(nil, "1.33.yaml", "", "1.33.4", ""),
		Entry(nil, "1.35-service.yaml", "", "1.35.1", `, "cloudNodeManager": {"windows": {"mode": "Service"}}`),
		Entry(nil, "1.37-hostprocess.yaml", "", "1.37.0", hostProcess),
	)

	DescribeTable("groups the objects",
		func(version, settings string, names ...string) {
			var got []string
			for _, resource := range resources(version, settings) {
				got = append(got, strings.TrimPrefix(resource.Name, "extension-"))
			}
			Expect(got).To(Equal(names))
		},
		Entry("without storage before 1.32", "1.31.4", "", "controlplane-configuration-seed", "controlplane-seed", "controlplane-shoot"),
		Entry("with storage and Windows", "1.32.3", hostProcess, "controlplane-configuration-seed", "controlplane-seed", "controlplane-shoot",
			"controlplane-shoot-crds", "controlplane-storageclasses", "azure-cloud-provider-windows"),
	)

	It("scales every Deployment to zero in hibernation", func() {
		running.ScaledDown = true
		Expect(all[*appsv1.Deployment](resources("1.34.3", ""))).To(And(HaveLen(4), HaveEach(HaveField("Spec.Replicas", HaveValue(BeZero())))))
	})

	It("passes the shoot's settings to each program", func() {
		rendered := resources("1.31.4", `, "cloudControllerManager": {"verbosity": 4},
			"cloudNodeManager": {"verbosity": 0, "betaTopologyLabels": true, "windows": {"mode": "HostProcess"}}`)

		Expect(all[*appsv1.Deployment](rendered)[0].Spec.Template.Spec.Containers[0].Command).To(ContainElement("--v=4"))
		Expect(all[*appsv1.DaemonSet](rendered)).To(And(HaveLen(2), HaveEach(HaveField("Spec.Template.Spec.Containers", ConsistOf(
			HaveField("Command", ContainElements("--v=0", "--enable-deprecated-beta-topology-labels=true", "--wait-routes=true")))))))
	})

	It("neither creates routes nor waits for them where the owner has turned them off", func() {
		shoot.Spec.Networking = &gardencorev1beta1.Networking{Type: new("cilium"), ProviderConfig: &runtime.RawExtension{Raw: []byte(`{"overlay": {"enabled": true}}`)}}
		rendered := resources("1.31.4", hostProcess+`, "cloudControllerManager": {"routes": false}`)

		Expect(all[*appsv1.Deployment](rendered)[0].Spec.Template.Spec.Containers[0].Command).To(ContainElement("--configure-cloud-routes=false"))
		Expect(all[*appsv1.DaemonSet](rendered)).To(HaveEach(HaveField("Spec.Template.Spec.Containers", ConsistOf(
			HaveField("Command", ContainElement("--wait-routes=false"))))))
	})

	It("gives a disk driver from an overwrite only the flags that its release has", func() {
		diskFlags := func() []string {
			return all[*appsv1.Deployment](resources("1.34.3", ""))[1].Spec.Template.Spec.Containers[0].Args
		}
		Expect(diskFlags()).To(ContainElement("--kube-api-qps=100"))

		path := filepath.Join(GinkgoT().TempDir(), "overwrite.yaml")
		Expect(os.WriteFile(path, []byte("images: [{name: csi-driver-disk, tag: v1.34.3}]"), 0o600)).To(Succeed())
		var err error
		operator.Images, err = images.Load(path)
		Expect(err).NotTo(HaveOccurred())
		Expect(diskFlags()).NotTo(ContainElement(HavePrefix("--kube-api-")))
	})

	It("binds no cluster-admin", func() {
		Expect(all[*rbacv1.ClusterRoleBinding](resources("1.34.3", hostProcess))).To(HaveEach(HaveField("RoleRef.Name", Not(Equal("cluster-admin")))))
	})

	It("starts the Windows program directly, with a bound token and no Secret", func() {
		operator.Config.Windows.Executable = "Windows/System32/cloud-node-manager.exe"
		windows := windowsResources()
		pod := all[*appsv1.DaemonSet](windows)[0].Spec.Template.Spec

		Expect(pod.Containers[0].Command).To(Equal([]string{
			`%CONTAINER_SANDBOX_MOUNT_POINT%\Windows\System32\cloud-node-manager.exe`,
			"--node-name=$(NODE_NAME)",
			"--wait-routes=true",
			`--kubeconfig=%CONTAINER_SANDBOX_MOUNT_POINT%\cnm-access\kubeconfig`,
		}))
		Expect(pod.HostNetwork).To(BeTrue())
		Expect(pod.Volumes).To(ConsistOf(HaveField("Projected.Sources", ContainElement(HaveField("ServiceAccountToken", Not(BeNil()))))))
		Expect(all[*corev1.Secret](windows)).To(BeEmpty())
	})

	It("restarts the Windows pods at each step of a CA rotation, and not in between", func() {
		template := func() corev1.PodTemplateSpec { return all[*appsv1.DaemonSet](windowsResources())[0].Spec.Template }
		before := template()
		rotation := &gardencorev1beta1.CARotation{LastInitiationTime: new(metav1.Unix(1800000000, 0))}
		shoot.Status.Credentials = &gardencorev1beta1.ShootCredentials{Rotation: &gardencorev1beta1.ShootCredentialsRotation{CertificateAuthorities: rotation}}

		for _, rotation.Phase = range []gardencorev1beta1.CredentialsRotationPhase{gardencorev1beta1.RotationPreparing, gardencorev1beta1.RotationCompleting} {
			after := template()
			Expect(after).To(And(Not(Equal(before)), Equal(template())))
			before = after
		}
	})

	It("deploys no pod to Windows nodes in Service mode", func() {
		Expect(all[*appsv1.DaemonSet](resources("1.34.3", `, "cloudNodeManager": {"windows": {"mode": "Service"}}`))).
			To(HaveEach(HaveField("Spec.Template.Spec.NodeSelector", HaveKeyWithValue("kubernetes.io/os", "linux"))))
	})
})

func all[T component.Object](resources []render.ManagedResource) (found []T) {
	for _, resource := range resources {
		for _, object := range resource.Objects {
			if typed, ok := object.(T); ok {
				found = append(found, typed)
			}
		}
	}
	return found
}
