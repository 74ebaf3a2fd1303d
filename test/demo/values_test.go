package main_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// commandsOfPage returns the commands that the page gives for the second terminal, which are those of every block but the first.
func commandsOfPage() string {
	GinkgoHelper()
	page := Must(os.ReadFile(filepath.Join(Must(sandbox.Root()), "docs/operations/try-a-rollout.md")))
	var commands strings.Builder
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(page, -1)[1:] {
		commands.Write(block[1])
	}
	return commands.String()
}

// newClone returns a folder with what the page needs of a clone after `make build`.
func newClone() string {
	GinkgoHelper()
	clone := GinkgoT().TempDir()
	Expect(os.Symlink(filepath.Dir(string(Compile("../../cmd/ccmctl"))), filepath.Join(clone, "bin"))).To(Succeed())
	Expect(os.Symlink(filepath.Join(Must(sandbox.Root()), "example"), filepath.Join(clone, "example"))).To(Succeed())
	return clone
}

var _ = Describe("Values that are applied to the demo", Ordered, func() {
	var (
		demo                 *gexec.Session
		linesToPaste, folder string
	)

	BeforeAll(func() {
		demo = Compile("../demo").Start([]string{"TMPDIR=" + GinkgoT().TempDir()}, "-keep")
		Eventually(demo).Should(gbytes.Say(`  tail .*\n`))
		printed := regexp.MustCompile(`  DEMO='(.*)'\n  on\(\) .*\n`).FindStringSubmatch(string(demo.Out.Contents()))
		Expect(printed).NotTo(BeEmpty())
		linesToPaste, folder = printed[0], printed[1]
	})

	DescribeTable("are refused, and the demo stays up", func(values, reason string) {
		Expect(os.WriteFile(filepath.Join(folder, "applied.yaml"), []byte(values), 0o600)).To(Succeed())

		Eventually(demo.Err).WithTimeout(time.Minute).Should(gbytes.Say("keeps its earlier values: (?s:.*)" + reason))
		Expect(demo).NotTo(gexec.Exit())
	},
		Entry("with a mistake that the extension finds", "{mode: Owner, config: {deniedImagse: []}}", "deniedImagse"),
		Entry("with a mistake that the chart finds", "{mode: Owner, replicaCuont: 1}", "replicaCuont"),
		Entry("in another mode", "{mode: AddOn}", "needs mode: Owner"),
	)

	It("roll a fix out, as docs/operations/try-a-rollout.md says", func() {
		command := exec.Command("bash", "-c", linesToPaste+commandsOfPage())
		command.Dir = newClone()
		terminal := gbytes.NewBuffer()
		command.Stdout, command.Stderr = terminal, terminal
		Expect(command.Start()).To(Succeed())
		DeferCleanup(func() {
			_ = command.Process.Kill()
			_ = command.Wait()
		})

		for _, expected := range []string{
			`Error: 2 findings\n`,
			`The values can be applied`,
			`3 shoots: 0 refused, 0 to take over, 2 changed`,
			`canary shoot--demo--windows-1-34: Soaking`,
			`DETAIL\nseed +shoot--demo--windows-1-24 .*\n\n`,
			`The values can be applied`,
			`Not found in 3 shoots. 1 of 1 seeds answered.`,
		} {
			Eventually(terminal).WithTimeout(3 * time.Minute).Should(gbytes.Say(expected))
		}
	})
})
