package sandboxtest

import (
	"os"
	"os/exec"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
)

// Program is a compiled program that starts sandboxes of its own, as the demo and the benchmark do.
type Program string

// Compile builds the main package in dir. It also lengthens the suite's waits, since the program may have to compile
// the extension and gardener-resource-manager first.
func Compile(dir string) Program {
	GinkgoHelper()
	SetDefaultEventuallyTimeout(15 * time.Minute)
	DeferCleanup(gexec.CleanupBuildArtifacts)
	return Program(Must(gexec.Build(dir, "-ldflags=-s -w")))
}

// Start runs the program with further environment variables, and interrupts it after the spec.
func (p Program) Start(env []string, args ...string) *gexec.Session {
	GinkgoHelper()
	command := exec.Command(string(p), args...)
	command.Env = append(os.Environ(), env...)
	session := Must(gexec.Start(command, GinkgoWriter, GinkgoWriter))
	DeferCleanup(func() { Eventually(session.Interrupt()).Should(gexec.Exit()) })
	return session
}
