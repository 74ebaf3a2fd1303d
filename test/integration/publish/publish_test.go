package publish_test

import (
	"archive/tar"
	"bytes"
	"context"
	"debug/buildinfo"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/gardener/gardener/pkg/api/core/validation"
	"github.com/gardener/gardener/pkg/apis/core"
	gardencorev1 "github.com/gardener/gardener/pkg/apis/core/v1"
	operatorv1alpha1 "github.com/gardener/gardener/pkg/apis/operator/v1alpha1"
	"github.com/gardener/gardener/pkg/utils/oci"
	"github.com/google/go-containerregistry/pkg/crane"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	project "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

func readRegistration(dist string) *operatorv1alpha1.Deployment {
	GinkgoHelper()
	var extension operatorv1alpha1.Extension
	Expect(yaml.UnmarshalStrict(Must(os.ReadFile(filepath.Join(dist, "registration/owner/extension.yaml"))), &extension)).To(Succeed())
	return extension.Spec.Deployment
}

func imageIn(values []byte) string {
	GinkgoHelper()
	var parsed struct {
		Image struct{ Repository, Tag string }
	}
	Expect(yaml.Unmarshal(values, &parsed)).To(Succeed())
	return parsed.Image.Repository + ":" + parsed.Image.Tag
}

// pull returns an image's config, and the files that a container would see.
func pull(reference, platform string) (v1.Config, map[string][]byte) {
	GinkgoHelper()
	image := Must(crane.Pull(reference, crane.WithPlatform(Must(v1.ParsePlatform(platform)))))
	config := Must(image.ConfigFile())
	Expect(config.Platform().String()).To(Equal(platform))

	flattened := mutate.Extract(image)
	defer flattened.Close()
	archive, files := tar.NewReader(flattened), map[string][]byte{}
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return config.Config, files
		}
		Expect(err).NotTo(HaveOccurred())
		if "/"+header.Name == config.Config.Entrypoint[0] {
			Expect(header.FileInfo().Mode()).To(Equal(os.FileMode(0o755)))
		}
		files["/"+header.Name] = Must(io.ReadAll(archive))
	}
}

