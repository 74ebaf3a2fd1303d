package diff_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/diff"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/takeover"
)

var _ = Describe("Objects", func() {
	compare := func(held *unstructured.Unstructured, wanted ...component.Object) []diff.Change {
		return diff.Objects(takeover.Resource{Name: "resource", Held: []*unstructured.Unstructured{held}, Wanted: wanted})
	}
	deployment := func(replicas int, container string) *unstructured.Unstructured {
		return object("Deployment", "a", fmt.Sprintf("spec: {replicas: %d, template: {spec: {containers: [{name: c, %s}]}}}", replicas, container))
	}

	It("leaves out what stays the same", func() {
		Expect(compare(deployment(1, "image: a"), deployment(1, "image: a, resources: {}"))).To(BeEmpty())
	})

	It("tells what is deleted from what stays behind", func() {
		Expect(compare(object("Role", "b", ""), object("Role", "a", ""))).To(Equal([]diff.Change{
			{ManagedResource: "resource", Kind: "Role", Name: "a", Action: diff.Created},
			{ManagedResource: "resource", Kind: "Role", Name: "b", Action: diff.Deleted},
		}))
		Expect(compare(object("Role", "b", "metadata: {annotations: {resources.gardener.cloud/keep-object: 'true'}}"))).
			To(ConsistOf(HaveField("Action", diff.Released)))
	})

	It("compares a Secret that is named after its content with its predecessor", func() {
		Expect(compare(
			object("Secret", "config", data("cloudprovider.conf", "vmType: standard")),
			object("Secret", "config-0123abcd", data("cloudprovider.conf", "vmType: vmss")),
		)).To(ContainElement(diff.Change{
			ManagedResource: "resource", Kind: "Secret", Name: "config-0123abcd", Action: diff.Created, Replaces: "config",
			Fields: []diff.Field{{Path: "data[cloudprovider.conf].vmType", From: "standard", To: "vmss"}},
		}))
	})

	DescribeTable("knows what restarts pods",
		func(replicasBefore int, before string, replicasAfter int, after string, restarted bool) {
			Expect(compare(deployment(replicasBefore, before), deployment(replicasAfter, after))).To(ConsistOf(HaveField("Restarted", restarted)))
		},
		Entry("another image", 1, "image: a", 1, "image: b", true),
		Entry("another order of flags", 1, "args: [--a, --b]", 1, "args: [--b, --a]", true),
		Entry("more replicas", 1, "image: a", 2, "image: a", false),
		Entry("another image in a hibernated shoot", 0, "image: a", 0, "image: b", false),
	)

	It("names an image that moves to another registry, is new, or is that of the Windows service", func() {
		record := func(image string) *unstructured.Unstructured {
			encoded := agentapi.Record{Mode: agentapi.ModeService, Image: image, Executable: "a.exe"}.Encode()
			return object("ConfigMap", agentapi.ConfigMap, fmt.Sprintf("data: {%s: %q}", agentapi.RecordKey, encoded))
		}
		moves := func(container, from, to string) OmegaMatcher {
			return ContainElement(HaveField("Images", []diff.Move{{Container: container, From: from, To: to}}))
		}

		Expect(compare(deployment(0, "image: r/a"), deployment(0, "image: mirror/a"))).To(moves("c", "r/a", "mirror/a"))
		Expect(compare(object("Role", "b", ""), deployment(1, "image: r/a"))).To(moves("c", "", "r/a"))
		Expect(compare(record("r/a:v1"), record("r/a:v2"))).To(moves("cloud-node-manager", "r/a:v1", "r/a:v2"))
	})

	It("tells an empty flag from an absent one", func() {
		Expect(compare(deployment(1, "args: [--a]"), deployment(1, "args: [--a, --b=]"))).To(ConsistOf(HaveField("Fields", ConsistOf(HaveField("To", `""`)))))
	})

	DescribeTable("finds downgrades",
		func(from, to string, downgrades int) {
			Expect(compare(deployment(1, "image: '"+from+"'"), deployment(1, "image: '"+to+"'"))).
				To(ConsistOf(HaveField("Downgrades", HaveLen(downgrades))))
		},
		Entry(nil, "r/a:v1.34.10", "r/a:v1.34.9", 1),
		Entry(nil, "r/a:v1.34.9", "r/a:v1.34.10", 0),
		Entry(nil, "r:5000/a:v2.0.0@sha256:"+strings.Repeat("0", 64), "mirror/a:v1.9.0-1", 1),
		Entry(nil, "r/a:v1.34.9", "r/a:v1.34.9-windows-hpc-1", 0),
		Entry(nil, "r/a:v1.34.9", "r/a@sha256:"+strings.Repeat("0", 64), 0),
	)
})
