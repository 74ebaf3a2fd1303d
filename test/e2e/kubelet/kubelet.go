// Package kubelet does for one pod what a kubelet does around its container: it fills the volumes, works out the
// environment and the arguments, and probes.
package kubelet

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

// PodOf returns the pod that a workload's controller would create.
func PodOf(owner metav1.Object, template corev1.PodTemplateSpec) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: owner.GetNamespace(), GenerateName: owner.GetName() + "-", Labels: template.Labels},
		Spec:       *template.Spec.DeepCopy(),
	}
}

// Env returns the environment of the pod's first container, as NAME=value.
func Env(pod *corev1.Pod) []string {
	GinkgoHelper()
	var env []string
	for _, variable := range pod.Spec.Containers[0].Env {
		env = append(env, variable.Name+"="+valueOf(pod, variable))
	}
	return env
}

// CommandLine returns the command and the arguments of the pod's first container, with each $(VARIABLE) replaced.
func CommandLine(pod *corev1.Pod) []string {
	GinkgoHelper()
	container := pod.Spec.Containers[0]
	line := slices.Concat(container.Command, container.Args)
	for i := range line {
		for _, variable := range container.Env {
			line[i] = strings.ReplaceAll(line[i], "$("+variable.Name+")", valueOf(pod, variable))
		}
	}
	return line
}

func valueOf(pod *corev1.Pod, variable corev1.EnvVar) string {
	GinkgoHelper()
	if variable.ValueFrom == nil {
		return variable.Value
	}
	return fieldOf(pod, variable.ValueFrom.FieldRef)
}

func fieldOf(pod *corev1.Pod, field *corev1.ObjectFieldSelector) string {
	GinkgoHelper()
	known := map[string]string{"metadata.namespace": pod.Namespace, "spec.nodeName": pod.Spec.NodeName}
	Expect(known).To(HaveKey(field.FieldPath))
	return known[field.FieldPath]
}

// Dialer connects to an address in a container. Nil stands for the test's own network.
type Dialer = func(ctx context.Context, network, address string) (net.Conn, error)

// HTTPClient checks no certificate, like that of a kubelet.
func HTTPClient(dial Dialer) *http.Client {
	return &http.Client{Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
}

// Probe runs the liveness and the readiness probe of the pod's first container.
func Probe(ctx context.Context, pod *corev1.Pod, dial Dialer) error {
	container := pod.Spec.Containers[0]
	for _, probe := range []*corev1.Probe{container.LivenessProbe, container.ReadinessProbe} {
		if probe == nil {
			continue
		}
		port := probe.HTTPGet.Port.IntVal
		for _, named := range container.Ports {
			if named.Name == probe.HTTPGet.Port.StrVal {
				port = named.ContainerPort
			}
		}
		if _, err := sandbox.Get(ctx, HTTPClient(dial), fmt.Sprintf("%s://127.0.0.1:%d%s", probe.HTTPGet.Scheme, port, probe.HTTPGet.Path)); err != nil {
			return err
		}
	}
	return nil
}
