package logfile_test

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/logfile"
)

var _ = Describe("Capture", func() {
	var dir, path string

	BeforeEach(func() {
		dir = GinkgoT().TempDir()
		path = filepath.Join(dir, "service.log")
	})

	It("keeps both streams of every run, and passes the exit code on", func() {
		Expect(logfile.Capture(path, []string{"sh", "-c", "echo first"})).To(BeZero())
		Expect(logfile.Capture(path, []string{"sh", "-c", "echo second >&2; exit 7"})).To(Equal(7))
		Expect(os.ReadFile(path)).To(MatchRegexp(`(?s)\nfirst\n.*\nsecond\n.*the program failed: exit status 7\n$`))
	})

	It("says why a program did not start", func() {
		Expect(logfile.Capture(path, []string{filepath.Join(dir, "none.exe")})).To(Equal(1))
		Expect(os.ReadFile(path)).To(ContainSubstring("no such file"))
	})

	It("keeps at most three files of 10 MiB, with the last words", func() {
		Expect(logfile.Capture(path, []string{"sh", "-c", "head -c 55000000 /dev/zero; echo last words"})).To(BeZero())

		Eventually(os.ReadDir, "1m").WithArguments(dir).Should(HaveLen(3))
		files, err := os.ReadDir(dir)
		Expect(err).NotTo(HaveOccurred())
		for _, file := range files {
			Expect(file.Info()).To(HaveField("Size()", BeNumerically("<=", 10<<20)))
		}
		content, err := os.ReadFile(path)
		Expect(err).NotTo(HaveOccurred())
		Expect(string(content[len(content)-100:])).To(ContainSubstring("last words"))
	})

	It("lets the program run although the log cannot be written", func() {
		Expect(os.WriteFile(path, nil, 0o600)).To(Succeed())
		Expect(logfile.Capture(filepath.Join(path, "below-a-file.log"), []string{"head", "-c", "1000000", "/dev/zero"})).To(BeZero())
	})
})
