package chart_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	seedprometheus "github.com/gardener/gardener/pkg/component/observability/monitoring/prometheus/seed"
	gardenerutils "github.com/gardener/gardener/pkg/utils/gardener"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imagestest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const metricPrefix = "gardener_extension_azure_cloud_provider_"

const verdicts = "azure-cloud-provider-rollout"

func setVerdicts(ledger string) {
	GinkgoHelper()
	Change(seed.Client, namespace, verdicts, func(configMap *corev1.ConfigMap) {
		configMap.Data["ledger.json"] = ledger
	})
}

var stalledImage = "mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-controller-manager:" + imagestest.CCM("1.33")

// plantRollouts makes up a shoot that has returned from a halted image to one that fails too, and waits for a stalled
// one. It has no Cluster, so the extension leaves its status alone.
func plantRollouts(ctx context.Context) {
	GinkgoHelper()
	controlPlane := &extensionsv1alpha1.ControlPlane{ObjectMeta: metav1.ObjectMeta{Namespace: "shoot--test--planted", Name: "planted"}}
	controlPlane.Spec.Type = "azure"
	Expect(seed.EnsureNamespace(ctx, controlPlane.Namespace)).To(Succeed())
	Expect(seed.Client.Create(ctx, controlPlane)).To(Succeed())
	DeferCleanup(seed.Client.Delete, controlPlane)
	Expect(seed.Client.Status().Patch(ctx, controlPlane, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"status": {"providerStatus": {
		"apiVersion": %q, "kubernetes": "1.33.1", "images": {"cloud-node-manager": {"image": "example.com/cnm:old"}, "cloud-controller-manager": {
			"image": "example.com/ccm:old", "watch": {"health": "Failing", "failed": "10m"},
			"rollout": {"state": "RolledBack", "image": "example.com/ccm:halted"},
			"rollback": {"image": "example.com/ccm:halted", "failures": 1, "time": %q}
	}}}}}`, shootv1alpha1.APIVersion, time.Now().Format(time.RFC3339))))).To(Succeed())

	Eventually(Exists[corev1.ConfigMap](seed.Client, namespace, verdicts)).Should(BeTrue())
	// The leader writes the verdicts again once it has taken them up.
	planted := fmt.Sprintf(`{"formatVersion": 2, "records": {"example.com/ccm:halted": {"halted": "2020-01-01T00:00:00Z"}},
		"trials": {"cloud-controller-manager 1.33": {%q: {"offered": true, "progress": "2020-01-01T00:00:00Z"}}}}`, stalledImage)
	setVerdicts(planted)
	Eventually(Getter[corev1.ConfigMap](seed.Client, namespace, verdicts)).ShouldNot(HaveField("Data", ContainElement(planted)))
}

var _ = Describe("Monitoring", Ordered, ContinueOnFailure, func() {
	var (
		objects []client.Object
		rules   []monitoringv1.Rule
		leader  *pod
	)

	BeforeAll(func(ctx context.Context) {
		objects = render()
		rules = only[*monitoringv1.PrometheusRule](objects).Spec.Groups[0].Rules
		install(ctx, "mode: Owner")
		leader = startPod(ctx, Must(seed.StartProxy()))
		DeferCleanup(leader.Stop)

		refused := seed.NewFixture("refused", "1.99.0")
		_, err := refused.ControlPlane().Reconcile(ctx)
		Expect(err).To(MatchError(sandbox.ErrOperationFailed))

		contested := seed.NewFixture("contested", "1.34.3")
		Must(contested.ControlPlane().Reconcile(ctx))
		Expect(seed.Client.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: contested.Namespace, Name: "of-another-writer"}})).To(Succeed())
		Change(seed.Client, contested.Namespace, "extension-controlplane-storageclasses", func(resource *resourcesv1alpha1.ManagedResource) {
			resource.Spec.SecretRefs[0].Name = "of-another-writer"
		})
		Must(contested.ControlPlane().Reconcile(ctx))

		plantRollouts(ctx)
		DeferCleanup(func(ctx context.Context) {
			Expect(seed.Client.Delete(ctx, Get[corev1.ConfigMap](seed.Client, namespace, verdicts))).To(Succeed())
		})
	})

	It("has pods that the seed Prometheus discovers", func() {
		var monitor *monitoringv1.PodMonitor
		Expect(seedprometheus.CentralPodMonitors()).To(ContainElement(HaveField("Name", "extensions"), &monitor))
		keep, annotations := monitor.Spec.PodMetricsEndpoints[0].RelabelConfigs[0], podOf(objects).Annotations
		discovered := map[monitoringv1.LabelName]string{
			"__meta_kubernetes_namespace":                           namespace,
			"__meta_kubernetes_pod_annotation_prometheus_io_scrape": annotations["prometheus.io/scrape"],
			"__meta_kubernetes_pod_annotation_prometheus_io_port":   annotations["prometheus.io/port"],
		}
		var source []string
		for _, label := range keep.SourceLabels {
			source = append(source, discovered[label])
		}

		Expect(strings.Join(source, ";")).To(MatchRegexp("^" + keep.Regex + "$"))
		Expect(podOf(objects).Spec.Containers[0].Args).To(ContainElement("--metrics-bind-address=:" + annotations["prometheus.io/port"]))
	})

	It("opens the network to it as Gardener's own components do", func() {
		wanted := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{resourcesv1alpha1.NetworkingPodLabelSelectorNamespaceAlias: "extensions"}}}
		port := networkingv1.NetworkPolicyPort{Protocol: new(corev1.ProtocolTCP), Port: new(intstr.FromInt32(8080))}
		Expect(gardenerutils.InjectNetworkPolicyAnnotationsForSeedScrapeTargets(wanted, port)).To(Succeed())
		Expect(gardenerutils.InjectNetworkPolicyNamespaceSelectors(wanted, metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: "garden"}})).To(Succeed())

		Expect(only[*corev1.Service](objects).Annotations).To(Equal(wanted.Annotations))
	})

	It("alerts only on metrics that the program has", func(ctx context.Context) {
		metrics := captures(`(?m)^# TYPE (\w+)`, Must(leader.metrics(ctx)))
		for _, rule := range rules {
			Expect(captures(`\b((?:gardener|leader)_\w+)`, rule.Expr.StrVal)).To(HaveEach(BeElementOf(metrics)), rule.Alert)
		}
	})

	It("has the alerts that the runbook lists, and each links to its section and says who acts", func() {
		var alerts []string
		for _, rule := range rules {
			alerts = append(alerts, rule.Alert)
			Expect(rule.Annotations).To(HaveKeyWithValue("runbook_url", MatchRegexp(`^https://.*/docs/operations/runbooks/alerts\.md#`+strings.ToLower(rule.Alert)+"$")))
			Expect(rule.Annotations).To(HaveKeyWithValue("who_acts", MatchRegexp("operator|owner")), rule.Alert)
		}
		Expect(captures(`(?m)^## (\w+)`, read("docs/operations/runbooks/alerts.md"))).To(Equal(alerts))
	})

	// make verify-promises relies on the manual for this.
	It("has the metrics that the manual lists, and no others", func(ctx context.Context) {
		manual, metrics := read("docs/operations/monitoring.md"), Must(leader.metrics(ctx))
		Expect(manual).To(ContainSubstring("Each name starts with `" + metricPrefix + "`"))
		table := captures(`(?s)\| Metric \| Labels (.*?)\n\n`, manual)[0]
		documented := captures("(?m)^\\| `(\\w+)`", table)

		Expect(captures(`# TYPE `+metricPrefix+`(\w+)`, metrics)).To(ConsistOf(documented))
		for _, metric := range documented {
			labels := captures("(?m)^\\| `"+metric+"` \\| (.*?) \\|", table)[0]
			series := captures(`(?m)^`+metricPrefix+metric+`(\{.*\}|) `, metrics)[0]
			Expect(captures(`(\w+)="`, series)).To(ConsistOf(captures("`(\\w+)`", labels)), metric)
		}
	})

	It("has a dashboard where Gardener looks for one, whose every query a real Prometheus answers", func(ctx context.Context) {
		configMap := only[*corev1.ConfigMap](objects, HaveField("Labels", HaveKeyWithValue(v1beta1constants.LabelPrefixMonitoringDashboard+"seed", "true")))
		Expect(configMap.Namespace).To(Equal(v1beta1constants.GardenNamespace))
		var dashboard struct {
			Panels []struct{ Targets []struct{ Expr string } }
		}
		Expect(json.Unmarshal([]byte(configMap.Data["azure-cloud-provider.json"]), &dashboard)).To(Succeed())
		Expect(dashboard.Panels).NotTo(BeEmpty())

		address, _ := startPrometheusPair(ctx, objects, leader)
		for _, panel := range dashboard.Panels {
			query := "http://" + address + "/api/v1/query?query=" + url.QueryEscape(panel.Targets[0].Expr)
			Eventually(ctx, sandbox.Get).WithArguments(http.DefaultClient, query).Should(ContainSubstring(`"value":`), panel.Targets[0].Expr)
		}
	})

	It("raises each alert through two real Prometheus servers", func(ctx context.Context) {
		_, alerts := startPrometheusPair(ctx, objects, leader)
		describe := func(ctx context.Context) (described []string, err error) {
			raised, err := alerts(ctx)
			for _, alert := range raised {
				described = append(described, fmt.Sprint(alert.Labels["alertname"], ": ", alert.Annotations["description"]))
			}
			slices.Sort(described)
			return described, err
		}

		Eventually(ctx, describe).Should(HaveExactElements(
			HavePrefix("AzureCloudProviderImageFails: example.com/ccm:old fails in shoot--test--planted,"),
			HavePrefix("AzureCloudProviderImageHalted: Shoots were rolled back from example.com/ccm:halted."),
			HavePrefix("AzureCloudProviderLastingWarning: The ControlPlane in shoot--test--contested warns: [SecondWriter] another controller has written"),
			HavePrefix("AzureCloudProviderRefusesShoot: The ControlPlane in shoot--test--refused has been refused for 30 minutes (NoImage)."),
			HavePrefix("AzureCloudProviderSecondWriter: Another controller has rewritten ManagedResources in shoot--test--contested."),
			HavePrefix("AzureCloudProviderShootRolledBack: example.com/ccm:halted has failed in shoot--test--planted,"),
			HavePrefix("AzureCloudProviderTrialStalled: Shoots wait for "+stalledImage+","),
		))
		Expect(alerts(ctx)).To(ContainElement(And(
			HaveField("Labels", HaveKeyWithValue("reason", "NoImage")), HaveField("Annotations", HaveKeyWithValue("who_acts", "the operator")))))
		setVerdicts("garbled")
		Eventually(ctx, describe).Should(ContainElement(HavePrefix("AzureCloudProviderVerdictsUnreadable: ")))
		leader.Stop()
		Eventually(ctx, describe).Should(ContainElement(HavePrefix("AzureCloudProviderDown: ")))

		install(ctx, refusedByProgram)
		refusing := startPod(ctx, Must(seed.StartProxy()))
		DeferCleanup(refusing.Stop)
		_, alerts = startPrometheusPair(ctx, objects, refusing)
		Eventually(ctx, describe).Should(ContainElement(MatchRegexp("^AzureCloudProviderConfigRefused: .*Failed after 12 hours")))
	})
})
