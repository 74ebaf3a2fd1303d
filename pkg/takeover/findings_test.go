package takeover_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/snapshotcrds"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/takeover"
)

const (
	config = "extension-controlplane-configuration-seed"
	seed   = "extension-controlplane-seed"
	shoot  = "extension-controlplane-shoot"

	prefix = "extensions.gardener.cloud:provider-azure:"
)

// object takes the fields beside the identity as YAML.
func object(kind, name, fields string) *unstructured.Unstructured {
	result := &unstructured.Unstructured{Object: map[string]any{}}
	Expect(yaml.Unmarshal([]byte("{"+fields+"}"), &result.Object)).To(Succeed())
	result.SetAPIVersion("v1")
	result.SetKind(kind)
	result.SetName(name)
	return result
}

func check(managedResource string, held *unstructured.Unstructured, wanted ...component.Object) []takeover.Finding {
	return takeover.Check([]takeover.Resource{{Name: managedResource, Held: []*unstructured.Unstructured{held}, Wanted: wanted}})
}

var _ = Describe("Check", func() {
	DescribeTable("lets a superseded object go",
		func(managedResource, kind, name, fields string) {
			Expect(check(managedResource, object(kind, name, fields))).To(BeEmpty())
		},
		Entry(nil, config, "Secret", "cloud-provider-config", ""),
		Entry(nil, config, "Secret", "cloud-provider-config-0123abcd", ""),
		Entry(nil, seed, "Deployment", "remedy-controller-azure", "spec: {replicas: 0}"),
		Entry(nil, shoot, "ClusterRole", prefix+"csi-snapshot-validation", ""),
		Entry(nil, shoot, "ClusterRoleBinding", prefix+"cloud-controller-manager", ""),
	)

	DescribeTable("refuses to drop",
		func(managedResource, kind, name, fields string, reason takeover.Reason) {
			Expect(check(managedResource, object(kind, name, fields))).To(Equal([]takeover.Finding{
				{ManagedResource: managedResource, ID: managedresource.ID{Kind: kind, Name: name}, Reason: reason},
			}))
		},
		Entry("an egress Service", shoot, "Service", "allow-tcp-egress", "", takeover.Dropped),
		Entry("an unknown config", config, "ConfigMap", "kubelet-other-config", "", takeover.Dropped),
		Entry("a superseded name of another kind", config, "ConfigMap", "cloud-provider-config", "", takeover.Dropped),
		Entry("a superseded name in another ManagedResource", shoot, "Secret", "cloud-provider-config", "", takeover.Dropped),
		Entry("a running remedy controller", seed, "Deployment", "remedy-controller-azure", "spec: {replicas: 1}", takeover.RemedyControllerEnabled),
		Entry("a remedy controller of unknown replicas", seed, "Deployment", "remedy-controller-azure", "", takeover.RemedyControllerEnabled),
		Entry("the role of a sleeping remedy controller", shoot, "ClusterRole", prefix+"remedy-controller-azure", "", takeover.RemedyControllerEnabled),
	)

	DescribeTable("compares immutable fields as the API server would",
		func(kind, held, wanted string, fields ...string) {
			var changed []string
			for _, finding := range check(shoot, object(kind, "a", held), object(kind, "a", wanted)) {
				Expect(finding.Reason).To(Equal(takeover.ImmutableField))
				changed = append(changed, finding.Field)
			}
			Expect(changed).To(HaveExactElements(fields))
		},
		Entry("a selector", "DaemonSet", "spec: {selector: {matchLabels: {a: b}}}", "spec: {selector: {matchLabels: {a: c}}}", "spec.selector"),
		Entry("a mutable field", "Deployment", "spec: {replicas: 1}", "spec: {replicas: 2}"),
		Entry("a role", "RoleBinding", "roleRef: {kind: Role, name: a}", "roleRef: {kind: ClusterRole, name: b}", "roleRef.kind", "roleRef.name"),
		Entry("parameters", "StorageClass", "parameters: {a: b}", "parameters: {a: b, c: d}", "parameters"),
		Entry("a default spelled out", "StorageClass", "reclaimPolicy: Delete, parameters: {}", "volumeBindingMode: Immediate"),
		Entry("a default departed from", "StorageClass", "reclaimPolicy: Retain", "", "reclaimPolicy"),
		Entry("attachRequired", "CSIDriver", "spec: {attachRequired: false}", "spec: {}", "spec.attachRequired"),
		Entry("a headless Service", "Service", "spec: {}", "spec: {clusterIP: None}", "spec.clusterIP"),
		Entry("data", "ConfigMap", "data: {a: b}", "data: {a: c}"),
		Entry("frozen data", "ConfigMap", "immutable: true, data: {a: b}", "immutable: true, data: {a: c}", "data"),
		Entry("an object known only by name", "DaemonSet", "", "spec: {selector: {matchLabels: {a: c}}}"),
	)

	DescribeTable("keeps the version that snapshots are stored in",
		func(stored string, findings int) {
			wanted := snapshotcrds.Objects()[2]
			held := object("CustomResourceDefinition", wanted.GetName(), fmt.Sprintf(
				"spec: {scope: Namespaced, names: {kind: VolumeSnapshot}, versions: [{name: v0}, {name: %s, storage: true}]}", stored))
			held.SetAPIVersion("apiextensions.k8s.io/v1beta1")

			Expect(check(shoot, held, wanted)).To(HaveLen(findings))
		},
		Entry(nil, "v1", 0),
		Entry(nil, "v2", 1),
	)

	It("tells namespaces apart, except on cluster-scoped kinds", func() {
		held, wanted := object("Role", "a", ""), object("Role", "a", "")
		held.SetNamespace("default")
		Expect(check(shoot, held, wanted)).To(BeEmpty())

		wanted.SetNamespace("kube-system")
		Expect(check(shoot, held, wanted)).To(HaveLen(1))
	})

	It("reports each finding once, in order, with its remedy", func() {
		service := object("Service", "allow-tcp-egress", "")
		service.SetNamespace("kube-system")

		Expect(fmt.Sprint(takeover.Check([]takeover.Resource{
			{Name: shoot, Held: []*unstructured.Unstructured{service, object("DaemonSet", "z", ""), service}},
			{Name: seed, Held: []*unstructured.Unstructured{object("Deployment", "remedy-controller-azure", "")}},
		}))).To(MatchRegexp(`^\[Deployment remedy-controller-azure in ManagedResource extension-controlplane-seed shows [^.]*\. Set [^.]*DisableRemedyController[^.]* a hibernated shoot\. ` +
			`DaemonSet z [^.]*\.[^.]*\. Service kube-system/allow-tcp-egress in ManagedResource extension-controlplane-shoot would be deleted[^.]*\. Have [^.]*\.\]$`))
	})
})
