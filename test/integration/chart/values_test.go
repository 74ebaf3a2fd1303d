package chart_test

import (
	"context"
	"strings"

	"github.com/gardener/gardener/pkg/resourcemanager/controller/garbagecollector/references"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

func podOf(objects []client.Object) *corev1.Pod {
	GinkgoHelper()
	template := only[*appsv1.Deployment](objects).Spec.Template
	return &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
}

// mounted returns the text of a file in the chart's ConfigMaps.
func mounted(objects []client.Object, file string) string {
	GinkgoHelper()
	return only[*corev1.ConfigMap](objects, HaveField("Data", HaveKey(file))).Data[file]
}

func asValue(key string, value any) string {
	GinkgoHelper()
	return string(Must(yaml.Marshal(map[string]any{key: value})))
}

var _ = Describe("Values", func() {
	digest := "sha256:" + strings.Repeat("ab", 32)

	It("default to an add-on", func() {
		objects := render()

		Expect(podOf(objects).Spec.Containers[0].Args).To(ContainElement("--disable-controllers=controlplane"))
		Expect(kinds(objects)).To(ConsistOf("ServiceAccount", "Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding", "ConfigMap", "ConfigMap",
			"Deployment", "PodDisruptionBudget", "VerticalPodAutoscaler", "Service", "ScrapeConfig", "PrometheusRule"))
		Expect(podOf(objects).Spec.Containers[0].Image).To(Equal("registry.example.com/" + name + ":" + strings.TrimSpace(read("VERSION"))))
	})

	DescribeTable("are refused by name", func(values, field string) {
		Expect(template(name, values)).Error().To(MatchError(And(ContainSubstring("specifications of the schema"), ContainSubstring(field))))
	},
		Entry("a mode in the wrong case", "mode: owner", "mode"),
		Entry("a mode that YAML reads as false", "mode: Off", "mode"),
		Entry("a misspelt key", "imageVectorOverride: x", "imageVectorOverride"),
		Entry("provider-azure's switch", "disableControllers: [controlplane]", "disableControllers"),
		Entry("a misspelt field of the config", "config: {pinableVersions: []}", "pinableVersions"),
		Entry("a minor that has lost its zero", "config: {outOfTreeSince: 1.30}", "outOfTreeSince"),
		Entry("the same in an overwrite", "imageVectorOverwrite: {images: [{name: a, targetVersion: 1.30}]}", "targetVersion"),
		Entry("an overwrite with no images key", "imageVectorOverwrite: [{name: a}]", "imageVectorOverwrite"),
		Entry("a tag in the repository", "image: {repository: 'example.com/a:v1'}", "repository"),
		Entry("a soak that is no duration", "config: {rollout: {soak: soon}}", "soak"),
		Entry("negative canaries", "config: {rollout: {canaries: -1}}", "canaries"),
		Entry("no workers", "concurrentSyncs: 0", "concurrentSyncs"),
	)

	DescribeTable("name the image", func(tag, suffix string) {
		objects := render("image: {repository: 'localhost:5000/a/b', tag: '" + tag + "'}")
		Expect(podOf(objects).Spec.Containers[0].Image).To(Equal("localhost:5000/a/b" + suffix))
	},
		Entry("by tag", "v1.2.3", ":v1.2.3"),
		Entry("by digest", digest, "@"+digest),
		Entry("by both", "v1.2.3@"+digest, ":v1.2.3@"+digest),
	)

	DescribeTable("turn parts off", func(values string, gone ...string) {
		Expect(kinds(render())).To(ConsistOf(append(kinds(render(values)), gone...)))
	},
		Entry(nil, "vpa: {enabled: false}", "VerticalPodAutoscaler"),
		Entry(nil, "alerts: {enabled: false}", "ScrapeConfig", "PrometheusRule"),
		Entry(nil, "metrics: {enableScraping: false}", "Service", "ScrapeConfig", "PrometheusRule", "ConfigMap"),
	)

	It("from gardener-operator make a standby, so that a runtime cluster that is a seed has no second writer", func() {
		objects := render("mode: Owner", fromOperator)

		Expect(podOf(objects).Spec.PriorityClassName).To(Equal("gardener-garden-system-200"))
		Expect(podOf(objects).Spec.Containers[0].Args).To(ContainElement("--disable-controllers=controlplane,extension"))
		Expect(kinds(objects)).NotTo(ContainElement(BeElementOf("ClusterRole", "PrometheusRule")))
	})

	It("from a starting self-hosted shoot move the ports", func() {
		objects := render(fromStartingSelfHostedShoot)

		Expect(podOf(objects).Spec.Containers[0].Args).To(ContainElements("--metrics-bind-address=:40001", "--health-bind-address=:40002"))
		Expect(podOf(objects).Spec.Containers[0].Ports).To(ConsistOf(
			corev1.ContainerPort{Name: "metrics", ContainerPort: 40001}, corev1.ContainerPort{Name: "health", ContainerPort: 40002}))
		Expect(kinds(objects)).NotTo(ContainElement("PrometheusRule"))
	})

	Describe("for the operator's files", func() {
		It("take all of example/config.yaml, and the manual's overwrite as an object", func() {
			_, asObject := documentedValues()
			objects := render("config:\n  "+strings.ReplaceAll(read("example/config.yaml"), "\n", "\n  "), asObject)

			Expect(mounted(objects, "config.yaml")).To(MatchYAML(read("example/config.yaml")))
			operator := Must(plan.LoadOperator("", Must(sb.WriteFile("overwrite.yaml", []byte(mounted(objects, "overwrite.yaml"))))))
			Expect(operator.Images.Applied()).To(ConsistOf(HaveSuffix("the repository registry.example.com/azure/cloud-node-manager on Kubernetes 1.30")))
		})

		It("keep text as it is", func() {
			const text = "  images: []\r\n---\nkind: Secret # {{ .Values }} \"é\" <\\>\t\n\n"
			Expect(mounted(render(asValue("imageVectorOverwrite", text)), "overwrite.yaml")).To(Equal(text))
		})

		DescribeTable("replace the pods when they change", func(before, after string) {
			Expect(podOf(render(before)).Spec.Volumes).NotTo(Equal(podOf(render(after)).Spec.Volumes))
		},
			Entry("config", "{}", "config: {outOfTreeSince: '1.23'}"),
			Entry("overwrite", "imageVectorOverwrite: a", "imageVectorOverwrite: b"),
		)

		It("are safe from Gardener's garbage collector while in use", func() {
			asText, _ := documentedValues()
			deployment := only[*appsv1.Deployment](render(asText))
			injected := deployment.DeepCopy()
			Expect(references.InjectAnnotations(injected)).To(Succeed())

			Expect(deployment.Annotations).To(HaveLen(2))
			Expect(deployment).To(Equal(injected))
		})

		It("leave the pod ready, with the reason in its log, if the program refuses them", func(ctx context.Context) {
			install(ctx, "config: {pinnableVersions: [latest]}")
			refusing := startPod(ctx, Must(seed.StartProxy()))
			DeferCleanup(refusing.Stop)

			Expect(refusing.Log()).To(ContainSubstring(`pinnableVersions[0]: \"latest\" is not the tag of a release`))
			Expect(refusing.metrics(ctx)).To(ContainSubstring("config_refused 1"))
		})
	})
})
