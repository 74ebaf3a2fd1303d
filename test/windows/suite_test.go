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

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var agentFile = flag.String("agent", "", "path of cloud-node-agent.exe")

func TestWindows(t *testing.T) { Run(t, "Windows") }

func errorOf[T any](_ T, err error) error { return err }

// build returns the content of a Windows program in this directory.
func build(ctx context.Context, name string) []byte {
	GinkgoHelper()
	file := filepath.Join(GinkgoT().TempDir(), name+".exe")
	command := exec.CommandContext(ctx, "go", "build", "-o", file, "./"+name)
	command.Env = append(os.Environ(), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0")
	output, err := command.CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), string(output))
	return Must(os.ReadFile(file))
}
