// Package admission_test deploys the webhook from its charts as gardener-operator would, and talks to it through a
// real API server. That server plays both the runtime cluster and the virtual garden, with a CRD for Shoots.
package admission_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const (
	name             = "gardener-extension-azure-cloud-provider-admission"
	runtimeNamespace = "garden"
	virtualNamespace = "extension-azure-cloud-provider"
	account          = "extension-admission-azure-cloud-provider"
	project          = "garden-team"
)

var (
	sb     *sandbox.Sandbox
	garden *sandbox.APIServer
	helm   string
)

func TestAdmission(t *testing.T) { Run(t, "Admission through an API server") }

var _ = BeforeSuite(func(ctx context.Context) {
	Expect(gardencorev1beta1.AddToScheme(sandbox.Scheme)).To(Succeed())
	sb = New()

	helm = Must(sb.Tool(ctx, sandbox.Helm))
	garden = Must(sb.StartAPIServer(ctx, sandbox.ServerOptions{Name: "garden"}))
	Expect(garden.EnsureNamespace(ctx, runtimeNamespace, virtualNamespace, project)).To(Succeed())
	Expect(garden.InstallSeedCRDs(ctx, "autoscaling.k8s.io_verticalpodautoscalers", "monitoring.coreos.com_servicemonitors")).To(Succeed())
	anything := apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}
	Expect(garden.InstallCRDs(ctx, &apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: "shoots.core.gardener.cloud"},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: "core.gardener.cloud",
			Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: "Shoot", Plural: "shoots"},
			Scope: apiextensionsv1.NamespaceScoped,
			Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{
				Name: "v1beta1", Served: true, Storage: true,
				Subresources: &apiextensionsv1.CustomResourceSubresources{Status: &apiextensionsv1.CustomResourceSubresourceStatus{}},
				Schema: &apiextensionsv1.CustomResourceValidation{
					OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{
						Type: "object", Properties: map[string]apiextensionsv1.JSONSchemaProps{"spec": anything, "status": anything},
					},
				},
			}},
		},
	})).To(Succeed())
})

var _ = JustAfterEach(func() {
	if CurrentSpecReport().Failed() {
		GinkgoWriter.Println(sb.Logs())
	}
})

func inProject(path string) string { return filepath.Join(Must(sandbox.Root()), path) }

func readProjectFile(path string) string { return string(Must(os.ReadFile(inProject(path)))) }
