package values

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
)

var operatorExtension = metav1.TypeMeta{APIVersion: "operator.gardener.cloud/v1alpha1", Kind: "Extension"}

// valuesPaths says where each kind of document holds the extension's values. A document without a kind is a plain values file.
var valuesPaths = map[metav1.TypeMeta][]string{
	{}:                nil,
	operatorExtension: {"spec", "deployment", "extension", "values"},
	{APIVersion: "core.gardener.cloud/v1", Kind: "ControllerDeployment"}:      {"helm", "values"},
	{APIVersion: "core.gardener.cloud/v1beta1", Kind: "ControllerDeployment"}: {"providerConfig", "values"},
}

// resourceTemplate matches what Gardener replaces with the content of a Secret or a ConfigMap in the garden.
var resourceTemplate = regexp.MustCompile(`\{\{-?\s*\.resources\.`)

// locate finds the values of the extension, and those of the webhook if the file deploys it.
func locate(path string, documents []yamlfile.Document) (extension yamlfile.Document, webhook *yamlfile.Document, err error) {
	holder, err := choose(path, documents)
	if err != nil {
		return extension, nil, err
	}
	extension = holder
	keys := valuesPaths[holder.TypeMeta]
	for _, key := range keys {
		if !slices.Contains(extension.Keys(), key) {
			return extension, nil, extension.Errorf("", "lacks the key %q. The chart's values belong under %s", key, strings.Join(keys, "."))
		}
		extension = extension.Field(key)
	}

	for _, key := range []string{keyConfig, keyOverwrite, "seedGroups"} {
		var value json.RawMessage
		if extension.Field(key).Decode(&value) == nil && resourceTemplate.Match(value) {
			return extension, nil, extension.Errorf(key, "refers to a resource in the garden, which ccmctl does not read. Put that content in its place in a copy of the file")
		}
	}

	admission := holder.Field("spec").Field("deployment").Field("admission")
	if holder.TypeMeta != operatorExtension || len(admission.Keys()) == 0 {
		return extension, nil, nil
	}
	return extension, new(admission.Field("values")), nil
}

// choose returns the document that holds this extension's values. It skips other kinds, such as the ControllerRegistration, and
// in a list it skips other extensions.
func choose(path string, documents []yamlfile.Document) (yamlfile.Document, error) {
	const remedy = "Name a file with the chart's values, an Extension of operator.gardener.cloud/v1alpha1 or a ControllerDeployment"

	if len(documents) == 0 {
		return yamlfile.Document{}, fmt.Errorf("%s: is empty. %s", path, remedy)
	}
	first := documents[0]
	holders := slices.DeleteFunc(documents, func(d yamlfile.Document) bool {
		_, holdsValues := valuesPaths[d.TypeMeta]
		return !holdsValues
	})
	if len(holders) == 1 {
		return holders[0], nil
	}
	if len(holders) == 0 {
		return yamlfile.Document{}, first.Errorf("kind", "%q of %q holds no values. %s", first.Kind, first.APIVersion, remedy)
	}

	count := len(holders)
	ours := slices.DeleteFunc(holders, func(d yamlfile.Document) bool {
		var name string
		return d.Field("metadata").Field("name").Decode(&name) != nil || name != shootv1alpha1.ExtensionType
	})
	if len(ours) != 1 {
		return yamlfile.Document{}, fmt.Errorf("%s: holds %d sets of values, of which %d are named %s. Keep only this extension's", path, count, len(ours), shootv1alpha1.ExtensionType)
	}
	return ours[0], nil
}
