//go:build linux

package e2e_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/isolation"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// checkHarmless makes sure that a cloud-controller-manager will not even try the instance metadata. Upstream calls it
// only behind two keys of the cloud config, and through the SDK's AZURE_* and MSAL_* variables.
// Read that again in the source of each release that is added here.
func checkHarmless(spec isolation.Spec, proxy string) error {
	if !slices.Equal(spec.Env, []string{"HTTPS_PROXY=http://" + proxy}) {
		return fmt.Errorf("the environment must name the simulator and nothing else, but is %q", spec.Env)
	}
	var configs []string
	for _, arg := range spec.Command {
		if file, ok := strings.CutPrefix(arg, "--cloud-config="); ok {
			configs = append(configs, file)
		}
	}
	if len(configs) != 1 {
		return errors.New("the command must have one --cloud-config")
	}
	i := slices.IndexFunc(spec.Mounts, func(mount isolation.Mount) bool { return mount.Target == path.Dir(configs[0]) })
	if i < 0 {
		return fmt.Errorf("no mount holds %s", configs[0])
	}
	content, err := os.ReadFile(filepath.Join(spec.Mounts[i].Source, path.Base(configs[0])))
	if err != nil {
		return err
	}
	var config struct{ UseInstanceMetadata, UseManagedIdentityExtension bool }
	if err := yaml.Unmarshal(content, &config); err != nil {
		return err
	}
	if config.UseInstanceMetadata || config.UseManagedIdentityExtension {
		return fmt.Errorf("the cloud config would call the instance metadata: %+v", config)
	}
	return nil
}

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
		folder := newFolder("config")
		Expect(os.WriteFile(filepath.Join(folder, "config"), []byte(config), 0o600)).To(Succeed())
		Expect(checkHarmless(isolation.Spec{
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
