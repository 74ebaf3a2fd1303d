//go:build wine

// Package windows_test runs the agent's release build under Wine's service manager. Start it with `make test-windows`.
package windows_test

import (
	"context"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

var agentFile = flag.String("agent", "", "path of cloud-node-agent.exe")

func TestWindows(t *testing.T) {
	log.SetLogger(GinkgoLogr)
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(90 * time.Second)
	SetDefaultEventuallyPollingInterval(500 * time.Millisecond)
	EnforceDefaultTimeoutsWhenUsingContexts()
	RunSpecs(t, "Windows")
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

func errorOf[T any](_ T, err error) error { return err }

// build returns the content of a Windows program in this directory.
func build(ctx context.Context, name string) []byte {
	GinkgoHelper()
	file := filepath.Join(GinkgoT().TempDir(), name+".exe")
	command := exec.CommandContext(ctx, "go", "build", "-o", file, "./"+name)
	command.Env = append(os.Environ(), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0")
	output, err := command.CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), string(output))
	return must(os.ReadFile(file))
}
