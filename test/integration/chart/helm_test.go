package chart_test

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// What Gardener adds to an operator's values, from its reconcilers of ControllerInstallations and Extensions.
const (
	fromGardenlet = `gardener:
  version: v1.155.2
  clusterTypes: {gardenRuntimeCluster: false, seedCluster: true, selfHostedShootCluster: false, shootCluster: true}
  garden: {clusterIdentity: garden, genericKubeconfigSecretName: generic-garden-kubeconfig}
  gardenlet: {featureGates: {InPlaceNodeUpdates: false}}
  seed:
    name: azure-1
    clusterIdentity: azure-1
    annotations: null
    labels: {environment: test}
    provider: azure
    region: westeurope
    volumeProvider: ""
    volumeProviders: null
    protected: false
    visible: true
    taints: null
    networks: {pods: 100.96.0.0/11, services: 100.64.0.0/13}
    blockCIDRs: null
    ingressDomain: ingress.example.com
    spec: {provider: {type: azure, region: westeurope}}
`
	fromStartingSelfHostedShoot = `usablePorts: [40001, 40002, 40003, 40004, 40005]
gardener:
  clusterTypes: {seedCluster: false, selfHostedShootCluster: true}
  shoot: {name: root, namespace: garden, labels: null, annotations: null, spec: {}}
`
	fromOperator = `gardener:
  clusterTypes: {gardenRuntimeCluster: true, selfHostedShootCluster: false}
  runtimeCluster: {enabled: "true", priorityClassName: gardener-garden-system-200}
`
)

// template runs Helm on a folder under charts/. Later values win.
func template(chart string, values ...string) (string, error) {
	var stderr strings.Builder
	command := exec.Command(helm, "template", "azure-cloud-provider", inProject("charts/"+chart), "--namespace", namespace)
	command.Stderr = &stderr
	for _, text := range values {
		command.Args = append(command.Args, "--values", Must(sb.WriteFile("values.yaml", []byte(text))))
	}
	manifests, err := command.Output()
	if err != nil || stderr.Len() > 0 {
		return "", fmt.Errorf("helm: %s", &stderr)
	}
	return string(manifests), nil
}

func render(values ...string) []client.Object {
	GinkgoHelper()
	return Must(sandbox.Decode([]byte(Must(template(name, values...)))))
}

// only returns the one object of its type that also satisfies the matchers.
func only[T client.Object](objects []client.Object, matchers ...OmegaMatcher) T {
	GinkgoHelper()
	var found client.Object
	Expect(objects).To(ContainElement(And(BeAssignableToTypeOf(*new(T)), And(matchers...)), &found))
	return found.(T)
}

func kinds(objects []client.Object) (kinds []string) {
	for _, object := range objects {
		kinds = append(kinds, object.GetObjectKind().GroupVersionKind().Kind)
	}
	return kinds
}

func install(ctx context.Context, values ...string) {
	GinkgoHelper()
	seed.install(ctx, values...)
}

// install makes the seed hold exactly the chart's objects. The API server refuses a field that it does not know.
func (s *site) install(ctx context.Context, values ...string) {
	GinkgoHelper()
	previous := s.installed
	s.installed = nil
	for _, manifest := range strings.Split("\n"+Must(template(name, append(values, fromGardenlet, onSeed(s.name))...)), "\n---\n")[1:] {
		object := &unstructured.Unstructured{}
		Expect(yaml.UnmarshalStrict([]byte(manifest), object)).To(Succeed())
		Expect(s.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("gardenlet"))).To(Succeed())
		s.installed = append(s.installed, object)
	}
	for _, object := range previous {
		if !slices.ContainsFunc(s.installed, func(o *unstructured.Unstructured) bool { return o.GetUID() == object.GetUID() }) {
			Expect(s.Client.Delete(ctx, object)).To(Succeed())
		}
	}
}
