package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"strings"
)

// apiKeys lists each field of the types in pkg/apis with its JSON key.
func apiKeys() (lines []string, err error) {
	paths, err := filepath.Glob("pkg/apis/*/*/*.go")
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok {
				lines = append(lines, fieldsOf("api "+filepath.ToSlash(filepath.Dir(path))+" "+spec.Name.Name, spec.Type)...)
			}
		}
	}
	return lines, nil
}

func fieldsOf(prefix string, definition ast.Expr) (lines []string) {
	object, ok := definition.(*ast.StructType)
	if !ok {
		return nil
	}
	for _, field := range object.Fields.List {
		if field.Tag != nil && len(field.Names) > 0 {
			key, _, _ := strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
			lines = append(lines, prefix+"."+field.Names[0].Name+" is "+key)
		}
	}
	return lines
}
