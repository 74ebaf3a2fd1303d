package chart_test

import (
	"context"
	"errors"
	"strings"

	"github.com/gardener/gardener/pkg/resourcemanager/controller/garbagecollector/references"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	configv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/config/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// refusedByProgram breaks the skew policy, which the chart does not know.
const refusedByProgram = "imageVectorOverwrite: {images: [{name: cloud-controller-manager, tag: v1.35.2, targetVersion: 1.34.x}]}"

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
		Entry("a misspelt key of a toleration", "tolerations: [{keys: a}]", "keys"),
		Entry("an annotation that is no text", "podAnnotations: {a: true}", "podAnnotations"),
	)

	DescribeTable("of the config are judged as the program judges them", func(config, refusedField string) {
		_, byChart := template(name, "config: {"+config+"}")
		file := "{apiVersion: " + configv1alpha1.APIVersion + ", kind: ControllerConfiguration, " + config + "}"
		_, byProgram := plan.LoadOperator(Must(sb.WriteFile("config.yaml", []byte(file))), "")

		if refusedField == "" {
			Expect(errors.Join(byChart, byProgram)).To(Succeed())
			return
		}
		Expect([]error{byChart, byProgram}).To(HaveEach(MatchError(And(ContainSubstring(refusedField+": "), Not(ContainSubstring("made-up"))))))
	},
		Entry(nil, "outOfTreeSince: v1.30.0, pinnableVersions: [v1.0.5, v1.34.13-2], windows: {executable: 'a\\b.exe'}", ""),
		Entry(nil, "rollout: {soak: 1.5h0m, approved: ['localhost:5000/a/b_c:v1@"+digest+"']}, deniedImages: ['a.example/b@"+digest+"']", ""),
		Entry(nil, "outOfTreeSince: '1.3'", "outOfTreeSince"),
		Entry(nil, "outOfTreeSince: '1.30.2'", "outOfTreeSince"),
		Entry(nil, "pinnableVersions: [v1.34.13, latest]", "pinnableVersions[1]"),
		Entry(nil, "windows: {executable: 'C:\\a.exe'}", "windows.executable"),
		Entry(nil, "rollout: {deadline: 0s}", "rollout.deadline"),
		Entry(nil, "rollout: {soak: 1..5h}", "rollout.soak"),
		Entry(nil, "rollout: {approved: [v1.34.13]}", "rollout.approved[0]"),
		Entry(nil, "deniedImages: ['a.example:5000/ccm']", "deniedImages[0]"),
		Entry(nil, "deniedImages: ['https://user:made-up@a.example/ccm:v1']", "deniedImages[0]"),
	)

	DescribeTable("are refused where the overwrite's text", func(text, message string) {
		Expect(template(name, asValue("imageVectorOverwrite", text))).Error().To(MatchError(ContainSubstring("imageVectorOverwrite: " + message)))
	},
		Entry("is a file's name", "overwrite.yaml", "is not an image vector"),
		Entry("is indented with a tab", "images:\n\t- name: a", "line 2: found character"),
	)

	DescribeTable("place and annotate the pods", func(chart string) {
		values := `{nodeSelector: {pool: "on"}, tolerations: [{key: dedicated, operator: Exists}], podAnnotations: {example.com/a: "1.30"}}`
		plain := podOf(Must(sandbox.Decode([]byte(Must(template(chart))))))
		plain.Spec.NodeSelector = map[string]string{"pool": "on"}
		plain.Spec.Tolerations = []corev1.Toleration{{Key: "dedicated", Operator: corev1.TolerationOpExists}}
		plain.Annotations["example.com/a"] = "1.30"

		own := "podAnnotations: {checksum/config: other}"
		if chart == name {
			own = "podAnnotations: {prometheus.io/port: other}"
		}
		Expect(podOf(Must(sandbox.Decode([]byte(Must(template(chart, values, own))))))).To(Equal(plain))
	},
		Entry("of the extension", name),
		Entry("of the webhook", name+"-admission-runtime"),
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
			Entry("overwrite", "imageVectorOverwrite: 'images: []'", "imageVectorOverwrite: 'images: [{}]'"),
		)

		It("are safe from Gardener's garbage collector while in use", func() {
			asText, _ := documentedValues()
			deployment := only[*appsv1.Deployment](render(asText))
			injected := deployment.DeepCopy()
			Expect(references.InjectAnnotations(injected)).To(Succeed())

			Expect(deployment.Spec.Template.Spec.Volumes).To(HaveLen(2))
			Expect(deployment).To(Equal(injected))
		})

		It("leave the pod ready, with the reason in its log, if the program refuses them", func(ctx context.Context) {
			install(ctx, refusedByProgram)
			refusing := startPod(ctx, Must(seed.StartProxy()))
			DeferCleanup(refusing.Stop)

			Expect(refusing.Log()).To(ContainSubstring("v1.35.2 may serve only Kubernetes"))
			Expect(refusing.metrics(ctx)).To(ContainSubstring("config_refused 1"))
		})
	})
})
