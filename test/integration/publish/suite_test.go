// Package publish_test runs `make publish` against a registry on loopback, and uses what arrives there.
package publish_test

import (
	"cmp"
	"context"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/crane"
	"github.com/google/go-containerregistry/pkg/name"
	ociregistry "github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const (
	extensionProgram = sandbox.ExtensionProgram
	admissionProgram = extensionProgram + "-admission"
)

// platforms is this machine's by default, because compiling for another takes many minutes.
var platforms = strings.Fields(cmp.Or(os.Getenv("PLATFORMS"), "linux/"+runtime.GOARCH))

var (
	sb   *sandbox.Sandbox
	host string
)

func TestPublish(t *testing.T) { Run(t, "Publish") }

var _ = BeforeSuite(func() {
	sb = New()
	server := httptest.NewServer(ociregistry.New(ociregistry.Logger(log.New(io.Discard, "", 0))))
	DeferCleanup(server.Close)
	host = server.Listener.Addr().String()
	GinkgoT().Setenv("DOCKER_CONFIG", sb.Dir)

	var index v1.ImageIndex = empty.Index
	for _, architecture := range []string{"arm64", "amd64"} {
		image := Must(crane.Image(map[string][]byte{"base": []byte(architecture)}))
		config := Must(image.ConfigFile())
		config.OS, config.Architecture = "linux", architecture
		config.Config = v1.Config{User: "root", Cmd: []string{"sh"}, Env: []string{"SSL_CERT_FILE=/ca.crt"}}
		image = Must(mutate.ConfigFile(image, config))
		Expect(crane.Push(image, host+"/base:"+architecture)).To(Succeed())
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: config.Platform()}})
	}
	Expect(remote.WriteIndex(Must(name.NewTag(host+"/base:both")), index)).To(Succeed())
})

var _ = LogFailures(&sb)

// run returns all that a command prints in the checkout's top folder.
func run(ctx context.Context, program string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = Must(sandbox.Root())
	output, err := command.CombinedOutput()
	GinkgoWriter.Printf("%s", output)
	return string(output), err
}

// makePublish lets later variables win.
func makePublish(ctx context.Context, dist string, variables ...string) (string, error) {
	return run(ctx, "make", append([]string{
		"publish", "DIST=" + dist, "DIST_FLAGS=", "BASE_IMAGE=" + host + "/base:both", "PLATFORMS=" + strings.Join(platforms, " "),
	}, variables...)...)
}
