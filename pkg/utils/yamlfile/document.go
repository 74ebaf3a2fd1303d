package yamlfile

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Document is an object from a file, or a part of one.
type Document struct {
	metav1.TypeMeta

	// path leads to the part from the top of its object, such as images[2].
	path    string
	json    json.RawMessage
	outline outline
}

// objects returns the document itself, or the items if it is a sequence, a List or a typed list.
func (d Document) objects(inherited metav1.TypeMeta) (objects []Document, err error) {
	if d.path = ""; d.json[0] != '[' {
		if err := d.Decode(&d.TypeMeta); err != nil || string(d.json) == "null" || string(d.json) == "{}" {
			return nil, err
		}
		if d.Kind == "" && inherited.Kind != "" {
			d.TypeMeta = inherited
		}
		itemKind, isList := strings.CutSuffix(d.Kind, "List")
		if !isList || d.field("items").json == nil {
			return []Document{d}, nil
		}
		// The API server leaves the kind out of the items of a typed list.
		return d.field("items").objects(metav1.TypeMeta{APIVersion: d.APIVersion, Kind: itemKind})
	}
	for _, item := range d.items() {
		inner, err := item.objects(inherited)
		if objects = append(objects, inner...); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

func (d Document) part(key string, value json.RawMessage) Document {
	where, ok := d.outline.parts[key]
	if !ok {
		where = outline{file: d.outline.file, line: d.outline.line}
	}
	return Document{path: strings.Trim(d.path+"."+key, "."), json: value, outline: where}
}

func (d Document) field(key string) Document {
	return d.part(key, d.fields()[key])
}

func (d Document) fields() (fields map[string]json.RawMessage) {
	_ = json.Unmarshal(d.json, &fields) // Anything else has none.
	return fields
}

func (d Document) items() (items []Document) {
	var values []json.RawMessage
	_ = json.Unmarshal(d.json, &values) // Anything else has none.
	for i, value := range values {
		items = append(items, d.part(strconv.Itoa(i), value))
		items[i].path = fmt.Sprintf("%s[%d]", d.path, i)
	}
	return items
}

// Items returns the items of the list under a key, which must all be keys with values.
func (d Document) Items(key string) ([]Document, error) {
	return d.field(key).items(), d.field(key).Decode(new([]struct{}))
}

// Keys returns the document's own keys, sorted.
func (d Document) Keys() []string {
	return slices.Sorted(maps.Keys(d.fields()))
}

// Position returns "file:line".
func (d Document) Position() string {
	return d.outline.String()
}

// PositionOf returns the "file:line" of a key, or that of the document if it lacks the key.
func (d Document) PositionOf(key string) string {
	return d.part(key, nil).Position()
}

// Errorf returns an error that starts with the position and the path of a key, or of the document for "".
func (d Document) Errorf(key, format string, args ...any) error {
	return fmt.Errorf("%s: %w", strings.TrimSuffix(d.PositionOf(key)+": "+d.part(key, nil).path, ": "), fmt.Errorf(format, args...))
}
