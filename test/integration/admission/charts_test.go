package admission_test

import (
	"context"
	"os"
	"path/filepath"

	"github.com/gardener/gardener/pkg/chartrenderer"
	"github.com/gardener/gardener/pkg/utils"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/version"
	vpav1 "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/apis/autoscaling.k8s.io/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("The charts", func() {
	It("lead the garden's API server and Prometheus to the pods", func() {
		objects := runtimeChart.render("")
		pods, service := find[*appsv1.Deployment](objects).Spec.Template, find[*corev1.Service](objects)

		Expect(pods.Spec.Containers[0].Args).To(ContainElements(
			"--webhook-config-url="+service.Name+"."+service.Namespace, "--webhook-config-server-port=10250", "--metrics-bind-address=:8080"))
		Expect(service.Spec.Ports).To(ConsistOf(
			And(HaveField("Port", int32(443)), HaveField("TargetPort.IntVal", int32(10250))),
			And(HaveField("Name", "metrics"), HaveField("TargetPort.IntVal", int32(8080))),
		))
		Expect(service.Annotations).To(Equal(map[string]string{
			"networking.resources.gardener.cloud/from-all-webhook-targets-allowed-ports":       `[{"protocol":"TCP","port":10250}]`,
			"networking.resources.gardener.cloud/from-all-garden-scrape-targets-allowed-ports": `[{"protocol":"TCP","port":8080}]`,
		}))
		Expect(pods.Labels).To(Equal(utils.MergeStringMaps(service.Spec.Selector, map[string]string{
			"networking.gardener.cloud/to-dns":                                             "allowed",
			"networking.resources.gardener.cloud/to-virtual-garden-kube-apiserver-tcp-443": "allowed",
		})))

		monitor := find[*monitoringv1.ServiceMonitor](objects)
		Expect(monitor.Labels).To(HaveKeyWithValue("prometheus", "garden"))
		Expect(monitor.Spec.Selector.MatchLabels).To(Equal(service.Labels))
	})

	It("keep the pods available, and give them no access to the runtime cluster", func() {
		objects := runtimeChart.render("")
		deployment := find[*appsv1.Deployment](objects)

		Expect(deployment.Labels).To(HaveKeyWithValue("high-availability-config.resources.gardener.cloud/type", "server"))
		Expect(deployment.Spec.Template.Spec.PriorityClassName).To(Equal("gardener-garden-system-400"))
		Expect(deployment.Spec.Template.Spec.AutomountServiceAccountToken).To(HaveValue(BeFalse()))
		Expect(find[*policyv1.PodDisruptionBudget](objects).Spec.Selector).To(Equal(deployment.Spec.Selector))
		Expect(find[*vpav1.VerticalPodAutoscaler](objects).Spec.TargetRef.Name).To(Equal(deployment.Name))
	})

	It("restart the pods when the configuration or the overwrite changes", func() {
		checksum := func(values string) string {
			return find[*appsv1.Deployment](runtimeChart.render(values)).Spec.Template.Annotations["checksum/config"]
		}
		Expect(checksum("")).NotTo(BeElementOf(checksum("config: {outOfTreeSince: '1.30'}"), checksum("imageVectorOverwrite: 'images: []'")))
	})

	It("take the overwrite as an object too", func() {
		files := find[*corev1.ConfigMap](runtimeChart.render("imageVectorOverwrite: {images: [{name: cloud-node-manager, tag: v1.34.2}]}"))
		Expect(files.Data).To(HaveKeyWithValue("images_overwrite.yaml", "images:\n- name: cloud-node-manager\n  tag: v1.34.2"))
	})

	It("work without gardener-operator, a VPA or Prometheus", func(ctx context.Context) {
		const values = "{kubeconfigSecretName: garden-access, vpa: {enabled: false}, metrics: {enableScraping: false}}"
		runtimeChart.withoutOperator().apply(ctx, values, client.DryRunAll)
		virtualChart.withoutOperator().apply(ctx, values, client.DryRunAll)

		objects := runtimeChart.withoutOperator().render(values)
		Expect(objects).NotTo(ContainElement(Or(BeAssignableToTypeOf(&vpav1.VerticalPodAutoscaler{}), BeAssignableToTypeOf(&monitoringv1.ServiceMonitor{}))))
		spec := find[*appsv1.Deployment](objects).Spec.Template.Spec
		Expect(spec.Containers[0].Env).To(ConsistOf(corev1.EnvVar{Name: "GARDEN_KUBECONFIG", Value: "/var/run/secrets/garden/kubeconfig"}))
		Expect(spec.Containers[0].VolumeMounts).To(ContainElement(corev1.VolumeMount{Name: "kubeconfig", MountPath: "/var/run/secrets/garden", ReadOnly: true}))

		objects = virtualChart.withoutOperator().render(values)
		own := find[*corev1.ServiceAccount](objects)
		Expect(find[*rbacv1.RoleBinding](objects).Subjects).To(ConsistOf(rbacv1.Subject{Kind: "ServiceAccount", Namespace: own.Namespace, Name: own.Name}))
	})

	DescribeTable("name the image",
		func(values, want string) {
			Expect(find[*appsv1.Deployment](runtimeChart.render(values)).Spec.Template.Spec.Containers[0].Image).To(HaveSuffix(want))
		},
		Entry("by tag", "image: {repository: registry.example.com/admission, tag: v2}", "registry.example.com/admission:v2"),
		Entry("by digest", "image: {repository: registry.example.com/admission, tag: 'sha256:0a'}", "registry.example.com/admission@sha256:0a"),
	)

	DescribeTable("refuse wrong values",
		func(values, field string) {
			_, err := runtimeChart.template(values)
			Expect(err).To(MatchError(And(ContainSubstring("schema"), ContainSubstring(field))))
		},
		Entry("a mode", "mode: owner", "mode"),
		Entry("a misspelt key", "imageVectorOverride: x", "imageVectorOverride"),
		Entry("a misspelt setting", "config: {pinnableVersion: []}", "pinnableVersion"),
		Entry("a minor that YAML turns into 1.3", "config: {outOfTreeSince: 1.30}", "outOfTreeSince"),
	)

	DescribeTable("render the same in gardener-operator's own Helm",
		func(c chart) {
			dir := GinkgoT().TempDir()
			Must(run(helm, "lint", "--strict", c.dir()))
			Must(run(helm, "package", c.dir(), "--destination", dir))
			archive := Must(os.ReadFile(Must(filepath.Glob(filepath.Join(dir, "*.tgz")))[0]))
			var values map[string]any
			Expect(yaml.Unmarshal([]byte(ownerValues+c.injected), &values)).To(Succeed())

			renderer := chartrenderer.NewWithServerVersion(&version.Info{GitVersion: "v1.34.3"})
			var objects []client.Object
			for _, manifest := range Must(renderer.RenderArchive(archive, "azure-cloud-provider", c.namespace, values)).AsSecretData() {
				objects = append(objects, Must(sandbox.Decode(manifest))...)
			}
			Expect(objects).To(ConsistOf(c.render(ownerValues)))
		},
		Entry("runtime", runtimeChart),
		Entry("virtual garden", virtualChart),
	)
})
