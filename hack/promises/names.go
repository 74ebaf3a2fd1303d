package main

import (
	"fmt"
	"go/constant"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"reflect"
	"regexp"
	"strings"
)

var hidden = regexp.MustCompile(`/(internal|test|hack|cmd)(/|$)`)

// api collects a line for each exported name, from the compiler's export data.
type api struct {
	module string
	lines  []string
	seen   map[types.Object]bool
}

func exportedNames() ([]string, error) {
	listing, err := output("go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", ".", "./imagevector/...", "./pkg/...")
	if err != nil {
		return nil, err
	}
	module, err := output("go", "list", "-m")
	if err != nil {
		return nil, err
	}
	exports := map[string]string{}
	for line := range strings.Lines(string(listing)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = file
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })

	a := &api{module: strings.TrimSpace(string(module)), seen: map[types.Object]bool{}}
	for path, file := range exports {
		if !strings.HasPrefix(path, a.module) || hidden.MatchString(path) || file == "" { // a package of tests has no file
			continue
		}
		pkg, err := packages.Import(path)
		if err != nil {
			return nil, err
		}
		for _, name := range pkg.Scope().Names() {
			a.describe(pkg.Scope().Lookup(name))
		}
	}
	return a.lines, nil
}

// qualify leaves out where an internal type lives, because no caller can name its package.
func (a *api) qualify(pkg *types.Package) string {
	path, ours := strings.CutPrefix(pkg.Path(), a.module)
	if ours && hidden.MatchString(path) {
		return "internal"
	}
	return strings.TrimPrefix(path, "/")
}

func (a *api) add(format string, args ...any) {
	a.lines = append(a.lines, "go "+fmt.Sprintf(format, args...))
}

func (a *api) describe(object types.Object) {
	if !object.Exported() || a.seen[object] {
		return
	}
	a.seen[object] = true
	name := a.qualify(object.Pkg()) + "." + object.Name()
	switch object := object.(type) {
	case *types.TypeName:
		a.describeType(name, object.Type())
	case *types.Const:
		a.add("%s const %s", name, a.text(object.Type()))
		if object.Val().Kind() == constant.String {
			a.add("%s = %s", name, object.Val().ExactString())
		}
	default:
		a.add("%s %s", name, a.text(object.Type()))
	}
}

func (a *api) describeType(name string, t types.Type) {
	if types.Comparable(t) {
		a.add("%s is comparable", name)
	}
	switch underlying := t.Underlying().(type) {
	case *types.Interface:
		// One line, because a further method breaks those who implement it.
		var methods []string
		for method := range underlying.Methods() {
			methods = append(methods, method.Name()+" "+a.text(method.Type()))
		}
		a.add("%s interface{%s}", name, strings.Join(methods, "; "))
	case *types.Struct:
		a.add("%s struct", name)
		for i := range underlying.NumFields() {
			if field := underlying.Field(i); field.Exported() {
				a.add("%s.%s %s", name, field.Name(), a.text(field.Type()))
				if key := jsonKey(reflect.StructTag(underlying.Tag(i))); key != "" {
					a.add("%s.%s has the key %s", name, field.Name(), key)
				}
			}
		}
	default:
		a.add("%s type %s", name, a.text(underlying))
	}
	for receiver, t := range map[string]types.Type{"value": t, "pointer": types.NewPointer(t)} {
		for method := range types.NewMethodSet(t).Methods() {
			if object := method.Obj(); object.Exported() && strings.HasPrefix(object.Pkg().Path(), a.module) {
				a.add("%s.%s on a %s %s", name, object.Name(), receiver, a.text(object.Type()))
			}
		}
	}
}

// text spells a type without the names of its parameters. It also describes the internal types that callers get hold of.
func (a *api) text(t types.Type) string {
	switch t := t.(type) {
	case *types.Signature:
		parameters := a.list(t.Params())
		if t.Variadic() {
			parameters += "..."
		}
		return "func(" + parameters + ") (" + a.list(t.Results()) + ")"
	case *types.Named:
		if pkg := t.Obj().Pkg(); pkg != nil && strings.HasPrefix(pkg.Path(), a.module) {
			a.describe(t.Obj())
		}
	case interface{ Elem() types.Type }:
		a.text(t.Elem())
	}
	return types.TypeString(t, a.qualify)
}

func (a *api) list(tuple *types.Tuple) string {
	var texts []string
	for variable := range tuple.Variables() {
		texts = append(texts, a.text(variable.Type()))
	}
	return strings.Join(texts, ", ")
}
