//go:build linux

package e2e_test

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/isolation"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// These specs start no cloud-controller-manager, and connect to nothing.
var _ = Describe("The isolation", func() {
	It("fails the suite with the reason where the kernel refuses a namespace", func(ctx context.Context) {
		// The limit belongs to the new user namespace, and ends with it.
		suite := exec.CommandContext(ctx, "sh", "-c", `echo 0 >/proc/sys/user/max_net_namespaces && exec "$0"`, Must(os.Executable()))
		root := []syscall.SysProcIDMap{{Size: 1}}
		suite.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER, UidMappings: root, GidMappings: root}
		printed, err := suite.CombinedOutput()

		Expect(err).To(MatchError("exit status 1"))
		Expect(string(printed)).To(MatchRegexp(`^Error: the isolation cannot be set up.*creating user, network and mount namespaces.*\n$`))
	})

	loopback := net.Interface{Name: "lo", Flags: net.FlagLoopback}
	DescribeTable("objects to a network", func(interfaces []net.Interface, routes4, routes6, reason string) {
		Expect(isolation.OnlyLoopback(interfaces, "Iface\tDestination\n"+routes4, routes6)).To(MatchError(ContainSubstring(reason)))
	},
		Entry("with another interface", []net.Interface{loopback, {Name: "eth0"}}, "", "", "interface eth0"),
		Entry("with an IPv4 route", []net.Interface{loopback}, "lo\t00000000\n", "", "IPv4 route"),
		Entry("with an IPv6 route", []net.Interface{loopback}, "", "00 00 00200200 eth0\n", "IPv6 route"),
	)

	DescribeTable("objects to a cloud-controller-manager", func(config string, env []string, reason string) {
		const proxy = "127.0.0.1:1"
		folder := GinkgoT().TempDir()
		Expect(os.WriteFile(filepath.Join(folder, "config"), []byte(config), 0o600)).To(Succeed())
		Expect(ccm.CheckHarmless(isolation.Spec{
			Command: []string{"program", "--cloud-config=/etc/config"},
			Env:     append(env, "HTTPS_PROXY=http://"+proxy),
			Mounts:  []isolation.Mount{{Source: folder, Target: "/etc"}},
		}, proxy)).To(MatchError(ContainSubstring(reason)))
	},
		Entry("that reads the instance metadata", `{"useInstanceMetadata": true}`, nil, "UseInstanceMetadata:true"),
		Entry("with a managed identity", "useManagedIdentityExtension: true", nil, "UseManagedIdentityExtension:true"),
		Entry("with another variable", "{}", []string{"AZURE_CLIENT_ID=x"}, "AZURE_CLIENT_ID"),
	)
})
