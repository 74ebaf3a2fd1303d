package yamlfile

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Document is an object from a file, or a part of one.
type Document struct {
	metav1.TypeMeta

	file string
	// line is 0 except in settings.
	line int
	// path leads to the part from the top of its object, such as images[2].
	path string
	// json is compact, or nil for a field that is absent.
	json []byte
	// outline is nil for an object that was written as JSON. It may have to parse the text, so it is called sparingly.
	outline func() outline
	// aliases is shared by the settings within one file.
	aliases *aliasBudget
}

// objects returns the document itself, or the items if it is a sequence, a List or a typed list.
func (d Document) objects(inherited metav1.TypeMeta) (objects []Document, err error) {
	d.path = ""
	switch {
	case string(d.json) == "null" || string(d.json) == "{}":
		return nil, nil
	case d.json[0] == '[':
		for _, item := range d.items() {
			inner, err := item.objects(inherited)
			if err != nil {
				return nil, err
			}
			objects = append(objects, inner...)
		}
		return objects, nil
	case d.json[0] != '{':
		return nil, d.Errorf("", "expected keys with values")
	}

	fields := d.fields()
	if err := cmp.Or(d.part("apiVersion", fields["apiVersion"]).Decode(&d.APIVersion), d.part("kind", fields["kind"]).Decode(&d.Kind)); err != nil {
		return nil, err
	}
	if d.Kind == "" && inherited.Kind != "" {
		d.TypeMeta = inherited
	}
	if strings.HasSuffix(d.Kind, "List") && fields["items"] != nil {
		return d.part("items", fields["items"]).objects(itemType(d.TypeMeta))
	}
	return []Document{d}, nil
}

// itemType returns the type that the API server leaves out of the items of a typed list.
func itemType(list metav1.TypeMeta) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: list.APIVersion, Kind: strings.TrimSuffix(list.Kind, "List")}
}

func (d Document) part(key string, value []byte) Document {
	// A key may be as long as the file, and each part below it repeats the path.
	part := Document{file: d.file, line: d.line, path: strings.Trim(fmt.Sprintf("%s.%.400s", d.path, key), "."), json: value, aliases: d.aliases}
	if whole := d.outline; whole != nil {
		part.outline = func() outline { return whole().parts[key] }
		if d.line > 0 {
			part.line = cmp.Or(part.outline().line, d.line)
		}
	}
	return part
}

// members yields the fields of an object by key, or the items of a list by index. The opener says which is wanted.
func (d Document) members(opener jsontext.Kind) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		decoder := jsontext.NewDecoder(bytes.NewBuffer(d.json), lastKeyWins)
		if token, err := decoder.ReadToken(); err != nil || token.Kind() != opener {
			return
		}
		for i := 0; ; i++ {
			key := strconv.Itoa(i)
			if opener == '{' {
				token, err := decoder.ReadToken()
				if err != nil {
					return
				}
				key = token.String()
			}
			// The JSON is valid, so an error is its end.
			value, err := decoder.ReadValue()
			end := int(decoder.InputOffset())
			if err != nil || !yield(key, d.json[end-len(value):end:end]) {
				return
			}
		}
	}
}

func (d Document) fields() map[string][]byte {
	return maps.Collect(d.members('{'))
}

func (d Document) items() (items []Document) {
	for index, value := range d.members('[') {
		item := d.part(index, value)
		item.path = d.path + "[" + index + "]"
		items = append(items, item)
	}
	return items
}

// Field returns the value under a key. If the key is absent, decoding the result changes nothing.
func (d Document) Field(key string) Document {
	return d.part(key, d.fields()[key])
}

// Items returns the items of the list under a key, which must all be keys with values.
func (d Document) Items(key string) ([]Document, error) {
	list := d.Field(key)
	return list.items(), list.Decode(new([]struct{}))
}

// Keys returns the document's own keys, sorted.
func (d Document) Keys() []string {
	return slices.Sorted(maps.Keys(d.fields()))
}

// Position returns "file:line" in settings, and "file, object 3" among objects.
func (d Document) Position() string {
	if d.line == 0 {
		return d.file
	}
	return fmt.Sprintf("%s:%d", d.file, d.line)
}

// PositionOf returns the position of a key, or that of the document if it lacks the key.
func (d Document) PositionOf(key string) string {
	return d.part(key, nil).Position()
}

// Errorf returns an error that starts with the position and the path of a key, or of the document for "".
func (d Document) Errorf(key, format string, args ...any) error {
	part := d.part(key, nil)
	return fmt.Errorf("%s: %w", strings.Trim(part.Position()+": "+part.path, ": "), fmt.Errorf(format, args...))
}
