package providerazure

import (
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const remedyGroup = "azure.remedy.gardener.cloud"

// The finalizers that the remedy controller puts on a shoot's LoadBalancer Services and Nodes.
const (
	ServiceFinalizer = remedyGroup + "/service"
	NodeFinalizer    = remedyGroup + "/node"
)

// RemedyCRDs are installed in the seed with provider-azure. These have the real names, and accept any content.
func RemedyCRDs() []*apiextensionsv1.CustomResourceDefinition {
	crd := func(kind, plural string) *apiextensionsv1.CustomResourceDefinition {
		return &apiextensionsv1.CustomResourceDefinition{
			ObjectMeta: metav1.ObjectMeta{Name: plural + "." + remedyGroup},
			Spec: apiextensionsv1.CustomResourceDefinitionSpec{
				Group: remedyGroup,
				Scope: apiextensionsv1.NamespaceScoped,
				Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: kind, Plural: plural},
				Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{
					Name: "v1alpha1", Served: true, Storage: true,
					Schema: &apiextensionsv1.CustomResourceValidation{
						OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)},
					},
				}},
			},
		}
	}
	return []*apiextensionsv1.CustomResourceDefinition{crd("PublicIPAddress", "publicipaddresses"), crd("VirtualMachine", "virtualmachines")}
}

// RemedyRecords are what the remedy controller keeps in a control plane namespace for one Service and one Node.
func RemedyRecords(namespace string) []Manifest {
	record := func(kind, name, spec string) Manifest {
		manifest := NewManifest(kind, namespace, name, spec)
		manifest.SetAPIVersion(remedyGroup + "/v1alpha1")
		manifest.SetFinalizers([]string{remedyGroup + "/" + strings.ToLower(kind)})
		return manifest
	}
	return []Manifest{
		record("PublicIPAddress", "default-web-192.0.2.1", "spec: {ipAddress: 192.0.2.1}"),
		record("VirtualMachine", "worker", "spec: {hostname: worker, notReadyOrUnreachable: false}"),
	}
}