var _ = Describe("make publish", Ordered, ContinueOnFailure, func() {
	var (
		dist       string
		deployment *operatorv1alpha1.Deployment
		images     map[string]string
	)
	BeforeAll(func(ctx context.Context) {
		dist = GinkgoT().TempDir()
		Expect(os.WriteFile(filepath.Join(dist, "owner's release notes"), nil, 0o600)).To(Succeed())
		Must(makePublish(ctx, dist, "REGISTRY="+host+"/gardener"))
		deployment = readRegistration(dist)
		images = map[string]string{
			extensionProgram: imageIn(deployment.ExtensionDeployment.Values.Raw),
			admissionProgram: imageIn(deployment.AdmissionDeployment.Values.Raw),
		}
	})

	DescribeTable("pushes an image that runs", func(ctx context.Context, program string) {
		tagged := host + "/gardener/" + program + ":" + project.Version()
		Expect(images[program]).To(Equal(tagged + "@" + Must(crane.Digest(tagged))))
		Expect(Must(v1.ParseIndexManifest(bytes.NewReader(Must(crane.Manifest(tagged))))).Manifests).To(HaveLen(len(platforms)))

		for _, platform := range platforms {
			config, files := pull(images[program], platform)
			Expect(config).To(Equal(v1.Config{User: "65532:65532", WorkingDir: "/", Entrypoint: []string{"/" + program}, Env: []string{"SSL_CERT_FILE=/ca.crt"}}))
			Expect(string(Must(os.ReadFile(filepath.Join(Must(sandbox.Root()), "Dockerfile"))))).To(And(
				ContainSubstring("\nUSER %s\n", config.User), ContainSubstring("\nWORKDIR %s\n", config.WorkingDir), ContainSubstring("\nENTRYPOINT %q\n", config.Entrypoint)))

			executable, architecture := files[config.Entrypoint[0]], strings.TrimPrefix(platform, "linux/")
			Expect(Must(buildinfo.Read(bytes.NewReader(executable))).Settings).To(ContainElements(
				debug.BuildSetting{Key: "GOARCH", Value: architecture}, debug.BuildSetting{Key: "CGO_ENABLED", Value: "0"}))
			if platform == runtime.GOOS+"/"+runtime.GOARCH {
				path := filepath.Join(GinkgoT().TempDir(), program)
				Expect(os.WriteFile(path, executable, 0o700)).To(Succeed())
				Expect(run(ctx, path, "--version")).To(And(ContainSubstring(program+" "), HaveSuffix(project.Version()+"\n")))
			}
		}
	},
		Entry(nil, extensionProgram),
		Entry(nil, admissionProgram),
	)

	It("has a checksum for a file that was in the folder before", func() {
		Expect(string(Must(os.ReadFile(filepath.Join(dist, "SHA256SUMS"))))).To(ContainSubstring("  owner's release notes\n"))
	})

	It("names the same image in the registration for gardens without gardener-operator", func() {
		manifest, _, _ := strings.Cut(string(Must(os.ReadFile(filepath.Join(dist, "registration/add-on/controller-registration.yaml")))), "\n---\n")
		var controllerDeployment gardencorev1.ControllerDeployment
		Expect(yaml.UnmarshalStrict([]byte(manifest), &controllerDeployment)).To(Succeed())
		Expect(imageIn(controllerDeployment.Helm.Values.Raw)).To(Equal(images[extensionProgram]))
	})

	It("pushes charts that Gardener accepts and pulls by digest", func(ctx context.Context) {
		for chart, helm := range map[string]*operatorv1alpha1.ExtensionHelm{
			extensionProgram:                     deployment.ExtensionDeployment.Helm,
			admissionProgram + "-runtime":        deployment.AdmissionDeployment.RuntimeCluster.Helm,
			admissionProgram + "-virtual-garden": deployment.AdmissionDeployment.VirtualCluster.Helm,
		} {
			Expect(*helm.OCIRepository.Ref).To(ContainSubstring("@sha256:"))
			Expect(validation.ValidateOCIRepository(&core.OCIRepository{Ref: helm.OCIRepository.Ref}, field.NewPath("ociRepository"))).To(BeEmpty())
			packaged := Must(os.ReadFile(filepath.Join(dist, chart+"-"+strings.TrimPrefix(project.Version(), "v")+".tgz")))
			Expect(oci.NewHelmRegistry(nil).Pull(ctx, helm.OCIRepository)).To(Equal(packaged))
		}
	})

	It("pushes charts that Helm installs, with the image and the pull secret in the pods", func(ctx context.Context) {
		server := Must(sb.StartAPIServer(ctx, sandbox.ServerOptions{}))
		install := func(program, chart string, values []byte) {
			Must(run(ctx, Must(sb.Tool(ctx, sandbox.Helm)), "install", program, "oci://"+chart, "--plain-http", "--kubeconfig", server.Kubeconfig,
				"--content-cache", GinkgoT().TempDir(), "--values", Must(sb.WriteFile("values.yaml", values)),
				"--set", "vpa.enabled=false,metrics.enableScraping=false", "--set-string", "imagePullSecrets[0].name=123"))

			pod := Get[appsv1.Deployment](server.Client, "default", program).Spec.Template.Spec
			Expect(pod.Containers[0].Image).To(Equal(images[program]))
			Expect(pod.ImagePullSecrets).To(ConsistOf(corev1.LocalObjectReference{Name: "123"}))
		}
		install(extensionProgram, *deployment.ExtensionDeployment.Helm.OCIRepository.Ref, deployment.ExtensionDeployment.Values.Raw)
		install(admissionProgram, *deployment.AdmissionDeployment.RuntimeCluster.Helm.OCIRepository.Ref, deployment.AdmissionDeployment.Values.Raw)
	})
})

