package diff

import (
	"cmp"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
)

// Move is a container that gets another image. From is empty for a new container.
type Move struct {
	Container string `json:"container"`
	From      string `json:"from"`
	To        string `json:"to"`
}

func (m Move) String() string {
	return cmp.Or(m.From, "(none)") + " -> " + m.To
}

// KindOf returns the word for one of the change's Images.
func (c Change) KindOf(move Move) string {
	if slices.Contains(c.Downgrades, move) {
		return "downgraded"
	}
	return "image"
}

// moves returns the images that the object would have to pull. An object that is new has an empty held.
func moves(held, wanted *unstructured.Unstructured) (all, downgrades []Move) {
	before, after := imagesOf(held), imagesOf(wanted)
	for _, container := range slices.Sorted(maps.Keys(after)) {
		move := Move{Container: container, From: before[container], To: after[container]}
		if move.From != move.To {
			all = append(all, move)
		}
		if images.IsDowngrade(move.From, move.To) {
			downgrades = append(downgrades, move)
		}
	}
	return all, downgrades
}

// imagesOf maps containers to their images. The Windows service counts as one, although a ConfigMap describes it.
func imagesOf(object *unstructured.Unstructured) map[string]string {
	byContainer := map[string]string{}
	if template := podTemplate(object); template != nil {
		for _, container := range slices.Concat(template.Spec.InitContainers, template.Spec.Containers) {
			byContainer[container.Name] = container.Image
		}
	}
	encoded, _, _ := unstructured.NestedString(object.Object, "data", agentapi.RecordKey)
	if record, err := agentapi.ParseRecord(encoded); err == nil && record.Image != "" {
		byContainer["cloud-node-manager"] = record.Image
	}
	return byContainer
}

// routes returns "on" or "off" if the cloud-controller-manager starts or stops writing routes.
func routes(held, wanted *unstructured.Unstructured) string {
	before, after := podTemplate(held), podTemplate(wanted)
	if wanted.GetName() != ccm.Name || before == nil || after == nil {
		return ""
	}
	wrote := ccm.CreatesRoutes(&appsv1.Deployment{Spec: appsv1.DeploymentSpec{Template: *before}})
	switch writes := ccm.CreatesRoutes(&appsv1.Deployment{Spec: appsv1.DeploymentSpec{Template: *after}}); {
	case writes == wrote:
		return ""
	case writes:
		return "on"
	default:
		return "off"
	}
}
