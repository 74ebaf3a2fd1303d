package yamlfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/structured-merge-diff/v6/value"
)

// Decode fills a value by its json tags as the API server does, and ignores unknown keys.
// An unquoted scalar that goes into a string keeps its spelling: 1.30 is "1.30".
func (d Document) Decode(into any) error {
	return d.decode(reflect.ValueOf(into).Elem(), nil)
}

// DecodeStrict is Decode, but refuses unknown keys.
func (d Document) DecodeStrict(into any) error {
	return d.decode(reflect.ValueOf(into).Elem(), func(block Document, key string, known []string) error {
		return cmp.Or(block.NearMiss(key, known), block.Errorf(key, "unknown key. Remove it, or use one of: %s", strings.Join(known, ", ")))
	})
}

// DecodeAndWarn is Decode, with a warning for each unknown key that is a near miss of a known one.
func (d Document) DecodeAndWarn(into any) (warnings []string, err error) {
	err = d.decode(reflect.ValueOf(into).Elem(), func(block Document, key string, known []string) error {
		if err := block.NearMiss(key, known); err != nil {
			warnings = append(warnings, err.Error())
		}
		return nil
	})
	return warnings, err
}

// UnknownKeys returns a warning for each key in a JSON value that the struct lacks. The path leads to the value.
func UnknownKeys(path string, data []byte, into any) (warnings []string) {
	d := Document{path: path, json: bytes.TrimSpace(data)}
	// A wrong value is for the caller's own decoding to report.
	_ = d.decode(reflect.ValueOf(into).Elem(), func(block Document, key string, known []string) error {
		warning := block.Errorf(key, "unknown key.")
		if meant, ok := closest(key, known); ok {
			warning = block.Errorf(key, "unknown key. Did you mean %q?", meant)
		}
		warnings = append(warnings, warning.Error())
		return nil
	})
	return warnings
}

// unknownKeyFunc is told of a key that a block's struct lacks. Its error ends the decoding.
type unknownKeyFunc func(block Document, key string, known []string) error

// decode leaves the work to the library. Where that objects, it tries each part, to find the field and its spelling.
func (d Document) decode(target reflect.Value, onUnknown unknownKeyFunc) error {
	if len(d.json) == 0 {
		return nil
	}
	into := target.Addr().Interface()
	unknown, err := kjson.UnmarshalStrict(d.json, into, kjson.DisallowUnknownFields)
	if err == nil && (unknown == nil || onUnknown == nil) {
		return nil
	}

	_, custom := into.(json.Unmarshaler)
	switch kind, opener := target.Kind(), d.json[0]; {
	case kind == reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return d.decode(target.Elem(), onUnknown)
	case kind == reflect.Slice && opener == '[' && !custom:
		return d.decodeSlice(target, onUnknown)
	case kind == reflect.Map && opener == '{' && !custom:
		return d.decodeMap(target, onUnknown)
	case kind == reflect.Struct && opener == '{' && !custom:
		return d.decodeStruct(target, onUnknown)
	case d.decodeUnquoted(target):
		return nil
	}
	return d.Errorf("", "expected %s", cmp.Or(expected[target.Type().String()], expected[target.Kind().String()], "a whole number in range, without quotes"))
}

func (d Document) decodeSlice(target reflect.Value, onUnknown unknownKeyFunc) error {
	items := d.items()
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		if err := item.decode(target.Index(i), onUnknown); err != nil {
			return err
		}
	}
	return nil
}

func (d Document) decodeMap(target reflect.Value, onUnknown unknownKeyFunc) error {
	target.Set(reflect.MakeMap(target.Type()))
	for key, data := range d.members('{') {
		element := reflect.New(target.Type().Elem()).Elem()
		if err := d.part(key, data).decode(element, onUnknown); err != nil {
			return err
		}
		target.SetMapIndex(reflect.ValueOf(key).Convert(target.Type().Key()), element)
	}
	return nil
}

func (d Document) decodeStruct(target reflect.Value, onUnknown unknownKeyFunc) error {
	structFields := value.TypeReflectEntryOf(target.Type()).Fields()
	known := slices.Sorted(maps.Keys(structFields))
	for key, data := range d.members('{') {
		var err error
		if field, ok := structFields[key]; ok {
			err = d.part(key, data).decode(field.GetFrom(target), onUnknown)
		} else if onUnknown != nil {
			err = onUnknown(d, key, known)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// expected is by type, or else by kind. It stands in for the library's errors, which may quote the value.
var expected = map[string]string{
	"bool": "true or false, without quotes", "string": "text, in quotes", "float32": "a number without quotes", "float64": "a number without quotes",
	"slice": "a list", "map": "keys with values", "struct": "keys with values",
	"[]uint8":            "base64. In a Secret, plain text belongs under stringData",
	"v1.Duration":        "a duration such as 90s, 10m or 24h",
	"v1.Time":            "a time such as 2026-01-02T03:04:05Z",
	"resource.Quantity":  "a quantity such as 100m or 50Gi",
	"intstr.IntOrString": "a whole number, or text such as 25%",
}
