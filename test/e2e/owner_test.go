//go:build linux

package e2e_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan/placeholder"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/azure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/kubelet"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// servesTheOwner uses the shoot whose faults are over, because it has Azure refuse calls.
func (l *landscape) servesTheOwner() {
	It("the owner's tags arrive on the load balancer and on its public addresses", func(ctx context.Context) {
		s, tags := l.faulty, map[string]string{"cost-center": "42", "a=b, c": `"#: é`}
		s.Shoot.Spec.Extensions = []gardencorev1beta1.Extension{placeholder.Entry(shootv1alpha1.ShootConfig{Tags: tags})}
		// A planted fault has stopped this shoot's resource manager, and the tags need only the seed's.
		Expect(s.Reconcile(ctx)).To(Succeed())
		Expect(s.Seed.WaitApplied(ctx, s.Namespace, "extension-controlplane-configuration-seed", "extension-controlplane-seed")).To(Succeed())
		s.runControllerManager(ctx, s.controllerManagerPod(ctx))

		tagged := And(HaveKeyWithValue("cost-center", "42"), HaveKeyWithValue("a=b, c", tags["a=b, c"]))
		Eventually(s.tagsOf).WithArguments("loadBalancers/").Should(HaveExactElements(tagged))
		Eventually(s.tagsOf).WithArguments("publicIPAddresses/").Should(
			And(HaveLen(3), HaveEach(tagged), HaveEach(HaveKeyWithValue("k8s-azure-cluster-name", s.Namespace))))
	})

	It("the shoot's Prometheus keeps what the alert and the dashboard need, when Azure refuses and throttles", func(ctx context.Context) {
		s := l.faulty
		defer s.controllerManager.Kill()
		query := s.startPrometheus(ctx)

		end := s.cloud.Refuse(azure.Fault{Method: http.MethodPut, Path: "/publicIPAddresses", Status: http.StatusForbidden, Code: "AuthorizationFailed"})
		refused := webService()
		refused.Name = "refused"
		Expect(s.server.Client.Create(ctx, refused)).To(Succeed())
		Eventually(query).WithArguments(`ALERTS{alertname="AzureLoadBalancerOperationsFail"}`).Should(ConsistOf(HaveKeyWithValue("source", "default/refused")))
		Expect(query("arm_request_errors_counter_total")).To(ContainElement(HaveKeyWithValue("error_code", "AuthorizationFailed")))
		end()
		defer s.cloud.Refuse(azure.Fault{Path: "/publicIPAddresses", Status: http.StatusTooManyRequests, Code: "TooManyRequests"})()
		another := webService()
		another.Name = "throttled"
		Expect(s.server.Client.Create(ctx, another)).To(Succeed())

		var dashboard struct {
			Panels []struct{ Targets []struct{ Expr string } }
		}
		stored := Get[corev1.ConfigMap](s.Seed.Client, s.Namespace, "cloud-controller-manager-dashboard")
		Expect(json.Unmarshal([]byte(stored.Data["cloud-controller-manager-azure.json"]), &dashboard)).To(Succeed())
		Expect(dashboard.Panels).To(HaveLen(4))
		for _, panel := range dashboard.Panels {
			Eventually(query, upstreamsPace).WithArguments(panel.Targets[0].Expr).ShouldNot(BeEmpty(), panel.Targets[0].Expr)
		}
		Expect(len(Must(query(`{__name__=~"(cloudprovider|arm).*"}`)))).To(BeNumerically("<", 50), "series for five Services")
	})
}

// tagsOf returns the tags of each resource whose name has the prefix.
func (s *shoot) tagsOf(prefix string) (all []map[string]string) {
	GinkgoHelper()
	s.cloud.Record()
	for name, encoded := range s.cloud.History()[0].Resources {
		var resource struct{ Tags map[string]string }
		Expect(json.Unmarshal(encoded, &resource)).To(Succeed())
		if strings.HasPrefix(name, prefix) {
			all = append(all, resource.Tags)
		}
	}
	return all
}

// startPrometheus scrapes the cloud-controller-manager as the shoot's ServiceMonitor says, and evaluates its rules.
// The function that it returns gives the labels of each series in the answer to a query.
func (s *shoot) startPrometheus(ctx context.Context) func(query string) ([]map[string]string, error) {
	GinkgoHelper()
	var (
		monitor monitoringv1.ServiceMonitor
		rules   monitoringv1.PrometheusRule
	)
	s.readFromSeed(ctx, "ServiceMonitor", "shoot-cloud-controller-manager-azure", &monitor)
	s.readFromSeed(ctx, "PrometheusRule", "shoot-cloud-controller-manager", &rules)
	keep := monitor.Spec.Endpoints[0].MetricRelabelConfigs[0]

	// The program has a network of its own.
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "https", Host: "127.0.0.1:10258"})
	proxy.Transport, proxy.ErrorLog = kubelet.HTTPClient(s.controllerManager.Dial).Transport, log.New(GinkgoWriter, "", 0)
	target := httptest.NewServer(proxy)
	DeferCleanup(target.Close)

	var address string
	Expect(sandbox.FreeAddresses(&address)).To(Succeed())
	prometheus := Must(sb.StartPrometheus(ctx, address, fmt.Sprintf(`rule_files: [%q]
scrape_configs:
- job_name: azure
  static_configs: [{targets: [%q]}]
  authorization: {credentials: %q}
  sample_limit: %d
  metric_relabel_configs: [{action: %s, source_labels: %s, regex: %q}]
`, Must(sb.WriteFile("rules.yaml", Must(json.Marshal(rules.Spec)))), target.Listener.Addr(), s.metricsToken(ctx),
		*monitor.Spec.SampleLimit, keep.Action, Must(json.Marshal(keep.SourceLabels)), keep.Regex)))
	DeferCleanup(prometheus.Kill)

	return func(query string) (series []map[string]string, err error) {
		var answer struct {
			Data struct {
				Result []struct{ Metric map[string]string }
			}
		}
		body, err := sandbox.Get(ctx, http.DefaultClient, "http://"+address+"/api/v1/query?query="+url.QueryEscape(query))
		if err == nil {
			err = json.Unmarshal(body, &answer)
		}
		for _, result := range answer.Data.Result {
			series = append(series, result.Metric)
		}
		return series, err
	}
}

func (s *shoot) readFromSeed(ctx context.Context, kind, name string, into any) {
	GinkgoHelper()
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(monitoringv1.SchemeGroupVersion.WithKind(kind))
	Expect(s.Seed.Client.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: name}, object)).To(Succeed())
	Expect(json.Unmarshal(Must(object.MarshalJSON()), into)).To(Succeed())
}

// metricsToken is that of an account which may read /metrics and nothing else, like Gardener's Prometheus.
func (s *shoot) metricsToken(ctx context.Context) string {
	GinkgoHelper()
	const name = "prometheus-shoot"
	for _, object := range []client.Object{
		&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: name}},
		&rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: name}, Rules: []rbacv1.PolicyRule{{NonResourceURLs: []string{"/metrics"}, Verbs: []string{"get"}}}},
		&rbacv1.ClusterRoleBinding{
			ObjectMeta: metav1.ObjectMeta{Name: name},
			RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: name},
			Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: metav1.NamespaceSystem, Name: name}},
		},
	} {
		Expect(s.server.Client.Create(ctx, object)).To(Succeed())
	}
	return Must(kubelet.RequestToken(ctx, s.server.User, metav1.NamespaceSystem, name, authenticationv1.TokenRequestSpec{}))
}
