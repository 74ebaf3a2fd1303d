package admission_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	gardenerutils "github.com/gardener/gardener/pkg/utils/gardener"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// chart is one of the two charts, with what gardener-operator renders it with.
type chart struct{ suffix, namespace, injected string }

var (
	runtimeChart = chart{"-runtime", runtimeNamespace, `gardener:
  clusterTypes: {gardenRuntimeCluster: true, selfHostedShootCluster: false}
  runtimeCluster: {priorityClassName: gardener-garden-system-400}
  virtualCluster: {enabled: true, namespace: ` + virtualNamespace + "}"}

	virtualChart = chart{"-virtual-garden", virtualNamespace, `gardener:
  clusterTypes: {gardenCluster: true}
  virtualCluster: {enabled: true, serviceAccount: {namespace: kube-system, name: ` + account + "}}"}
)

func (c chart) dir() string { return inProject("charts/" + name + c.suffix) }

func (c chart) withoutOperator() chart { return chart{suffix: c.suffix, namespace: c.namespace} }

func (c chart) template(values string) ([]byte, error) {
	return run(helm, "template", "azure-cloud-provider", c.dir(), "--namespace", c.namespace,
		"--values", Must(sb.WriteFile("values.yaml", []byte(values))), "--values", Must(sb.WriteFile("injected.yaml", []byte(c.injected))))
}

func (c chart) render(values string) []client.Object {
	GinkgoHelper()
	return Must(sandbox.Decode(Must(c.template(values))))
}

// apply sends what Helm printed, so that the API server refuses a misspelt field.
func (c chart) apply(ctx context.Context, values string, options ...client.PatchOption) {
	GinkgoHelper()
	options = append(options, client.FieldOwner("test"), client.FieldValidation(metav1.FieldValidationStrict))
	for manifest := range strings.SplitSeq(strings.TrimPrefix(string(Must(c.template(values))), "---\n"), "\n---\n") {
		object := &unstructured.Unstructured{}
		Expect(yaml.Unmarshal([]byte(manifest), object)).To(Succeed())
		Expect(garden.Client.Patch(ctx, object, client.RawPatch(types.ApplyPatchType, []byte(manifest)), options...)).To(Succeed())
	}
}

func run(program string, args ...string) (stdout []byte, err error) {
	var stderr strings.Builder
	command := exec.Command(program, args...)
	command.Stderr = &stderr
	if stdout, err = command.Output(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, &stderr)
	}
	return stdout, nil
}

func find[T client.Object](objects []client.Object) T {
	GinkgoHelper()
	var found client.Object
	Expect(objects).To(ContainElement(BeAssignableToTypeOf(*new(T)), &found))
	return found.(T)
}

// pod is the real program, started as the Deployment describes it, but on loopback.
type pod struct {
	*sandbox.Process
	identity        *sandbox.User
	health, metrics string
}

// serviceAddress stands for the Service. It is the same for every pod, as is the certificate that names it.
var serviceAddress string

// deploy applies both charts with the same values, starts a pod, and waits until wrong settings are refused.
func deploy(ctx context.Context, values string) *pod {
	GinkgoHelper()
	virtualChart.apply(ctx, values)
	runtimeChart.apply(ctx, values)
	serviceAccount := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: account}}
	Expect(client.IgnoreAlreadyExists(garden.Client.Create(ctx, serviceAccount))).To(Succeed())

	if serviceAddress == "" {
		serviceAddress = Must(sandbox.FreeAddress())
	}
	p := startPod(ctx, serviceAddress)
	AwaitWebhookCA(garden.Client, name)
	waitUntilRefusing(ctx, p)
	return p
}

func waitUntilRefusing(ctx context.Context, p *pod) {
	GinkgoHelper()
	Expect(p.WaitFor(ctx, func(ctx context.Context) error {
		if answer := create(ctx, newShoot("1.34.3", "typo: 1"), client.DryRunAll); answer.Refused == nil {
			return fmt.Errorf("a wrong Shoot got %+v", answer)
		}
		return nil
	})).To(Succeed())
}

func startPod(ctx context.Context, address string) *pod {
	GinkgoHelper()
	p := &pod{identity: Must(garden.ServiceAccountUser(ctx, metav1.NamespaceSystem, account))}
	Expect(sandbox.FreeAddresses(&p.health, &p.metrics)).To(Succeed())

	deployment := &appsv1.Deployment{}
	Expect(garden.Client.Get(ctx, client.ObjectKey{Namespace: runtimeNamespace, Name: name}, deployment)).To(Succeed())
	Expect(gardenerutils.InjectGenericGardenKubeconfig(deployment, "generic", "access", gardenerutils.VolumeMountPathGenericKubeconfig)).To(Succeed())
	container := deployment.Spec.Template.Spec.Containers[0]
	paths := p.mount(ctx, deployment.Spec.Template.Spec)

	command := sandbox.Command{Path: Must(sb.Build(ctx, strings.TrimPrefix(container.Command[0], "/"))), Env: []string{"IMAGEVECTOR_OVERWRITE="}}
	for _, variable := range container.Env {
		command.Env = append(command.Env, variable.Name+"="+paths.Replace(variable.Value))
	}
	for _, arg := range container.Args {
		command.Args = append(command.Args, paths.Replace(arg))
	}
	host, port, err := net.SplitHostPort(address)
	Expect(err).NotTo(HaveOccurred())
	command.Args = append(command.Args, // The last value of a flag wins.
		"--webhook-config-url="+serviceAddress, "--webhook-config-server-host="+host, "--webhook-config-server-port="+port,
		"--health-bind-address="+p.health, "--metrics-bind-address="+p.metrics)

	p.Process = Must(sb.Start(command))
	Expect(p.WaitForURL(ctx, "http://"+p.health+container.ReadinessProbe.HTTPGet.Path)).To(Succeed())
	Expect(p.WaitForURL(ctx, "http://"+p.health+container.LivenessProbe.HTTPGet.Path)).To(Succeed())
	return p
}

// mount makes a folder for each volume, and returns the replacement of the container's paths with those.
func (p *pod) mount(ctx context.Context, spec corev1.PodSpec) *strings.Replacer {
	GinkgoHelper()
	dirs := map[string]string{}
	for _, volume := range spec.Volumes {
		files := &corev1.ConfigMap{}
		switch {
		case volume.ConfigMap != nil:
			Expect(garden.Client.Get(ctx, client.ObjectKey{Namespace: runtimeNamespace, Name: volume.ConfigMap.Name}, files)).To(Succeed())
		case volume.Projected != nil:
			files.Data = map[string]string{"kubeconfig": string(Must(os.ReadFile(p.identity.Kubeconfig)))}
		}
		dirs[volume.Name] = Must(os.MkdirTemp(sb.Dir, volume.Name))
		for file, content := range files.Data {
			Expect(os.WriteFile(filepath.Join(dirs[volume.Name], file), []byte(content), 0o600)).To(Succeed())
		}
	}

	var pairs []string
	for _, mount := range spec.Containers[0].VolumeMounts {
		pairs = append(pairs, mount.MountPath, dirs[mount.Name])
	}
	return strings.NewReplacer(pairs...)
}
