package ccmctl_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/contents"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/qualify"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/layers/imagetest"
)

// goProgram describes an empty program that has the build info of a real one.
type goProgram struct {
	module, folder string
	// version is that of the module. Without one, the module is built from within, as in a checkout.
	version, os, ldflags string
}

var builtPrograms = map[goProgram][]byte{}

func (p goProgram) build() []byte {
	GinkgoHelper()
	if built, ok := builtPrograms[p]; ok {
		return built
	}
	dir := GinkgoT().TempDir()
	files := map[string]string{
		"module/go.mod":                   "module " + p.module + "\ngo 1.22\n",
		"module/" + p.folder + "/main.go": "package main\nfunc main() {}\n",
		"go.mod":                          fmt.Sprintf("module outside\ngo 1.22\nrequire %s %s\nreplace %[1]s => ./module\n", p.module, p.version),
	}
	for name, text := range files {
		Expect(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700)).To(Succeed())
		Expect(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)).To(Succeed())
	}

	out := filepath.Join(dir, "program")
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w "+p.ldflags, "-o", out, p.module+"/"+p.folder)
	build.Dir, build.Env = dir, append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off", "GOFLAGS=", "GOARCH=amd64", "GOOS="+p.os)
	if p.version == "" {
		build.Dir = filepath.Join(dir, "module")
	}
	printed, err := build.CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), string(printed))
	builtPrograms[p], err = os.ReadFile(out)
	Expect(err).NotTo(HaveOccurred())
	return builtPrograms[p]
}

