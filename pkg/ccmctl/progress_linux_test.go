package ccmctl_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/sys/unix"

	program "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl"
)

var _ = Describe("Progress", func() {
	const (
		input = "../../example/shoots/windows-1-34.yaml"
		width = 100
	)

	// onTerminal runs ccmctl with a pseudo-terminal as its stderr, and returns what that was sent.
	onTerminal := func(args ...string) string {
		GinkgoHelper()
		screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
		Expect(err).NotTo(HaveOccurred())
		defer screen.Close()
		fd := int(screen.Fd())
		Expect(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0)).To(Succeed())
		Expect(unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 25, Col: width})).To(Succeed())
		number, err := unix.IoctlGetUint32(fd, unix.TIOCGPTN)
		Expect(err).NotTo(HaveOccurred())
		stderr, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
		Expect(err).NotTo(HaveOccurred())

		go func() {
			defer stderr.Close()
			program.Main(args, strings.NewReader(""), io.Discard, stderr)
		}()
		shown, err := io.ReadAll(screen)
		Expect(err).To(MatchError(unix.EIO), "this is how a terminal reports that its other end was closed")
		return string(shown)
	}
	line := func(text string) string { return fmt.Sprintf("\r%-*s\r", width-1, text) }

	It("shows the steps of diff on a terminal, and blanks the line after each", func() {
		Expect(onTerminal("diff", "-f", input)).To(And(
			HavePrefix(line("Reading "+input+", object 1")),
			ContainSubstring(line("")+line("Comparing: 1 of 1 shoot")+line("")+"Warning: "),
		))
	})

	It("blanks the line before an error", func() {
		Expect(onTerminal("diff", "-f", input, "-f", input)).To(ContainSubstring(line("") + "Error: "))
	})

	It("shows how far a live seed has been read", func() {
		kubeconfig := serve(map[string]http.Handler{"eu1": newFakeSeed(fakeShoot{name: "a"})})
		Expect(onTerminal("diff", "--kubeconfig", kubeconfig)).To(HavePrefix(line("Reading the seed: 1 of 1 shoot") + line("")))
		Expect(onTerminal("status", "--kubeconfig", kubeconfig)).To(HavePrefix(line("0 of 1 seeds are done. Waiting for " + kubeconfig)[:40]))
	})

	It("is not written to a file", func() {
		log, err := os.OpenFile(tempFile("log", ""), os.O_WRONLY, 0)
		Expect(err).NotTo(HaveOccurred())
		defer log.Close()
		Expect(program.Main([]string{"diff", "-f", input}, strings.NewReader(""), io.Discard, log)).To(BeZero())
		Expect(os.ReadFile(log.Name())).To(And(HavePrefix("Warning: "), Not(ContainSubstring("\r"))))
	})
})
