package qualification_test

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// distinct returns each different object once, as the API server would get it.
func distinct(objects ...component.Object) []*unstructured.Unstructured {
	GinkgoHelper()
	var (
		found     []*unstructured.Unstructured
		shared    = sets.New[component.Object]() // the large CRDs need not be marshalled for every case
		manifests = sets.New[string]()
	)
	for _, object := range objects {
		if shared.Has(object) {
			continue
		}
		shared.Insert(object)
		if manifest := Must(json.Marshal(object)); !manifests.Has(string(manifest)) {
			manifests.Insert(string(manifest))
			generic := &unstructured.Unstructured{}
			Expect(generic.UnmarshalJSON(manifest)).To(Succeed())
			delete(generic.Object, "status")
			found = append(found, generic)
		}
	}
	return found
}

type warnings []string

func (w *warnings) HandleWarningHeader(_ int, _, text string) { *w = append(*w, text) }

// objections lists the server's errors and warnings, and the fields that it drops or changes. It stores nothing.
// Servers before 1.25 ignore the wish for strict validation, but a field that they do not know is still dropped.
func objections(ctx context.Context, server *sandbox.APIServer, objects []*unstructured.Unstructured) []string {
	GinkgoHelper()
	Expect(objects).NotTo(BeEmpty())
	var heard warnings
	config := rest.CopyConfig(server.Config)
	config.WarningHandler = &heard
	strict := Must(client.New(config, client.Options{}))

	var found []string
	for _, object := range objects {
		heard = nil
		add := func(what string, details ...string) {
			for _, detail := range details {
				found = append(found, fmt.Sprintf("%s %s: %s %s", object.GetKind(), object.GetName(), what, detail))
			}
		}
		answer := object.DeepCopy()
		if err := strict.Create(ctx, answer, client.DryRunAll, client.FieldValidation(metav1.FieldValidationStrict)); err != nil {
			add("refused:", err.Error())
			continue
		}
		add("warning:", heard...)
		add("dropped", lostFields("", object.Object, answer.Object)...)
	}
	return found
}

// lostFields lists the paths in one JSON value that another lacks, or where it holds something else.
func lostFields(path string, sent, kept any) []string {
	var lost []string
	switch sent := sent.(type) {
	case nil:
	case map[string]any:
		kept, ok := kept.(map[string]any)
		if !ok {
			return []string{path}
		}
		for key, value := range sent {
			lost = append(lost, lostFields(path+"."+key, value, kept[key])...)
		}
	case []any:
		kept, _ := kept.([]any)
		if len(kept) != len(sent) {
			return []string{path}
		}
		for i := range sent {
			lost = append(lost, lostFields(fmt.Sprintf("%s[%d]", path, i), sent[i], kept[i])...)
		}
	default:
		if !reflect.DeepEqual(sent, kept) {
			return []string{path}
		}
	}
	return lost
}
