package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/layers/imagetest"
)

// newestPatch is the version that ccmctl images update finds.
const newestPatch = "v1.34.999"

// registry runs on loopback. Each of its repositories lists 40 old tags for each unit of size.
type registry struct{ host string }

func (in *inputs) startRegistry(context.Context) (*registry, error) {
	var old []string
	for i := range 40 * in.size {
		old = append(old, fmt.Sprintf("v0.%d.%d", i/100, i%100))
	}
	server := imagetest.StartRegistry(imagetest.PagedTags(1000, old...))
	in.cleanups = append(in.cleanups, server.Close)
	return &registry{host: server.Listener.Addr().String()}, nil
}

// hotfix returns an overwrite's entry for one patch version of Kubernetes. Each number gives another entry.
func hotfix(i int) string {
	name := []string{images.CloudControllerManager, images.CloudNodeManager}[i%2]
	minor, patch := 33+i/2%5, i/10
	return fmt.Sprintf("- {name: %s, tag: v1.%d.%d-hotfix.1, targetVersion: '= 1.%[2]d.%[4]d'}\n", name, minor, 100+patch, patch)
}

// writeHotfixes writes a short overwrite, because qualify renders dozens of shoots for each version that has a hotfix.
func (in *inputs) writeHotfixes(context.Context) (string, error) {
	text := "images:\n"
	for i := range in.size / 5 {
		text += hotfix(i)
	}
	return in.sandbox.WriteFile("hotfixes.yaml", []byte(text))
}

// writeOverwrite points every image at the registry, and adds nearly four hotfixes for each unit of size. At the large
// size, that is the most that an overwrite may have.
func (in *inputs) writeOverwrite(context.Context) (string, error) {
	mirror, err := in.registry()
	if err != nil {
		return "", err
	}
	text, entries := "images:\n", 0
	for _, name := range images.Names() {
		if name != images.CloudControllerManagerInTree { // It has no built-in image.
			text += fmt.Sprintf("- {name: %s, repository: '%s/%[1]s'}\n", name, mirror.host)
			entries++
		}
	}
	for i := range 4*in.size - entries {
		text += hotfix(i)
	}
	return in.sandbox.WriteFile("overwrite.yaml", []byte(text))
}

// fillMirror returns $OVERWRITE once the registry has all its images, and one newer patch.
func (in *inputs) fillMirror(ctx context.Context) (string, error) {
	overwrite, err := in.variable(ctx, "OVERWRITE")
	if err != nil {
		return "", err
	}
	mirror, err := in.registry()
	if err != nil {
		return "", err
	}
	listed, err := in.command(ctx, "images", "list", "--overwrite", overwrite).Output()
	if err != nil {
		return "", err
	}
	references := append(strings.Fields(string(listed)), mirror.host+"/"+images.CloudControllerManager+":"+newestPatch)
	return overwrite, inParallel(len(references), func(i int) error {
		if !strings.HasPrefix(references[i], mirror.host+"/") {
			return fmt.Errorf("the overwrite leaves %s outside the registry on loopback", references[i])
		}
		return imagetest.PushEmpty(references[i], references[i], "linux/amd64", "linux/arm64", "windows/amd64:10.0.20348.1")
	})
}

// pushOneImage returns an overwrite with a cloud-controller-manager for Kubernetes 1.34. Its program is empty, but has
// upstream's build info and is padded to one megabyte for each unit of size.
func (in *inputs) pushOneImage(ctx context.Context) (string, error) {
	mirror, err := in.registry()
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(in.sandbox.Dir, "program")
	if err != nil {
		return "", err
	}
	for name, text := range map[string]string{
		"go.mod":  "module sigs.k8s.io/cloud-provider-azure/cmd/cloud-controller-manager\n",
		"main.go": "package main\nfunc main() {}\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return "", err
		}
	}
	build := exec.CommandContext(ctx, "go", "build", "-C", dir, "-buildvcs=false", "-o", "program")
	build.Env = append(os.Environ(), "GOARCH=amd64", "GOWORK=off")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	program, err := in.padded(filepath.Join(dir, "program"))
	if err != nil {
		return "", err
	}

	image, err := imagetest.Image("linux/amd64", v1.Config{}, imagetest.Layer{imagetest.Executable(ccm.Executable, program)})
	if err != nil {
		return "", err
	}
	if err := imagetest.Push(mirror.host+"/padded:v1.34.1", image); err != nil {
		return "", err
	}
	const overwrite = "images: [{name: %s, repository: '%s/padded'}, {name: %[1]s, tag: v1.34.1, targetVersion: 1.34.x}]"
	return in.sandbox.WriteFile("one-image.yaml", fmt.Appendf(nil, overwrite, images.CloudControllerManager, mirror.host))
}

// padded repeats a program until it has one megabyte for each unit of size.
func (in *inputs) padded(path string) ([]byte, error) {
	program, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	length := in.size * 1e6
	return bytes.Repeat(program, length/len(program)+1)[:length], nil
}
