package upgrade

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/azure"
)

// ResourceChange is what has happened to one resource.
type ResourceChange struct {
	// Resource is a name such as loadBalancers/shoot--team--dev.
	Resource string
	// Kind is created, changed or deleted.
	Kind   string
	Fields []FieldChange
}

// FieldChange holds a field's values as JSON. A value is empty where the field is absent.
type FieldChange struct{ Field, Before, After string }

// Compare lists the resources that differ between two states.
func Compare(before, after azure.State) ([]ResourceChange, error) {
	var changes []ResourceChange
	for _, resource := range keysOfBoth(before.Resources, after.Resources) {
		old, err := fieldsOf(before.Resources[resource])
		if err != nil {
			return nil, err
		}
		current, err := fieldsOf(after.Resources[resource])
		if err != nil {
			return nil, err
		}

		change := ResourceChange{Resource: resource, Kind: "changed"}
		if before.Resources[resource] == nil {
			change.Kind = "created"
		} else if after.Resources[resource] == nil {
			change.Kind = "deleted"
		}
		for _, field := range keysOfBoth(old, current) {
			if old[field] != current[field] {
				change.Fields = append(change.Fields, FieldChange{field, old[field], current[field]})
			}
		}
		if len(change.Fields) > 0 {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

func keysOfBoth[V any](a, b map[string]V) []string {
	return sets.List(sets.KeySet(a).Union(sets.KeySet(b)))
}

// Losses lists what was vital in the first state and is missing in a later one. What comes back counts too, because
// its traffic has stopped in between.
func Losses(history []azure.State) (losses []string) {
	for _, vital := range history[0].Vital {
		lacks := func(state azure.State) bool { return !slices.Contains(state.Vital, vital) }
		if lacks(history[len(history)-1]) {
			losses = append(losses, vital)
		} else if slices.ContainsFunc(history, lacks) {
			losses = append(losses, vital+" (came back later)")
		}
	}
	return losses
}

// fields maps paths such as probes[web].port to values. An element of a list is known by its name, its ID or its
// value, since Azure gives no meaning to the order.
type fields map[string]string

func fieldsOf(resource json.RawMessage) (fields, error) {
	f := fields{}
	if resource == nil {
		return f, nil
	}
	var tree any // The comparison is the same for every type of resource.
	if err := json.Unmarshal(resource, &tree); err != nil {
		return nil, err
	}
	f.add("", tree)
	return f, nil
}

// idPrefix is the part of an ID that all resources of a group share.
var idPrefix = regexp.MustCompile(`(?i)^/subscriptions/[^/]+/resourceGroups/[^/]+/providers/[^/]+/`)

func (f fields) add(path string, value any) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			switch {
			case key == "etag", key == "provisioningState", key == "id" && value["name"] != nil:
			case key == "properties":
				f.add(path, value[key])
			default:
				f.add(strings.TrimPrefix(path+"."+key, "."), value[key])
			}
		}
	case []any:
		for i, element := range value {
			f.add(path+"["+identify(element, i)+"]", element)
		}
	case string:
		f[path] = fmt.Sprintf("%q", shorten(value))
	default:
		f[path] = fmt.Sprint(value)
	}
}

func identify(element any, index int) string {
	object, isObject := element.(map[string]any)
	if !isObject {
		return fmt.Sprint(element)
	}
	name, _ := object["name"].(string)
	id, _ := object["id"].(string)
	return cmp.Or(name, shorten(id), fmt.Sprint(index))
}

// shorten also puts an ID in lower case, because Azure does not tell its spellings apart.
func shorten(text string) string {
	if prefix := idPrefix.FindString(text); prefix != "" {
		return strings.ToLower(text[len(prefix):])
	}
	return text
}
