// Package chart_test checks the extension's chart and its registrations, with real Helm and a real seed.
package chart_test

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	monitoringv1alpha1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const (
	name      = "gardener-extension-azure-cloud-provider"
	namespace = "extension-azure-cloud-provider-x7k2p"
)

var (
	sb   *sandbox.Sandbox
	seed *site
	helm string
)

func TestChart(t *testing.T) { Run(t, "Chart") }

var _ = BeforeSuite(func(ctx context.Context) {
	Expect(monitoringv1alpha1.AddToScheme(sandbox.Scheme)).To(Succeed())
	sb = New()
	helm = Must(sb.Tool(ctx, sandbox.Helm))
	seed = startSite(ctx, sandbox.SeedOptions{Name: "azure-1"})
})

// site is a seed, with what the chart has put there.
type site struct {
	*sandbox.Seed
	name      string
	installed []*unstructured.Unstructured
}

// startSite starts a seed with what gardenlet has prepared by the time that it installs an extension.
func startSite(ctx context.Context, options sandbox.SeedOptions) *site {
	GinkgoHelper()
	seed := Must(sb.StartSeed(ctx, options))
	Expect(seed.InstallSeedCRDs(ctx, "monitoring.coreos.com_scrapeconfigs")).To(Succeed())
	Expect(seed.Client.Create(ctx, &schedulingv1.PriorityClass{ObjectMeta: metav1.ObjectMeta{Name: "gardener-system-900"}})).To(Succeed())
	Expect(seed.Client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name:   namespace,
		Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
	}})).To(Succeed())
	return &site{Seed: seed, name: options.Name}
}

var _ = LogFailures(&sb)

func inProject(path string) string {
	GinkgoHelper()
	return filepath.Join(Must(sandbox.Root()), path)
}

func read(path string) string {
	GinkgoHelper()
	return string(Must(os.ReadFile(inProject(path))))
}

// documentedValues returns the examples of docs/operations/values.md: one with the overwrite as text, and one as an object.
// A third shows seed groups.
func documentedValues() (asText, asObject string) {
	GinkgoHelper()
	examples := captures("(?s)```yaml\n(.*?)```", read("docs/operations/values.md"))
	Expect(examples).To(HaveLen(3))
	return examples[0], examples[1]
}

// captures returns the first group of each match.
func captures(pattern, text string) (groups []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}
