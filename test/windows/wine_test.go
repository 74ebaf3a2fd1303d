//go:build wine

package windows_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// randomLibrary is the one function that Go needs and Wine 8 lacks.
const randomLibrary = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"

const reaper = `C:\reaper.exe`

// machine is a Wine prefix that calls itself Windows Server 2022.
type machine struct {
	prefix string
}

func newMachine(ctx context.Context) machine {
	GinkgoHelper()
	m := machine{prefix: filepath.Join(GinkgoT().TempDir(), "prefix")}
	Expect(os.Mkdir(m.prefix, 0o700)).To(Succeed())
	DeferCleanup(m.powerOff)
	m.succeed(ctx, "wineboot", "--init")

	if library := m.path(`C:\windows\system32\bcryptprimitives.dll`); errorOf(os.Stat(library)) != nil {
		definition := filepath.Join(m.prefix, "random.def")
		Expect(os.WriteFile(definition, []byte(randomLibrary), 0o600)).To(Succeed())
		output, code := m.onLinux(ctx, "x86_64-w64-mingw32-ld", "--shared", "-e", "0", "-o", library, definition)
		Expect(code).To(BeZero(), output)
	}
	m.succeed(ctx, "winecfg", "-v", "win10")
	for _, value := range []string{"CurrentBuild", "CurrentBuildNumber"} {
		m.succeed(ctx, "reg", "add", `HKLM\Software\Microsoft\Windows NT\CurrentVersion`, "/v", value, "/d", "20348", "/f")
	}
	m.write(reaper, build(ctx, "reaper"))
	// Services start only after a second boot.
	m.reboot(ctx)
	return m
}

// powerOff ends the processes of this prefix, and no others.
func (m machine) powerOff(ctx context.Context) {
	m.onLinux(ctx, "wineserver", "--kill")
	m.onLinux(ctx, "wineserver", "--wait")
}

func (m machine) reboot(ctx context.Context) {
	GinkgoHelper()
	m.powerOff(ctx)
	m.onLinux(ctx, "wineserver", "--persistent")
	m.succeed(ctx, "start", "/b", reaper)
}

// path returns where a file of drive C: lies on Linux.
func (m machine) path(onWindows string) string {
	return filepath.Join(m.prefix, "drive_c", strings.ReplaceAll(strings.TrimPrefix(onWindows, "C:"), `\`, "/"))
}

func (m machine) read(onWindows string) string {
	content, _ := os.ReadFile(m.path(onWindows))
	return string(content)
}

func (m machine) write(onWindows string, content []byte) {
	GinkgoHelper()
	Expect(os.MkdirAll(filepath.Dir(m.path(onWindows)), 0o700)).To(Succeed())
	Expect(os.WriteFile(m.path(onWindows), content, 0o700)).To(Succeed())
}

func (m machine) run(ctx context.Context, command ...string) (output string, exitCode int) {
	GinkgoHelper()
	// Debian's Wine has no preloader, so a randomly placed heap now and then takes an address that the process needs.
	return m.onLinux(ctx, "setarch", append([]string{"--addr-no-randomize", "wine"}, command...)...)
}

func (m machine) succeed(ctx context.Context, command ...string) string {
	GinkgoHelper()
	output, code := m.run(ctx, command...)
	Expect(code).To(BeZero(), "%v: %s", command, output)
	return output
}

// onLinux collects the output in a file. A pipe would stay open for as long as the services that Wine starts.
func (m machine) onLinux(ctx context.Context, program string, args ...string) (output string, exitCode int) {
	GinkgoHelper()
	file := Must(os.CreateTemp(m.prefix, "output"))
	defer file.Close()

	command := exec.CommandContext(ctx, program, args...)
	command.Stdout, command.Stderr = file, file
	// The overrides keep Wine from downloading Mono and Gecko, and from writing to the user's desktop.
	command.Env = append(os.Environ(), "WINEPREFIX="+m.prefix, "WINEARCH=win64", "WINEDEBUG=-all,err+virtual", "DISPLAY=",
		"WINEDLLOVERRIDES=mscoree,mshtml=;winemenubuilder.exe=d")
	err := command.Run()
	Expect(command.ProcessState).NotTo(BeNil(), "%v; `make test-windows` installs what is missing", err)
	return string(Must(os.ReadFile(file.Name()))), command.ProcessState.ExitCode()
}