var _ = Describe("images verify --contents", func() {
	type layer = imagetest.Layer
	const (
		upstream = "sigs.k8s.io/cloud-provider-azure"
		ccmPath  = "usr/local/bin/cloud-controller-manager"
	)
	var (
		ccm         = goProgram{module: upstream, folder: "cmd/cloud-controller-manager", version: "v1.34.13", os: "linux"}
		cnm         = goProgram{module: upstream, folder: "cmd/cloud-node-manager", os: "linux"}
		windowsCNM  = goProgram{module: upstream, folder: "cmd/cloud-node-manager", os: "windows"}
		provisioner = goProgram{module: "github.com/kubernetes-csi/external-provisioner/v6", folder: "cmd/csi-provisioner", os: "linux", ldflags: "-X main.version=v6.3.0"}

		host string
		// blobsGone makes the registry lose every blob, as a mirror does that was not copied whole.
		blobsGone atomic.Bool
	)

	BeforeEach(func() {
		GinkgoT().Setenv("DOCKER_CONFIG", filepath.Dir(tempFile("config.json", "{}")))
		blobsGone.Store(false)
		server := imagetest.StartRegistry(func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if blobsGone.Load() && strings.Contains(r.URL.Path, "/blobs/") {
					http.NotFound(w, r)
					return
				}
				next.ServeHTTP(w, r)
			})
		})
		DeferCleanup(server.Close)
		host = server.Listener.Addr().String()
	})

	at := func(path string, program goProgram) imagetest.Entry {
		return imagetest.Executable(path, program.build())
	}
	imageWith := func(platform string, config v1.Config, layers ...layer) v1.Image { //nolint:unparam // The linter misses the calls in nested closures.
		GinkgoHelper()
		image, err := imagetest.Image(platform, config, layers...)
		Expect(err).NotTo(HaveOccurred())
		return image
	}
	push := func(tag string, images ...v1.Image) {
		GinkgoHelper()
		Expect(imagetest.Push(host+"/image:"+tag, images...)).To(Succeed())
	}
	pushLinux := func(tag string, layers ...layer) {
		GinkgoHelper()
		push(tag, imageWith("linux/amd64", v1.Config{}, layers...))
	}
	// verify lets the pushed image serve 1.34 under the names, and looks at no other.
	verify := func(names, entry string, args ...string) outcome {
		var entries []string
		for name := range strings.SplitSeq(names, ",") {
			entries = append(entries, fmt.Sprintf("name: %s, repository: '%s/image', targetVersion: 1.34.x, %s", name, host, entry))
		}
		result := ccmctl(append([]string{
			"images", "verify", "--contents", "--overwrite", overwriteFile(entries...), "--kubernetes=1.34", "--image=" + names, "--architecture=amd64",
		}, args...)...)
		result.Stdout = strings.ReplaceAll(result.Stdout, host+"/", "")
		return result
	}
	verifyCCM := func(args ...string) outcome { return verify(images.CloudControllerManager, "tag: v1.34.13", args...) }
	pass := HaveField("Code", 0)
	beWrong := func(problem string) OmegaMatcher {
		return And(HaveField("Code", 1), HaveField("Stdout", And(MatchRegexp(`(?m)^wrong `), ContainSubstring(problem))))
	}

	It("names the program that it has found, and leaves no download behind", func() {
		pushLinux("v1.34.13", layer{at(ccmPath, ccm)})
		temp := GinkgoT().TempDir()
		GinkgoT().Setenv("TMPDIR", temp)

		Expect(verifyCCM().lines()).To(Equal([]string{
			"STATUS IMAGE PLATFORMS PROGRAM PROBLEM",
			"ok image:v1.34.13 linux/amd64 cloud-controller-manager v1.34.13 -",
		}))
		var result struct {
			Images []struct{ Programs []map[string]string }
		}
		verifyCCM("-o", "json").decode(&result)
		Expect(result.Images[0].Programs).To(Equal([]map[string]string{
			{"platform": "linux/amd64", "path": "/" + ccmPath, "package": upstream + "/cmd/cloud-controller-manager", "version": "v1.34.13"},
		}))
		Expect(filepath.Glob(filepath.Join(temp, "image-layers-*"))).To(BeEmpty())
	})

	It("follows links through the layers", func() {
		pushLinux("v1.34.13", layer{imagetest.Symlink("usr/local/bin", "../bin")}, layer{at("opt/ccm", ccm), imagetest.Symlink("usr/bin/cloud-controller-manager", "/opt/ccm")})
		Expect(verifyCCM()).To(pass)
	})

	DescribeTable("refuses as the cloud-controller-manager", func(entry func() imagetest.Entry, problem string) {
		pushLinux("v1.34.13", layer{entry()})
		Expect(verifyCCM()).To(beWrong(problem))
		Expect(verifyCCM("--contents=false")).To(pass)
	},
		Entry("another program", func() imagetest.Entry { return imagetest.Executable("usr/sbin/nginx", []byte("\x7fELF")) },
			`linux/amd64: the image has no executable "/usr/local/bin/cloud-controller-manager"`),
		Entry("a script in its place", func() imagetest.Entry { return imagetest.Executable(ccmPath, []byte("#!/bin/sh\n")) }, "is not a Go program"),
		Entry("the node manager", func() imagetest.Entry { return at(ccmPath, cnm) },
			`was built from "sigs.k8s.io/cloud-provider-azure/cmd/cloud-node-manager", not from cloud-provider-azure/cmd/cloud-controller-manager`),
		Entry("another cloud's", func() imagetest.Entry {
			return at(ccmPath, goProgram{module: "k8s.io/cloud-provider-gcp", folder: ccm.folder, os: "linux"})
		}, `was built from "k8s.io/cloud-provider-gcp/`),
		Entry("the program in another place", func() imagetest.Entry { return at("cloud-controller-manager", ccm) }, "has no executable"),
		Entry("the program without the right to run", func() imagetest.Entry { return imagetest.File(ccmPath, string(ccm.build())) }, "has no executable"),
	)

	It("holds the program's version to the tag, or to the release that the overwrite names", func() {
		for _, tag := range []string{"v1.34.13-2", "v1.34.1", "own"} {
			pushLinux(tag, layer{at(ccmPath, ccm)})
		}
		Expect(verify(images.CloudControllerManager, "tag: v1.34.13-2")).To(pass)
		Expect(verify(images.CloudControllerManager, "tag: v1.34.1")).To(beWrong("is v1.34.13, not v1.34.1."))
		Expect(verify(images.CloudControllerManager, "tag: own")).To(pass)
		Expect(verify(images.CloudControllerManager, "tag: own, version: v1.34.13")).To(pass)
		Expect(verify(images.CloudControllerManager, "tag: own, version: v1.33.2")).To(beWrong("is v1.34.13, not v1.33.2."))
	})

	DescribeTable("takes a version only where the build info names the program's release", func(version, ldflags string, result OmegaMatcher) {
		pushLinux("v1.34.13", layer{at(ccmPath, goProgram{upstream, ccm.folder, version, "linux", ldflags})})
		Expect(verifyCCM()).To(result)
	},
		Entry("from the linker's flags", "", "-X "+upstream+"/pkg/version.gitVersion=v1.34.2", beWrong("is v1.34.2, not v1.34.13")),
		Entry("not from a pseudo-version or a library", "v1.34.3-0.20260101000000-0123456789ab", "-X k8s.io/client-go/pkg/version.gitVersion=v0.34.2", pass),
	)

	It("looks at each architecture", func() {
		same := layer{at(ccmPath, ccm)}
		push("v1.34.13", imageWith("linux/amd64", v1.Config{}, same), imageWith("linux/arm64", v1.Config{}, same))
		Expect(verifyCCM()).To(pass)
		Expect(verifyCCM("--architecture=arm64")).To(beWrong(`linux/arm64: "/` + ccmPath + `" was built for "linux/amd64"`))
	})

	It("looks for the node manager in the image's PATH", func() {
		verifyWith := func(env []string, entries ...imagetest.Entry) outcome {
			push("v1.34.13", imageWith("linux/amd64", v1.Config{Env: env}, entries))
			return verify(images.CloudNodeManager, "tag: v1.34.13")
		}
		own := []string{"PATH=/first:/opt"}
		Expect(verifyWith(nil, at("usr/bin/cloud-node-manager", cnm))).To(pass)
		Expect(verifyWith(own, at("opt/cloud-node-manager", cnm))).To(pass)
		Expect(verifyWith(own, at("usr/bin/cloud-node-manager", cnm))).To(beWrong(`no executable "cloud-node-manager" in its PATH`))
		Expect(verifyWith(own, at("opt/cloud-node-manager", cnm), at("first/cloud-node-manager", ccm))).To(beWrong(`"/first/cloud-node-manager" was built from`))
	})

	It("judges a reference for each name that it serves under", func() {
		pushLinux("v1.34.13", layer{at("usr/local/bin/cloud-node-manager", cnm)})
		Expect(verify(images.CloudNodeManager, "tag: v1.34.13")).To(pass)
		Expect(verify(images.CloudNodeManager+","+images.CloudControllerManager, "tag: v1.34.13")).To(beWrong("has no executable"))
	})

	It("takes the entrypoint where the container has no command", func() {
		verifyWith := func(name, tag string, config v1.Config) outcome {
			push(tag, imageWith("linux/amd64", config, layer{at("app/csi-provisioner", provisioner)}))
			return verify(name, "tag: "+tag)
		}
		entrypoint := v1.Config{Entrypoint: []string{"./csi-provisioner", "--v=2"}, WorkingDir: "/app"}
		Expect(verifyWith(images.CSIProvisioner, "v6.3.0", entrypoint)).To(pass)
		Expect(verifyWith(images.CSIProvisioner, "v5.3.0", entrypoint)).To(beWrong("is v6.3.0, not v5.3.0"))
		Expect(verifyWith(images.CSIAttacher, "v6.3.0", entrypoint)).To(beWrong("not from external-attacher/cmd/csi-attacher"))
		Expect(verifyWith(images.CSIProvisioner, "v6.3.0", v1.Config{Cmd: []string{"/app/csi-provisioner"}})).To(beWrong("has no entrypoint"))
	})

	Describe("for Windows", func() {
		const usual, inSystem = "Files/cloud-node-manager.exe", "Files/Windows/System32/cloud-node-manager.exe"
		verifyWindows := func(args ...string) outcome { return verify(images.CloudNodeManagerWindows, "tag: v1.34.13", args...) }

		It("wants the executable where windows.executable says, in each build", func() {
			right := imageWith("windows/amd64:10.0.17763.1", v1.Config{}, layer{at(usual, windowsCNM)})
			elsewhere := imageWith("windows/amd64:10.0.20348.1", v1.Config{}, layer{at(inSystem, windowsCNM)})
			push("v1.34.13", right)
			Expect(verifyWindows()).To(pass)
			push("v1.34.13", right, elsewhere)
			Expect(verifyWindows()).To(beWrong(
				`windows/amd64:10.0.20348.1: the image has no "cloud-node-manager.exe", but "windows/system32/cloud-node-manager.exe". Set windows.executable`))
			push("v1.34.13", elsewhere)
			Expect(verifyWindows("--config", configFile("windows: {executable: Windows/System32/cloud-node-manager.exe}"))).To(pass)
		})

		DescribeTable("refuses", func(entries func() layer, problem string) {
			push("v1.34.13", imageWith("windows/amd64", v1.Config{}, entries()))
			Expect(verifyWindows()).To(beWrong(problem))
		},
			Entry("an image without it", func() layer { return layer{at("Files/other.exe", windowsCNM)} }, "Set windows.executable to the program's path"),
			Entry("the Linux program", func() layer { return layer{at(usual, cnm)} }, `was built for "linux/amd64"`),
			Entry("a link", func() layer { return layer{at(inSystem, windowsCNM), imagetest.HardLink(usual, inSystem)} }, "is not a regular file"),
		)
	})

	It("notices a mirror that has the manifests and not their content", func() {
		push("v1.34.13", imageWith("linux/amd64", v1.Config{}, layer{at(ccmPath, ccm)}), imageWith("linux/arm64", v1.Config{}))
		blobsGone.Store(true)
		Expect(verifyCCM().lines()[1]).To(And(HavePrefix("incomplete "), ContainSubstring("lacks a layer")))
	})

	It("expects the command that each rendered Linux container has", func() {
		operator, err := plan.LoadOperator("", "")
		Expect(err).NotTo(HaveOccurred())
		kubernetes := release.Kubernetes{Minor: release.Newest}
		output, err := qualify.Render(operator, qualify.Case{Kubernetes: kubernetes}.Input())
		Expect(err).NotTo(HaveOccurred())

		commands := map[string]string{}
		record := func(pod corev1.PodSpec) {
			for _, container := range pod.Containers {
				commands[container.Image] = append(container.Command, "")[0]
			}
		}
		for _, resource := range output.Resources {
			for _, object := range resource.Objects {
				switch workload := object.(type) {
				case *appsv1.Deployment:
					record(workload.Spec.Template.Spec)
				case *appsv1.DaemonSet:
					record(workload.Spec.Template.Spec)
				}
			}
		}
		expected := map[string]string{}
		for _, name := range images.Names() {
			if choice, err := operator.Images.Resolve(name, kubernetes); err == nil && name != images.CloudNodeManagerWindows {
				expected[choice.Image] = contents.Expect(operator, name, choice.Image, kubernetes).Command
			}
		}
		Expect(commands).To(Equal(expected))
	})
})
