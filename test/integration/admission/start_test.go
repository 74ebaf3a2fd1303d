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
