package providerazure_test

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/providerazure"
)

// gone is what docs/operations/takeover-changes.md lists as not carried over.
var gone = []string{
	"deleted Secret cloud-provider-config",
	"deleted Secret cloud-provider-disk-config",

	"deleted ConfigMap remedy-controller-azure-config",
	"deleted ConfigMap remedy-controller-azure-dashboard",
	"deleted Deployment remedy-controller-azure",
	"deleted PodDisruptionBudget remedy-controller-azure",
	"deleted PrometheusRule shoot-remedy-controller-azure",
	"deleted Role remedy-controller-azure",
	"deleted RoleBinding remedy-controller-azure",
	"deleted Service remedy-controller-azure",
	"deleted ServiceAccount remedy-controller-azure",
	"deleted ServiceMonitor shoot-remedy-controller-azure",
	"deleted VerticalPodAutoscaler remedy-controller-azure-vpa",

	"deleted ClusterRole extensions.gardener.cloud:provider-azure:csi-snapshot-validation",
	"deleted ClusterRole system:cloud-controller-manager",
	"deleted ClusterRoleBinding system:cloud-controller-manager",
	"deleted ClusterRoleBinding extensions.gardener.cloud:provider-azure:cloud-controller-manager",
}

var (
	// different matches "kind name field" for the settings that docs/operations/takeover-changes.md lists as different.
	different = anyOf(
		`^ClusterRole system:azure-cloud-provider rules`,
		`^ClusterRole .*:csi-driver rules|:csi-driver-controller-disk rules\[nodes\]$|:csi-driver-controller-file rules\[secrets\]$`,
		`^Deployment csi-driver-controller-.*\[azure-csi-driver\].flags\[--cloud-config-secret-name(space)?\]$`,
		`^ClusterRole .*:csi-(provisioner|attacher|resizer) rules\[secrets\]$`,
		`^Deployment csi-driver-controller-(disk .*(snapshotter|resizer)|file .*(provisioner|resizer))\].flags\[--timeout\]$`,
		`^(Deployment csi-driver-controller-|DaemonSet csi-driver-node-disk ).*liveness-probe\].flags\[--probe-timeout\]$`,
		`^CSIDriver file.csi.azure.com spec.(tokenRequests|requiresRepublish|serviceAccountTokenInSecrets)`,
		`\.cloudProviderRateLimit\w*$`,
		`^VerticalPodAutoscaler .* spec.updatePolicy.updateMode$`,
		`^Secret .* immutable$|volumes\[cloud-provider-config\].secret.secretName$`,
		`^DaemonSet .*\.nodeSelector.kubernetes.io/os$`,
	)
	// undescribed matches the fields of which the stand-in knows nothing, so that they can only appear as new.
	undescribed = anyOf(
		`metadata.labels|template.metadata.annotations|revisionHistoryLimit`,
		`metadata.annotations.*(reference\.|description|remedy|delete-on-invalid-update|allowed-ports)`,
		`template.spec.(volumes|tolerations|securityContext|automountServiceAccountToken)`,
		`containers\[.*\].(volumeMounts|env|ports|resources|livenessProbe|securityContext|imagePullPolicy)`,
		`^VerticalPodAutoscaler .* spec.resourcePolicy|^Service .*targetPort$`,
		`^(PrometheusRule|ServiceMonitor) `,
	)
	// schema matches the parts of the CRDs for which the stand-in has made-up values.
	schema = anyOf(`^CustomResourceDefinition .*(annotations|listKind|shortNames|singular|\]\.(schema|additionalPrinterColumns|subresources|deprecat))`)
)

func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(strings.Join(patterns, "|"))
}

type change struct {
	Kind, Name, Action, Replaces string
	Downgrades                   []any
	Fields                       []struct{ Path, From, To string }
}

// takeOver asks ccmctl what a takeover would change.
func takeOver(shoot providerazure.Shoot) []change {
	GinkgoHelper()
	export := slices.Concat(providerazure.Stream(shoot.Fixture(nil).Objects()), providerazure.Stream(shoot.Content().Export(shoot.Namespace())))
	var stdout, stderr bytes.Buffer
	Expect(ccmctl.Main([]string{"diff", "-f", "-", "-o", "json", "--overwrite="}, bytes.NewReader(export), &stdout, &stderr)).To(BeZero(), "%s%s", &stdout, &stderr)

	var result struct{ Shoots []struct{ Changes []change } }
	Expect(json.Unmarshal(stdout.Bytes(), &result)).To(Succeed())
	return result.Shoots[0].Changes
}

func repository(image string) string {
	name, _ := imageref.Split(image)
	return name
}

var _ = DescribeTable("Each object of provider-azure's is carried over with its settings, or is listed in the manual",
	func(shoot providerazure.Shoot) {
		changes := takeOver(shoot)

		var lost, altered []string
		for _, change := range changes {
			if change.Action == "deleted" || change.Action == "released" {
				lost = append(lost, change.Action+" "+change.Kind+" "+change.Name)
			}
			for _, field := range change.Fields {
				subject := change.Kind + " " + change.Name + " " + field.Path
				newTag := strings.HasSuffix(field.Path, ".image") && repository(field.From) == repository(field.To)
				newMetrics := !shoot.CSIMetrics && field.From == "" && strings.HasSuffix(field.Path, "[--metrics-address]")
				if !newTag && !newMetrics && !different.MatchString(subject) && !schema.MatchString(subject) && (field.From != "" || !undescribed.MatchString(subject)) {
					altered = append(altered, subject+": "+field.From+" -> "+field.To)
				}
			}
		}

		if shoot.Tuned {
			Expect(lost).To(ConsistOf(append(slices.Clone(gone), "deleted ConfigMap kubelet-acr-config")))
		} else {
			Expect(lost).To(ConsistOf(gone))
		}
		Expect(altered).To(BeEmpty())
		Expect(changes).To(HaveEach(HaveField("Downgrades", BeEmpty())))
		Expect(changes).To(ContainElement(HaveField("Replaces", "cloud-provider-config")), "the cloud configs were compared")
		Expect(changes).NotTo(ContainElement(And(HaveField("Action", "created"), Not(HaveField("Name", "cloud-controller-manager-dashboard")), HaveField("Kind", BeElementOf(
			"ConfigMap", "Deployment", "DaemonSet", "StorageClass", "VerticalPodAutoscaler")))))
		newServices := slices.DeleteFunc(changes, func(c change) bool {
			return c.Action != "created" || (c.Kind != "Service" && c.Kind != "ServiceMonitor") || c.Name == "shoot-cloud-controller-manager-azure"
		})
		if shoot.CSIMetrics {
			Expect(newServices).To(BeEmpty())
		} else {
			Expect(newServices).To(And(HaveLen(4), HaveEach(HaveField("Name", ContainSubstring("csi-driver-controller-")))))
		}
	},
	Entry("zoned", providerazure.Shoot{Name: "zoned", Version: "1.34.3"}),
	Entry("with the metrics of later releases", providerazure.Shoot{Name: "metrics", Version: "1.34.3", CSIMetrics: true}),
	Entry("flexible scale sets", providerazure.Shoot{Name: "flex", Version: "1.33.4", Flex: true}),
	Entry("workload identity", providerazure.Shoot{Name: "identity", Version: "1.35.2", WorkloadIdentity: true}),
	Entry("every setting changed", providerazure.Shoot{Name: "tuned", Version: "1.33.4", Tuned: true}),
)
