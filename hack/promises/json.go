package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// jsonSources maps each folder whose JSON others read to the name under which the baseline lists it.
var jsonSources = map[string]string{"pkg/agent": "agent", "pkg/ccmctl": "extension", "pkg/rollout": "extension", "pkg/managedresource": "extension", "pkg/takeover": "extension", "pkg/agentapi": "extension"}

// jsonObjects lists the keys of each struct that becomes JSON. It leaves the struct's name out, because that may change.
func jsonObjects() (lines []string, err error) {
	for folder, source := range jsonSources {
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			for node := range ast.Preorder(file) {
				if keys := keysOf(node); len(keys) > 0 {
					lines = append(lines, "json "+source+": "+strings.Join(keys, " "))
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return lines, nil
}

func keysOf(node ast.Node) (keys []string) {
	if object, ok := node.(*ast.StructType); ok {
		for _, field := range object.Fields.List {
			if field.Tag != nil {
				keys = append(keys, strings.Fields(jsonKey(reflect.StructTag(strings.Trim(field.Tag.Value, "`"))))...)
			}
		}
	}
	return slices.Sorted(slices.Values(keys))
}

func jsonKey(tag reflect.StructTag) string {
	key, _, _ := strings.Cut(tag.Get("json"), ",")
	return strings.TrimPrefix(key, "-")
}

// hasKeysOf reports whether an object has all the keys of a released one. It may have gained others.
func hasKeysOf(object, released string) bool {
	if !strings.HasPrefix(released, "json ") {
		return false
	}
	words := strings.Fields(object)
	return !slices.ContainsFunc(strings.Fields(released), func(word string) bool { return !slices.Contains(words, word) })
}
