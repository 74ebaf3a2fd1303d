package ccmctl_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"
)

var _ = Describe("Text from a shoot's owner", func() {
	const (
		// written is in the escapes of YAML, and shown in those of Go.
		written = `a\e[2J\nforged\r\t\x9b\x7f\u202eä`
		shown   = `a\x1b[2J\nforged\r\t\u009b\x7f\u202eä`
		control = `[\x00-\x09\x0b-\x1f\x7f-\x{9f}]|(?m)^\s*forged`
	)
	var seed string

	BeforeEach(func() {
		seed = editedFile("../../example/shoots/windows-1-34.yaml", "          kind: ShootConfig", "          kind: ShootConfig\n          \""+written+"\": 1\n          other: 1")
	})

	DescribeTable("cannot steer the terminal or forge a line", func(args ...string) {
		result := ccmctl(append(args, "-f", seed)...)
		Expect(result.Stdout + result.Stderr).To(And(ContainSubstring(`a\x1b[2J`), Not(MatchRegexp(control))))
	},
		Entry(nil, "render"), Entry(nil, "diff"), Entry(nil, "diff", "--summary"),
	)

	It("leaves each problem of a refusal its own line", func() {
		Expect(strings.Split(ccmctl("render", "-f", seed).Stderr, "\n")).To(HaveExactElements(
			And(HavePrefix("Error: "), ContainSubstring(shown+": unknown field")), ContainSubstring("other: unknown field"), ""))
	})

	It("is escaped in a status, and in its table", func() {
		result := ccmctl("status", "-f", tempFile("seed.yaml", `
{apiVersion: extensions.gardener.cloud/v1alpha1, kind: ControlPlane, metadata: {namespace: a, name: a}, spec: {type: azure},
 status: {providerStatus: {apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1, kubernetes: 1.34.3,
   pending: ["`+written+`"], images: {cloud-controller-manager: {image: "`+written+`"}}}}}
---
{apiVersion: resources.gardener.cloud/v1alpha1, kind: ManagedResource, spec: {secretRefs: [{name: ours}]},
 metadata: {namespace: a, name: extension-controlplane-seed, annotations: {azure-cloud-provider.extensions.gardener.cloud/secret: ours}}}
`))
		Expect(result.lines()).To(ContainElements("pending: "+shown, HavePrefix("cloud-controller-manager "+shown)), result.Stderr)
	})

	DescribeTable("keeps its value for programs", func(format string) {
		stdout := ccmctl("diff", "-f", seed, "-o", format).Stdout
		Expect(stdout).NotTo(MatchRegexp(control))

		var result struct{ Shoots []struct{ Refusals []string } }
		Expect(yaml.Unmarshal([]byte(stdout), &result)).To(Succeed())
		Expect(result.Shoots).To(ConsistOf(HaveField("Refusals", ContainElement(ContainSubstring("a\x1b[2J\nforged\r\t\u009b\x7f\u202eä")))))
	}, Entry(nil, "json"), Entry(nil, "yaml"))
})
