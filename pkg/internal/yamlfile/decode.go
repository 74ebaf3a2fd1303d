package yamlfile

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	kjson "k8s.io/apimachinery/pkg/util/json"
)

// Decode fills a value by its json tags, and ignores unknown keys. An unquoted scalar that goes into a string
// keeps its spelling: 1.30 is "1.30".
func (d Document) Decode(into any) error {
	return d.decode(into, false)
}

// DecodeStrict is Decode, but refuses unknown keys.
func (d Document) DecodeStrict(into any) error {
	return d.decode(into, true)
}

func (d Document) decode(into any, strict bool) error {
	target := reflect.ValueOf(into)
	if target.Kind() != reflect.Pointer || target.IsNil() {
		return fmt.Errorf("cannot decode into %T: a pointer is needed", into)
	}
	if d.node == nil {
		return nil
	}
	return decoder{file: d.file, strict: strict}.value(d.node, d.path, target.Elem())
}

// decoder does the work of encoding/json on YAML nodes. A detour through JSON would lose lines and spellings.
type decoder struct {
	file   string
	strict bool
}

func (d decoder) value(node *yaml.Node, path string, target reflect.Value) error {
	if isNull(node) {
		return nil
	}
	switch typed := target.Addr().Interface().(type) {
	case *Document:
		var err error
		*typed, err = newDocument(d.file, path, node)
		return err
	case json.Unmarshaler:
		return d.throughJSON(node, path, target, typed.UnmarshalJSON)
	case *[]byte:
		var err error
		if *typed, err = base64.StdEncoding.DecodeString(node.Value); err != nil || node.Kind != yaml.ScalarNode {
			return d.errorf(node, path, "expected base64. In a Secret, plain text belongs under stringData")
		}
		return nil
	}

	switch target.Kind() {
	case reflect.Pointer:
		if target.IsNil() {
			target.Set(reflect.New(target.Type().Elem()))
		}
		return d.value(node, path, target.Elem())
	case reflect.Interface:
		return d.throughJSON(node, path, target, func(data []byte) error {
			return kjson.Unmarshal(data, target.Addr().Interface())
		})
	case reflect.Struct:
		return d.structure(node, path, target)
	case reflect.Map:
		return d.mapping(node, path, target)
	case reflect.Slice:
		return d.list(node, path, target)
	default:
		return d.scalar(node, path, target)
	}
}

// throughJSON drops the error of unmarshal, which may quote the value.
func (d decoder) throughJSON(node *yaml.Node, path string, target reflect.Value, unmarshal func([]byte) error) error {
	if data, err := toJSON(node); err != nil || unmarshal(data) != nil {
		return d.errorf(node, path, "not a valid %s", target.Type().Name())
	}
	return nil
}

func (d decoder) structure(node *yaml.Node, path string, target reflect.Value) error {
	if node.Kind != yaml.MappingNode {
		return d.mismatch(node, path, "keys with values")
	}
	fields := fieldsOf(target.Type())
	for key, value := range pairs(node) {
		if index, known := fields[key.Value]; known {
			if err := d.value(value, join(path, key.Value), target.FieldByIndex(index)); err != nil {
				return err
			}
		} else if d.strict {
			return d.unknownKey(key, path, slices.Sorted(maps.Keys(fields)))
		}
	}
	return nil
}

func (d decoder) unknownKey(key *yaml.Node, path string, known []string) error {
	if suggestion, ok := Suggest(key.Value, known); ok {
		return d.errorf(key, join(path, key.Value), "unknown key. Did you mean %q?", suggestion)
	}
	return d.errorf(key, join(path, key.Value), "unknown key. Remove it, or use one of: %s", strings.Join(known, ", "))
}

func (d decoder) mapping(node *yaml.Node, path string, target reflect.Value) error {
	if node.Kind != yaml.MappingNode {
		return d.mismatch(node, path, "keys with values")
	}
	if target.IsNil() {
		target.Set(reflect.MakeMap(target.Type()))
	}
	for keyNode, valueNode := range pairs(node) {
		key, value := reflect.New(target.Type().Key()).Elem(), reflect.New(target.Type().Elem()).Elem()
		if err := d.scalar(keyNode, path, key); err != nil {
			return err
		}
		if err := d.value(valueNode, join(path, keyNode.Value), value); err != nil {
			return err
		}
		target.SetMapIndex(key, value)
	}
	return nil
}

func (d decoder) list(node *yaml.Node, path string, target reflect.Value) error {
	if node.Kind != yaml.SequenceNode {
		return d.mismatch(node, path, "a list")
	}
	target.Set(reflect.MakeSlice(target.Type(), len(node.Content), len(node.Content)))
	for i, item := range node.Content {
		if err := d.value(item, fmt.Sprintf("%s[%d]", path, i), target.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (d decoder) scalar(node *yaml.Node, path string, target reflect.Value) error {
	switch {
	case target.Kind() == reflect.String:
		if node.Kind != yaml.ScalarNode {
			return d.mismatch(node, path, "text")
		}
		target.SetString(node.Value)
	case target.Kind() == reflect.Bool:
		value, ok := asBool(node)
		if !ok {
			return d.mismatch(node, path, "true or false without quotes")
		}
		target.SetBool(value)
	case !isNumber(node):
		return d.mismatch(node, path, "a number without quotes")
	default:
		var number float64
		if node.Decode(&number) != nil || math.IsNaN(number) || math.IsInf(number, 0) || node.Decode(target.Addr().Interface()) != nil {
			return d.errorf(node, path, "the number is out of range")
		}
		if !target.CanFloat() && number != math.Trunc(number) {
			return d.errorf(node, path, "expected a whole number")
		}
	}
	return nil
}

func (d decoder) mismatch(node *yaml.Node, path, expected string) error {
	return d.errorf(node, path, "expected %s, found %s", expected, describe(node))
}

func (d decoder) errorf(node *yaml.Node, path, format string, args ...any) error {
	return errorAt(position(d.file, node.Line), path, format, args...)
}

// fieldCache holds the results of fieldsOf by type.
var fieldCache sync.Map

// fieldsOf returns the index of each field of a struct by its JSON name, with embedded structs inlined.
func fieldsOf(structure reflect.Type) map[string][]int {
	cached, _ := fieldCache.Load(structure)
	if fields, ok := cached.(map[string][]int); ok {
		return fields
	}
	fields := map[string][]int{}
	for i := range structure.NumField() {
		field := structure.Field(i)
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case name == "" && field.Anonymous && field.Type.Kind() == reflect.Struct:
			for inner, index := range fieldsOf(field.Type) {
				if _, shadowed := fields[inner]; !shadowed {
					fields[inner] = append([]int{i}, index...)
				}
			}
		case name != "-" && field.IsExported():
			fields[cmp.Or(name, field.Name)] = field.Index
		}
	}
	fieldCache.Store(structure, fields)
	return fields
}
