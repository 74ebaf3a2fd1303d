package doctor_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/ccmctltest"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("Access", func() {
	DescribeTable("that is missing is neither health nor a finding",
		func(ctx context.Context, resource string, unchecked ...string) {
			givenService(ctx)
			given(ctx, node("linux-1", "linux"), node("win-1", "windows", withToken(time.Hour)))
			user := userWithout(ctx, resource)

			Expect(diagnose(user)).To(Equal(checks{"unchecked": unchecked}))
			result := doctor(user)
			Expect(result.Stdout).To(And(MatchRegexp(`Not checked .*: `+resource+`.* is forbidden`), Not(ContainSubstring("No findings"))))
			Expect(result.Stderr).To(ContainSubstring("the diagnosis is incomplete"))
		},
		Entry(nil, "daemonsets", "no-node-manager", "containerd-too-old"),
		Entry(nil, "pods", "no-node-manager", "linux-daemonsets"),
		Entry(nil, "configmaps", "no-node-manager", "stale-token", "agent-problem"),
		Entry(nil, "secrets", "stale-token"),
		Entry(nil, "services", "load-balancer-pending", "load-balancer-failing"),
		Entry(nil, "rolebindings", "no-token-access"),
		Entry(nil, "clusterrolebindings", "leftover-cluster-admin"),
	)

	DescribeTable("that is missing does not make a cloud-node-manager look absent",
		func(ctx context.Context, resource string) {
			given(ctx, node("linux-1", "linux", tainted))
			givenPod(ctx, givenLinux(ctx), "linux-1", "Running")

			Expect(diagnose(userWithout(ctx, resource))).To(HaveKeyWithValue("linux-1", []string{"still-tainted"}))
		},
		Entry(nil, "daemonsets"),
		Entry(nil, "pods"),
	)

	It("to Secrets is not needed outside Service mode", func(ctx context.Context) {
		Expect(diagnose(userWithout(ctx, "secrets"))).To(BeEmpty())
	})

	It("to Nodes is a must", func() {
		Expect(doctor(Must(shoot.NewUser("nobody")))).To(And(
			HaveField("Code", 1), HaveField("Stdout", ""), HaveField("Stderr", ContainSubstring("nodes is forbidden"))))
	})

	It("comes from $KUBECONFIG", func(ctx context.Context) {
		given(ctx, node("linux-1", "linux"))
		GinkgoT().Setenv("KUBECONFIG", reader.Kubeconfig)

		Expect(ccmctltest.Run("doctor", "-o", "json")).To(And(HaveField("Code", 0), HaveField("Stdout", MatchJSON(
			`{"nodes": [{"name": "linux-1", "os": "linux", "initialized": true, "findings": []}], "findings": [], "unchecked": []}`))))
	})

	It("must be named", func() {
		GinkgoT().Setenv("KUBECONFIG", Must(sb.WriteFile("empty", nil)))

		Expect(ccmctltest.Run("doctor")).To(And(HaveField("Code", 2), HaveField("Stderr", ContainSubstring("--kubeconfig or $KUBECONFIG"))))
		Expect(ccmctltest.Run("doctor", "--kubeconfig", "missing.yaml")).To(And(HaveField("Code", 1), HaveField("Stderr", ContainSubstring("missing.yaml"))))
		Expect(doctor(reader, "--context", "other")).To(And(HaveField("Code", 1), HaveField("Stderr", ContainSubstring("other"))))
	})
})
