package takeover

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
)

// field is the path of a field, with the JSON of the default that the API server gives it.
type field struct{ path, byDefault string }

var (
	selectorFields = []field{{path: "spec.selector"}}
	roleRefFields  = []field{{path: "roleRef.kind"}, {path: "roleRef.name"}}

	// immutableFields covers the kinds that this extension writes.
	immutableFields = map[string][]field{
		"Deployment":               selectorFields,
		"DaemonSet":                selectorFields,
		"ClusterRoleBinding":       roleRefFields,
		"RoleBinding":              roleRefFields,
		"Secret":                   {{"type", `"Opaque"`}},
		"Service":                  {{path: "spec.clusterIP"}, {path: "spec.loadBalancerClass"}},
		"StorageClass":             {{path: "provisioner"}, {path: "parameters"}, {"reclaimPolicy", `"Delete"`}, {"volumeBindingMode", `"Immediate"`}},
		"CSIDriver":                {{"spec.attachRequired", "true"}, {"spec.volumeLifecycleModes", `["Persistent"]`}},
		"CustomResourceDefinition": {{path: "spec.scope"}, {path: "spec.names.kind"}},
	}

	// frozenFields become immutable in a Secret or ConfigMap that sets "immutable".
	frozenFields = []field{{path: "immutable"}, {path: "data"}, {path: "binaryData"}}
)

func changedImmutableFields(held *unstructured.Unstructured, wanted component.Object) []string {
	fields := immutableFields[held.GetKind()]
	if fieldValue(held.Object, "immutable") == "true" {
		fields = slices.Concat(fields, frozenFields)
	}
	if len(fields) == 0 || IsReference(held) {
		return nil
	}

	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(wanted)
	utilruntime.Must(err) // An API type always converts.

	var changed []string
	for _, f := range fields {
		if cmp.Or(fieldValue(held.Object, f.path), f.byDefault) != cmp.Or(fieldValue(content, f.path), f.byDefault) {
			changed = append(changed, f.path)
		}
	}
	if definition, ok := wanted.(*apiextensionsv1.CustomResourceDefinition); ok && dropsStoredVersion(held, definition) {
		changed = append(changed, "spec.versions")
	}
	return changed
}

func dropsStoredVersion(held *unstructured.Unstructured, wanted *apiextensionsv1.CustomResourceDefinition) bool {
	var versions []apiextensionsv1.CustomResourceDefinitionVersion
	if err := json.Unmarshal([]byte(fieldValue(held.Object, "spec.versions")), &versions); err != nil {
		return true
	}
	return slices.ContainsFunc(versions, func(stored apiextensionsv1.CustomResourceDefinitionVersion) bool {
		return stored.Storage && !slices.ContainsFunc(wanted.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
			return v.Name == stored.Name
		})
	})
}

// IsReference reports whether nothing is known of the object but its identity.
func IsReference(object *unstructured.Unstructured) bool {
	for key := range object.Object {
		if key != "apiVersion" && key != "kind" && key != "metadata" {
			return false
		}
	}
	return true
}

// fieldValue returns a field as JSON, or "" if it is absent or empty. Equal values give equal JSON, so the results can be
// compared.
func fieldValue(object map[string]any, path string) string {
	value, _, _ := unstructured.NestedFieldNoCopy(object, strings.Split(path, ".")...)
	encoded, err := json.Marshal(value)
	utilruntime.Must(err) // The value was decoded from JSON.
	if text := string(encoded); !slices.Contains([]string{"null", `""`, "{}", "[]"}, text) {
		return text
	}
	return ""
}
