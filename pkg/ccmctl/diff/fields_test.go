package diff_test

import (
	"encoding/base64"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/diff"
)

// object takes the fields beside the identity as YAML.
func object(kind, name, fields string) *unstructured.Unstructured {
	result := &unstructured.Unstructured{}
	Expect(yaml.Unmarshal([]byte("{"+fields+"}"), &result.Object)).To(Succeed())
	result.SetKind(kind)
	result.SetName(name)
	return result
}

func data(key, content string) string {
	return fmt.Sprintf("data: {%s: %s}", key, base64.StdEncoding.EncodeToString([]byte(content)))
}

var _ = DescribeTable("Fields",
	func(kind, from, to string, want ...diff.Field) {
		Expect(diff.Fields(object(kind, "a", from), object(kind, "a", to))).To(HaveExactElements(want))
	},
	Entry("ignores what is empty, and the status", "Service", "spec: {selector: {}, ports: [], x: null}", "status: {a: b}"),
	Entry("shows what is added and removed", "Service", "spec: {a: 1}", "spec: {b: false}",
		diff.Field{Path: "spec.a", From: "1"}, diff.Field{Path: "spec.b", To: "false"}),
	Entry("matches list items by name", "Pod", "c: [{name: a, image: x}, {name: b, image: p}]", "c: [{name: b, image: q}, {name: a, image: x}]",
		diff.Field{Path: "c[b].image", From: "p", To: "q"}),
	Entry("loses no item whose name repeats", "Pod", "m: [{name: a, at: /p}, {name: a, at: /x}]", "m: [{name: a, at: /q}, {name: a, at: /x}]",
		diff.Field{Path: "m[a].at", From: "/p", To: "/q"}),
	Entry("compares command lines by flag", "Pod",
		"c: {command: [run, --on, --v=2, --gates=A=true, '--gates=B=true,']}", "c: {command: [run], args: ['--gates=A=true,B=true', --v=4, --on=true]}",
		diff.Field{Path: "c.flags[--v]", From: "2", To: "4"}),
	Entry("compares roles by what they grant", "Role",
		"rules: [{apiGroups: [''], resources: [nodes, pods], verbs: [list, get]}]",
		"rules: [{apiGroups: [''], resources: [pods], verbs: [get, list]}, {apiGroups: [''], resources: [nodes], resourceNames: [a], verbs: [get]}]",
		diff.Field{Path: "rules[nodes a]", To: "get"}, diff.Field{Path: "rules[nodes]", From: "get list"}),
	Entry("compares cloud configs by key, whatever their syntax, and masks credentials", "Secret",
		data("cloudprovider.conf", "jitter: 1.0\nvmType: standard\naadClientSecret: old\naadClientCertPassword: old"),
		data("cloudprovider.conf", `{"jitter": 1, "vmType": "vmss", "aadClientSecret": "new"}`),
		diff.Field{Path: "data[cloudprovider.conf].aadClientCertPassword", From: "REDACTED"},
		diff.Field{Path: "data[cloudprovider.conf].aadClientSecret", From: "REDACTED", To: "REDACTED"},
		diff.Field{Path: "data[cloudprovider.conf].vmType", From: "standard", To: "vmss"}),
	Entry("masks a cloud config that an unquoted secret broke", "Secret", data("cloudprovider.conf", `aadClientSecret: "a"b"`), "",
		diff.Field{Path: "data[cloudprovider.conf]", From: "REDACTED"}),
	Entry("masks every other key of a Secret", "Secret", data("key", "old"), "stringData: {key: new}",
		diff.Field{Path: "data[key]", From: "REDACTED"}, diff.Field{Path: "stringData[key]", To: "REDACTED"}),
	Entry("shows a ConfigMap", "ConfigMap", "data: {key: old}", "data: {key: new}", diff.Field{Path: "data[key]", From: "old", To: "new"}),
)