var _ = Describe("The packager", func() {
	var dist string

	BeforeEach(func() {
		dist = GinkgoT().TempDir()
		for _, program := range []string{extensionProgram, admissionProgram} {
			for _, architecture := range []string{"amd64", "arm64"} {
				Expect(os.WriteFile(filepath.Join(dist, program+"-"+project.Version()+"-linux-"+architecture), []byte("for "+architecture), 0o600)).To(Succeed())
			}
		}
	})
	packager := func(ctx context.Context, registry, baseRegistry string) (string, error) {
		return run(ctx, "go", "run", "./hack/packager", "-publish", "-dist", dist, "-registry", registry+"/two", "-base-image", baseRegistry+"/base:both",
			"linux/amd64", "linux/arm64", "darwin/arm64")
	}

	DescribeTable("names the remedy for a registry, of the base or of the result,", func(ctx context.Context, start func(http.Handler) *httptest.Server, remedy string) {
		server := start(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		}))
		DeferCleanup(server.Close)
		closed := server.Listener.Addr().String()

		for _, registries := range [][2]string{{host, closed}, {closed, host}} {
			output, err := packager(ctx, registries[0], registries[1])
			Expect(err).To(HaveOccurred())
			Expect(output).To(And(ContainSubstring(strings.ReplaceAll(remedy, "HOST", closed)), Not(ContainSubstring("narrow PLATFORMS"))))
		}
	},
		Entry("that wants a login", httptest.NewServer, "docker login HOST"),
		Entry("with a CA of its own", httptest.NewTLSServer, "SSL_CERT_FILE"),
		Entry("without TLS", func(handler http.Handler) *httptest.Server {
			// Unlike 127.0.0.1, this address gets no second try over plain HTTP.
			server := &httptest.Server{Listener: Must(net.Listen("tcp", "127.0.0.2:0")), Config: &http.Server{Handler: handler}}
			server.Start()
			return server
		}, "Use a registry with TLS"),
	)

	It("puts each platform's program on that platform's base, with the same digests each time", func(ctx context.Context) {
		publish := func() *operatorv1alpha1.Deployment {
			Must(packager(ctx, host, host))
			return readRegistration(dist)
		}
		first := publish()
		Expect(publish()).To(Equal(first))

		for _, architecture := range []string{"amd64", "arm64"} {
			_, files := pull(imageIn(first.ExtensionDeployment.Values.Raw), "linux/"+architecture)
			Expect(files).To(Equal(map[string][]byte{"/base": []byte(architecture), "/" + extensionProgram: []byte("for " + architecture)}))
		}
	})
})

var _ = DescribeTable("make publish builds and pushes nothing", func(ctx context.Context, complaint string, variables ...string) {
	dist := GinkgoT().TempDir()
	variables = append([]string{"REGISTRY=HOST/refused"}, variables...)
	for i := range variables {
		variables[i] = strings.ReplaceAll(variables[i], "HOST", host)
	}
	output, err := makePublish(ctx, dist, variables...)

	Expect(err).To(HaveOccurred())
	Expect(output).To(ContainSubstring(complaint))
	Expect(os.ReadDir(dist)).To(BeEmpty())
	Expect(crane.Catalog(host)).NotTo(ContainElement(HavePrefix("refused")))
},
	Entry("for a URL", "is not a host with an optional path", "REGISTRY=https://HOST/refused"),
	Entry("for a path without a host", "is not a host with an optional path", "REGISTRY=refused/gardener"),
	Entry("for a path that no runtime can pull", "is not a host with an optional path", "REGISTRY=HOST/refused-"),
	Entry("for a base that is not there", "BASE_IMAGE: cannot get linux/", "BASE_IMAGE=HOST/base:missing"),
	Entry("for a base of another platform", "it is for linux/amd64", "BASE_IMAGE=HOST/base:amd64", "PLATFORMS=linux/amd64 linux/arm64"),
	Entry("without Linux", "PLATFORMS has no platform for the images", "PLATFORMS=darwin/arm64"),
)
