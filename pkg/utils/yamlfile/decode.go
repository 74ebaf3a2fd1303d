package yamlfile

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/structured-merge-diff/v6/value"
	"sigs.k8s.io/yaml"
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

// decode leaves the work to the library. Where that objects, it tries each part, to find the field and its spelling.
func (d Document) decode(target reflect.Value, onUnknown func(block Document, key string, known []string) error) (err error) {
	into := target.Addr().Interface()
	if unknown, err := kjson.UnmarshalStrict(d.json, into, kjson.DisallowUnknownFields); d.json == nil || err == nil && (unknown == nil || onUnknown == nil) {
		return nil
	}
	_, custom := into.(json.Unmarshaler)
	switch kind, opener := target.Kind(), d.json[0]; {
	case kind == reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return d.decode(target.Elem(), onUnknown)
	case kind == reflect.Slice && opener == '[' && !custom:
		items := d.items()
		target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
		for i := 0; i < len(items) && err == nil; i++ {
			err = items[i].decode(target.Index(i), onUnknown)
		}
		return err
	case (kind == reflect.Struct || kind == reflect.Map) && opener == '{' && !custom:
		fields, known := d.fields(), value.TypeReflectEntryOf(target.Type()).Fields()
		if kind == reflect.Map {
			target.Set(reflect.MakeMap(target.Type()))
		}
		for _, key := range d.Keys() {
			if kind == reflect.Map {
				element := reflect.New(target.Type().Elem()).Elem()
				err = d.part(key, fields[key]).decode(element, onUnknown)
				target.SetMapIndex(reflect.ValueOf(key).Convert(target.Type().Key()), element)
			} else if field, ok := known[key]; ok {
				err = d.part(key, fields[key]).decode(field.GetFrom(target), onUnknown)
			} else if onUnknown != nil {
				err = onUnknown(d, key, slices.Sorted(maps.Keys(known)))
			}
			if err != nil {
				return err
			}
		}
		return nil
	case opener != '{' && opener != '[' && opener != '"' && d.outline.node != nil:
		if spelling, _ := json.Marshal(d.outline.node.Value); json.Unmarshal(spelling, into) == nil || target.CanInt() && yaml.Unmarshal(d.json, into) == nil {
			return nil // text without quotes, or a whole number such as 30.0
		}
	}
	return d.Errorf("", "expected %s", cmp.Or(expected[target.Type().String()], expected[target.Kind().String()], "a whole number in range, without quotes"))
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
