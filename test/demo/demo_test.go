package main_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/ccmctltest"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

func TestDemo(t *testing.T) { Run(t, "Demo") }

var _ = Describe("The demo", Ordered, func() {
	var (
		program   Program
		temporary string
	)
	start := func(args ...string) *gexec.Session {
		GinkgoHelper()
		temporary = GinkgoT().TempDir()
		return program.Start([]string{"TMPDIR=" + temporary}, args...)
	}
	expectNothingLeft := func() {
		GinkgoHelper()
		Expect(os.ReadDir(temporary)).To(BeEmpty())
		// Every child has a file of the sandbox among its arguments.
		Expect(exec.Command("ps", "-A", "-ww", "-o", "args").Output()).NotTo(ContainSubstring(temporary))
	}

	BeforeAll(func() { program = Compile("../demo") })

	It("shows each shoot's images, health and pods, prints commands that work, and cleans up on Ctrl-C", func() {
		session := start("-keep")
		Eventually(session).Should(gbytes.Say(`linux-1-21 +1\.21\.2.* \S+/azure-cloud-controller-manager:v1\.0\.5 +v1\.0\.5 +none\n`))
		Eventually(session).Should(gbytes.Say(`windows-1-24 +1\.24\.3.* \S+/azure-cloud-controller-manager:v1\.24\.\d+ +v1\.24\.\d+ +v1\.24\.\S+\n`))
		Eventually(session).Should(gbytes.Say(`windows-1-34 +1\.34\.3.* \S+/azure-cloud-controller-manager:v1\.34\.\d+ +v1\.34\.\d+ +v1\.34\.\S+\n`))
		Eventually(session).Should(gbytes.Say(`kubelets are stand-ins`))
		for _, row := range []string{
			`linux-1-21 +\d of \d healthy +linux-1 +linux +cloud-node-manager-\w{5} \(Running\)\n`,
			`linux-1-21 .* windows-1 +windows +none\n`,
			`windows-1-24 .* windows-1 +windows +cloud-node-manager-windows-\w{5} \(Running\)\n`,
			`windows-1-34 +7 of 7 healthy +linux-1 +linux +cloud-node-manager-\w{5} \(Running\)\n`,
			`windows-1-34 .* windows-1 +windows +cloud-node-manager-windows-\w{5} \(Running\)\n`,
		} {
			Eventually(session).Should(gbytes.Say(row))
		}
		Eventually(session).Should(gbytes.Say(`  tail .*\n`))

		kubeconfigs := regexp.MustCompile(`(?m)^  (\S+/\w+-1-\d+\.kubeconfig)$`).FindAllStringSubmatch(string(session.Out.Contents()), -1)
		Expect(kubeconfigs).To(HaveLen(3))
		for _, kubeconfig := range kubeconfigs {
			Expect(ccmctltest.Run("doctor", "--kubeconfig", kubeconfig[1])).To(And(HaveField("Stdout", HaveSuffix("No findings.\n")), HaveField("Code", 0)))
		}

		_, commands, _ := strings.Cut(string(session.Out.Contents()), "To try in another terminal:")
		shell, err := gexec.Start(exec.Command("bash", "-e", "-c", commands), GinkgoWriter, GinkgoWriter)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { shell.Kill() })
		Eventually(shell).Should(gexec.Exit(0))
		Expect(string(shell.Out.Contents())).To(And(
			ContainSubstring("extension-controlplane-shoot"),
			ContainSubstring(`"reason":`),
			ContainSubstring("cloud-node-manager-windows "),
			ContainSubstring("azure-cloud-controller-manager:v1.35."),
		))

		Eventually(session.Interrupt()).Should(gexec.Exit(0))
		expectNothingLeft()
	})

	It("cleans up on Ctrl-C while servers are starting", func() {
		session := start()
		Eventually(session.Err).Should(gbytes.Say("starting its API server"))
		Eventually(session.Interrupt()).Should(gexec.Exit(130))
		expectNothingLeft()
	})
})
