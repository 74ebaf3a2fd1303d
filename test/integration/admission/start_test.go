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

var _ = It("The program quotes no credential from a kubeconfig that it cannot read", func(ctx context.Context) {
	twice := Must(sb.WriteFile("twice", []byte("users: [{name: a, user: {token: hunter2}}, {name: a}]")))
	_, err := run(Must(sb.Build(ctx, name)), "--kubeconfig="+twice, "--webhook-config-namespace="+virtualNamespace)
	Expect(err).To(MatchError(And(ContainSubstring(`duplicate name "a"`), Not(ContainSubstring("hunter2")))))
})
