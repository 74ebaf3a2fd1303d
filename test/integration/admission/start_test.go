package admission_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = DescribeTable("The program stops at its start",
	func(ctx context.Context, flag, message string) {
		_, err := run(Must(sb.Build(ctx, name)), "--kubeconfig="+garden.Kubeconfig, flag)
		Expect(err).To(MatchError(And(HavePrefix("exit status 1: "), ContainSubstring(message))))
	},
	Entry("on an unknown mode", "--mode=owner", `--mode: "owner" is not a mode. Write AddOn or Owner`),
	Entry("on a missing configuration", "--config-file=missing.yaml", "missing.yaml"),
	Entry("without a namespace", "--mode=Owner", "set --webhook-config-namespace"),
)

var _ = DescribeTable("The program quotes no credential from a wrong kubeconfig",
	func(ctx context.Context, text, message string) {
		path := Must(sb.WriteFile("wrong-kubeconfig", []byte(text)))
		_, err := run(Must(sb.Build(ctx, name)), "--kubeconfig="+path, "--webhook-config-namespace="+virtualNamespace)
		Expect(err).To(MatchError(And(ContainSubstring(message), Not(ContainSubstring("hunter2")))))
	},
	Entry("with a user twice", "users: [{name: a, user: {token: hunter2}}, {name: a}]", `duplicate name "a"`),
	Entry("with a server that is no URL",
		"{current-context: a, contexts: [{name: a, context: {cluster: a}}], clusters: [{name: a, cluster: {server: 'https://u:hunter2/@127.0.0.1:1'}}]}",
		"the server is no URL"),
)
