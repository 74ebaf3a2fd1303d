package chart_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// pod is the real program, run as the installed Deployment says, with nothing but its ServiceAccount's token.
type pod struct {
	*sandbox.Process
	container corev1.Container
	// addresses has a loopback address for each of the container's ports, by name.
	addresses map[string]string
}

func (s *site) launchPod(ctx context.Context, proxy *sandbox.Proxy) *pod {
	GinkgoHelper()
	spec := Get[appsv1.Deployment](s.Client, namespace, name).Spec.Template.Spec
	p := &pod{container: spec.Containers[0], addresses: map[string]string{}}

	var moved []string
	for _, port := range p.container.Ports {
		p.addresses[port.Name] = Must(sandbox.FreeAddress())
		moved = append(moved, fmt.Sprint("=:", port.ContainerPort), "="+p.addresses[port.Name])
	}
	for _, mount := range p.container.VolumeMounts {
		moved = append(moved, mount.MountPath, s.folderFor(spec, mount.Name))
	}
	local := strings.NewReplacer(moved...)

	identity := Must(proxy.As(Must(s.ServiceAccountUser(ctx, namespace, spec.ServiceAccountName))))
	command := sandbox.Command{
		Path: Must(sb.Build(ctx, sandbox.ExtensionProgram)),
		Env:  []string{"KUBECONFIG=" + identity.Kubeconfig, "IMAGEVECTOR_OVERWRITE="},
	}
	for _, arg := range p.container.Args {
		command.Args = append(command.Args, local.Replace(arg))
	}
	Expect(command.Args).To(ContainElements(HavePrefix("--health-bind-address=127.0.0.1:"), HavePrefix("--metrics-bind-address=127.0.0.1:")))
	for _, variable := range p.container.Env {
		if variable.ValueFrom != nil {
			Expect(variable.ValueFrom.FieldRef.FieldPath).To(Equal("metadata.namespace"))
			variable.Value = namespace
		}
		command.Env = append(command.Env, variable.Name+"="+local.Replace(variable.Value))
	}
	p.Process = Must(sb.Start(command))
	return p
}

func startPod(ctx context.Context, proxy *sandbox.Proxy) *pod {
	GinkgoHelper()
	return seed.startPod(ctx, proxy)
}

// startPod waits for both probes.
func (s *site) startPod(ctx context.Context, proxy *sandbox.Proxy) *pod {
	GinkgoHelper()
	p := s.launchPod(ctx, proxy)
	for _, probe := range []*corev1.Probe{p.container.LivenessProbe, p.container.ReadinessProbe} {
		Expect(p.WaitForURL(ctx, "http://"+p.addresses[probe.HTTPGet.Port.StrVal]+probe.HTTPGet.Path)).To(Succeed())
	}
	return p
}

func (s *site) folderFor(spec corev1.PodSpec, volumeName string) string {
	GinkgoHelper()
	var volume corev1.Volume
	Expect(spec.Volumes).To(ContainElement(HaveField("Name", volumeName), &volume))
	folder := Must(os.MkdirTemp(sb.Dir, volumeName))
	for file, text := range Get[corev1.ConfigMap](s.Client, namespace, volume.ConfigMap.Name).Data {
		Expect(os.WriteFile(filepath.Join(folder, file), []byte(text), 0o600)).To(Succeed())
	}
	return folder
}

func (p *pod) metrics(ctx context.Context) (string, error) {
	body, err := sandbox.Get(ctx, http.DefaultClient, "http://"+p.addresses["metrics"]+"/metrics")
	return string(body), err
}

func (p *pod) leads(ctx context.Context) (bool, error) {
	metrics, err := p.metrics(ctx)
	return strings.Contains(metrics, `leader_election_master_status{name="`+name+`-leader-election"} 1`), err
}
