package agent_test

import (
	"bytes"
	"context"
	"errors"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/host"
)

var _ = Describe("The command line", func() {
	run := func(ctx context.Context, line string) (code int, stdout, stderr string) {
		var out, errOut bytes.Buffer
		noHost := func() (host.Host, error) { return nil, errors.New("no host here") }
		return agent.Main(ctx, noHost, strings.Fields(line), &out, &errOut), out.String(), errOut.String()
	}

	DescribeTable("exits with 2 before it looks at the host", func(ctx context.Context, line, complaint string) {
		code, stdout, stderr := run(ctx, line)
		Expect(code).To(Equal(2))
		Expect(stdout).To(BeEmpty())
		Expect(stderr).To(And(ContainSubstring(complaint), HaveSuffix("--help`.\n")))
	},
		Entry(nil, "instal", `unknown command "instal"`),
		Entry(nil, "install", "--kubeconfig: give the path"),
		Entry(nil, "install config", `unknown command "config"`),
		Entry(nil, "install --kubeconfig k --node-name a_b", `--node-name: "a_b" is not a valid name`),
		Entry(nil, "install --kubeconfig k --executable a.exe", "--executable-sha256: give 64 hexadecimal digits"),
		Entry(nil, "install --kubeconfig k --executable a.exe --executable-sha256 abcd", "--executable-sha256: give 64 hexadecimal digits"),
		Entry(nil, "install --kubeconfig k --executable-sha256 abcd", "missing [executable]"),
		Entry(nil, "install --kubeconfig k --registry-mirror mirror.example", "must be formatted as key=value"),
		Entry(nil, "install --kubeconfig k --interval 7h", "--interval: give a positive time of at most 1h"),
		Entry(nil, "install --kubeconfig k --probation 0s", "--probation: give a positive time"),
		Entry(nil, "run --once --windows-service", "none of the others can be"),
		Entry(nil, "status -o yaml", `--output: "yaml" is neither text nor json`),
	)

	DescribeTable("exits with 1 if the host cannot be used", func(ctx context.Context, line string) {
		code, _, stderr := run(ctx, line)
		Expect(code).To(Equal(1))
		Expect(stderr).To(Equal("Error: no host here\n"))
	},
		Entry(nil, "install --kubeconfig k --node-name WIN-1"),
		Entry(nil, "run"),
		Entry(nil, "status"),
		Entry(nil, "uninstall"),
	)

	It("lists its commands on any machine", func(ctx context.Context) {
		code, stdout, _ := run(ctx, "--help")
		Expect(code).To(BeZero())
		Expect(stdout).To(MatchRegexp(`(?s)\n  install .*\n  run .*\n  status .*\n  uninstall `))
	})
})
